package io.tarn.runtime.schedule;

import io.tarn.ir.schedule.RunProfile;
import io.tarn.ir.schedule.ScheduleRun;
import io.tarn.ir.schedule.ScheduleRun.Ending;
import io.tarn.ir.schedule.ScheduleRun.Status;
import io.tarn.ir.schedule.ScheduleState;
import io.tarn.ir.schema.Schedule;
import io.tarn.ir.session.ProfiledText;
import io.tarn.tables.Journal;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One schedule in a running server. The ticking thread has it until it is claimed, and then one
 * worker, so no two runs overlap. Its state changes only once that is durable.
 */
final class Job {
  private final Premises premises;
  private final Causes causes;
  private Schedule schedule;
  private volatile ScheduleState state;
  private volatile boolean isBusy;
  private volatile boolean isShutDown;
  private volatile @Nullable Attempt attempt;

  Job(Premises premises, Schedule schedule, LongUnaryOperator lastSuccesses) {
    this.premises = premises;
    this.schedule = schedule;
    this.causes = new Causes(premises, lastSuccesses);
    this.state = new StoredRuns(premises.journal()).state(schedule);
  }

  boolean isBusy() {
    return isBusy;
  }

  long lastSuccess() {
    return state.lastSuccess();
  }

  /** Takes note of a changed definition, and of a run that an earlier server did not finish. */
  void arm(Schedule latest) {
    if (isBusy) {
      return;
    }
    schedule = latest;
    if (state.latest() instanceof ScheduleRun run && run.ending() == null) {
      finish(
          run,
          new Ending(Status.INTERRUPTED, null, "", null, "The server ended before the run did."),
          List.of());
    }
    if (state.covered().arming() != schedule.arming()) {
      save(
          new ScheduleState(
              causes.afresh(schedule, state), state.latest(), state.lastSuccess(), null),
          null,
          _ -> {});
    }
  }

  /** If this returns true, {@link #work} must follow. */
  boolean claimIfDue(Schedule latest) {
    if (isBusy
        || latest.arming() != state.covered().arming()
        || !causes.mayBeDue(schedule, state)) {
      return false;
    }
    isBusy = true;
    return true;
  }

  void work() {
    try {
      // It may have waited for a worker, and what was changed meanwhile is for the next tick.
      if (!isShutDown
          && schedule.equals(premises.catalog().get().byId(schedule.id()))
          && causes.find(schedule, state) instanceof Causes.Due due) {
        run(due);
      }
    } finally {
      attempt = null;
      isBusy = false;
    }
  }

  private void run(Causes.Due due) {
    long id = state.latest() instanceof ScheduleRun latest ? latest.id() + 1 : 1;
    ScheduleRun run =
        new ScheduleRun(id, due.cause(), due.attempt(), due.millis(), premises.now(), due.ending());
    save(new ScheduleState(due.covered(), run, state.lastSuccess(), null), run, due.notes());
    if (due.ending() == null) {
      Attempt started = new Attempt(premises, schedule, due.settling());
      attempt = started;
      Ending ending = started.run();
      finish(run, ending, started.profile());
    }
  }

  private void finish(ScheduleRun run, Ending ending, List<ProfiledText> profile) {
    boolean succeeded = ending.status() == Status.SUCCEEDED;
    boolean retries =
        !succeeded && schedule.isEnabled() && run.attempt() <= schedule.limits().retries();
    ScheduleRun ended = run.ended(ending);
    save(
        new ScheduleState(
            state.covered(),
            ended.brief(),
            succeeded ? run.id() : state.lastSuccess(),
            retries
                ? Long.valueOf(premises.now() + schedule.limits().retryDelaySeconds() * 1000)
                : null),
        ended,
        journal -> {
          if (!profile.isEmpty()) {
            new StoredRuns(journal).put(schedule, new RunProfile(run.id(), profile));
          }
        });
  }

  private void save(ScheduleState next, @Nullable ScheduleRun run, Consumer<Journal> more) {
    premises.commit(
        schedule,
        journal -> {
          StoredRuns stored = new StoredRuns(journal);
          stored.put(schedule, next);
          if (run != null) {
            stored.put(schedule, run);
          }
          more.accept(journal);
        });
    state = next;
  }

  void enforceTimeout() {
    if (attempt instanceof Attempt running) {
      running.stopIfLate();
    }
  }

  void shutDown() {
    isShutDown = true;
    if (attempt instanceof Attempt running) {
      running.stop(Status.INTERRUPTED, "the server was stopped");
    }
  }
}
