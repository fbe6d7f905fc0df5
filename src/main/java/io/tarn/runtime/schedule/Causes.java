package io.tarn.runtime.schedule;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.schedule.CronTimes;
import io.tarn.ir.schedule.ScheduleRun;
import io.tarn.ir.schedule.ScheduleRun.Ending;
import io.tarn.ir.schedule.ScheduleRun.Status;
import io.tarn.ir.schedule.ScheduleState;
import io.tarn.ir.schedule.ScheduleState.Covered;
import io.tarn.ir.schema.Schedule;
import io.tarn.runtime.lake.Settling;
import io.tarn.tables.Journal;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Says whether one schedule is due, and why. However many causes have gathered, one run covers
 * them.
 */
final class Causes {
  /** A cron time that has not had its run within this long is missed. */
  private static final long LONGEST_LATENESS_MILLIS = 60_000;

  /**
   * A run to start.
   *
   * @param ending set if there is nothing to run, and only something to record
   * @param notes what else must be durable with its start
   */
  record Due(
      String cause,
      int attempt,
      long millis,
      Covered covered,
      @Nullable Ending ending,
      Consumer<Journal> notes,
      @Nullable Settling settling) {}

  private final Premises premises;
  private final LongUnaryOperator lastSuccesses;
  private Schedule.@Nullable Start prepared;
  private @Nullable CronTimes times;
  private @Nullable FileWatch watch;

  Causes(Premises premises, LongUnaryOperator lastSuccesses) {
    this.premises = premises;
    this.lastSuccesses = lastSuccesses;
  }

  /** Covers the times and successes until now, but no request. */
  Covered afresh(Schedule schedule, ScheduleState state) {
    return new Covered(
        state.covered().requests(), schedule.arming(), premises.now(), successes(schedule));
  }

  /** It reads no file, so the ticking thread can ask. */
  boolean mayBeDue(Schedule schedule, ScheduleState state) {
    if (!schedule.start().equals(prepared)) {
      times = schedule.start() instanceof Schedule.Cron cron ? new CronTimes(cron) : null;
      watch =
          schedule.start() instanceof Schedule.Arrival arrival
              ? new FileWatch(premises, arrival)
              : null;
      prepared = schedule.start();
    }
    if (schedule.requests() != state.covered().requests()) {
      return true;
    } else if (state.retryMillis() instanceof Long retry) {
      return retry <= premises.now();
    }
    return schedule.isEnabled()
        && switch (schedule.start()) {
          case Schedule.Cron _ -> timeAfter(state.covered().untilMillis()) != null;
          case Schedule.Arrival _ -> Objects.requireNonNull(watch).isTimeToLook();
          case Schedule.After _ -> allHaveSucceeded(schedule, state.covered());
          case Schedule.Request _ -> false;
        };
  }

  /** Follows a {@link #mayBeDue} that said yes. */
  @Nullable Due find(Schedule schedule, ScheduleState state) {
    Covered before = state.covered();
    if (schedule.requests() != before.requests()) {
      return due(
          "request",
          1,
          premises.now(),
          new Covered(
              schedule.requests(), before.arming(), before.untilMillis(), before.successes()));
    } else if (state.retryMillis() != null && state.latest() instanceof ScheduleRun failed) {
      return due(failed.cause(), failed.attempt() + 1, failed.dueMillis(), before);
    }
    return switch (schedule.start()) {
      case Schedule.Cron cron -> byCron(schedule, cron, state);
      case Schedule.Arrival _ -> byFiles(schedule, before, Objects.requireNonNull(watch));
      case Schedule.After _ -> due("after", 1, premises.now(), afresh(schedule, state));
      case Schedule.Request _ -> null;
    };
  }

  private Due due(String cause, int attempt, long millis, Covered covered) {
    return new Due(
        cause, attempt, millis, covered, null, _ -> {}, watch == null ? null : watch.settling());
  }

  private @Nullable Due byCron(Schedule schedule, Schedule.Cron cron, ScheduleState state) {
    Covered covered = afresh(schedule, state);
    long now = covered.untilMillis();
    long idleSince =
        state.latest() instanceof ScheduleRun run
                && run.ending() instanceof Ending ending
                && ending.millis() instanceof Long end
            ? end
            : 0;
    if (timeAfter(
                Math.max(
                    state.covered().untilMillis(),
                    Math.max(idleSince - 1, now - LONGEST_LATENESS_MILLIS)))
            instanceof Long time
        && time <= now) {
      return due("cron", 1, time, covered);
    }
    if (!(timeAfter(state.covered().untilMillis()) instanceof Long missed) || missed > now) {
      return null;
    }
    return new Due(
        "missed cron",
        1,
        missed,
        covered,
        cron.catchesUp() ? null : new Ending(Status.SKIPPED, now, "", null, null),
        _ -> {},
        null);
  }

  /** The first cron time after a moment, if it has come. */
  private @Nullable Long timeAfter(long millis) {
    return Objects.requireNonNull(times).after(millis) instanceof Long time
            && time <= premises.now()
        ? time
        : null;
  }

  private @Nullable Due byFiles(Schedule schedule, Covered covered, FileWatch files) {
    try {
      return files.look(schedule) instanceof Consumer<Journal> notes
          ? new Due("files", 1, premises.now(), covered, null, notes, files.settling())
          : null;
    } catch (SqlException problem) {
      RunReport report = new RunReport(schedule.code().dialect());
      report.error(problem);
      return new Due(
          "files",
          1,
          premises.now(),
          covered,
          report.ending(Status.FAILED, premises.now()),
          _ -> {},
          null);
    }
  }

  private boolean allHaveSucceeded(Schedule schedule, Covered covered) {
    List<Long> now = successes(schedule);
    return IntStream.range(0, now.size()).allMatch(i -> now.get(i) > covered.successes().get(i));
  }

  private List<Long> successes(Schedule schedule) {
    return schedule.followed().stream().map(lastSuccesses::applyAsLong).toList();
  }
}
