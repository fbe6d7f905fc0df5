package io.tarn.runtime.schedule;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schedule;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Hands the work that a home's schedules are due for to some workers. One thread ticks it. */
public final class Scheduler implements AutoCloseable {
  private static final Duration BETWEEN_CANCELS = Duration.ofMillis(20);
  private static final int MOST_CANCELS = 500;

  private final Premises premises;
  private final Executor workers;
  private final Consumer<RuntimeException> faults;
  private final Map<Long, Job> jobs = new ConcurrentHashMap<>();

  /**
   * Takes where to report what no run's record can hold, such as a failure to write that record.
   */
  public Scheduler(Premises premises, Executor workers, Consumer<RuntimeException> faults) {
    this.premises = premises;
    this.workers = workers;
    this.faults = faults;
  }

  /** Starts what is due now, and stops what has run for too long. */
  public void tick() {
    Catalog catalog = premises.catalog().get();
    List<Schedule> schedules =
        catalog.children(CatalogObject.ROOT, Namespace.DATABASE).stream()
            .flatMap(database -> Schedule.in(catalog, database.id()).stream())
            .toList();
    jobs.entrySet().removeIf(job -> catalog.byId(job.getKey()) == null && !job.getValue().isBusy());
    jobs.values().forEach(Job::enforceTimeout);
    // All are armed first, so that a new follower sees the success of a run that this tick starts.
    schedules.forEach(schedule -> guarded(() -> job(schedule).arm(schedule)));
    schedules.forEach(schedule ->
        guarded(() -> {
          Job job = job(schedule);
          if (job.claimIfDue(schedule)) {
            workers.execute(() -> guarded(job::work));
          }
        }));
  }

  private Job job(Schedule schedule) {
    return jobs.computeIfAbsent(schedule.id(), _ -> new Job(premises, schedule, this::lastSuccess));
  }

  private long lastSuccess(long id) {
    return premises.catalog().get().byId(id) instanceof Schedule schedule
        ? job(schedule).lastSuccess()
        : 0;
  }

  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      faults.accept(e);
    }
  }

  /** Cancels the runs, and gives them ten seconds to end. Stop ticking first. */
  @Override
  public void close() {
    for (int turn = 0;
        turn < MOST_CANCELS && jobs.values().stream().anyMatch(Job::isBusy);
        turn++) {
      // A connection forgets a cancellation that comes before its request, so it is repeated.
      jobs.values().forEach(Job::shutDown);
      Uninterruptibles.sleepUninterruptibly(BETWEEN_CANCELS);
    }
  }
}
