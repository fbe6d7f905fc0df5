package io.tarn.session;

import com.google.common.base.Throwables;
import io.tarn.ir.error.SqlException;
import io.tarn.runtime.schedule.Scheduler;
import java.time.InstantSource;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs a home's schedules by the system's clock, until it is closed. */
public final class Timekeeper implements AutoCloseable {
  private static final int MOST_RUNS_AT_ONCE = 16;
  private static final long TICK_MILLIS = 500;

  private final ScheduledExecutorService ticker =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("schedules").daemon().factory());
  private final ExecutorService workers;
  private final Scheduler scheduler;
  private final Consumer<String> log;
  private String lastFault = "";

  public Timekeeper(Home home, long stackBytes, Consumer<String> log) {
    this.log = log;
    this.workers =
        Executors.newFixedThreadPool(
            MOST_RUNS_AT_ONCE,
            Thread.ofPlatform().name("schedule-", 1).daemon().stackSize(stackBytes).factory());
    this.scheduler = home.scheduler(InstantSource.system(), workers, this::report);
    var _ = ticker.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** A task that throws is never run again. */
  private void tick() {
    try {
      scheduler.tick();
    } catch (RuntimeException | OutOfMemoryError fault) {
      report(fault);
    }
  }

  /** A full disk would otherwise be reported at every tick. */
  private synchronized void report(Throwable fault) {
    String text =
        fault instanceof SqlException
            ? String.valueOf(fault.getMessage())
            : "a fault in Tarn itself: " + Throwables.getStackTraceAsString(fault);
    if (!text.equals(lastFault)) {
      log.accept("A schedule was held up: " + text);
    }
    lastFault = text;
  }

  @Override
  public void close() {
    ticker.close();
    scheduler.close();
    workers.shutdown();
  }
}
