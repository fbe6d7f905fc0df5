package io.tarn.ir.schedule;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a schedule has come. It is stored with each start and end of a run, so a restart goes on
 * from there.
 *
 * @param lastSuccess the id of a run; 0 for none
 * @param retryMillis when the latest run is to be tried again
 */
public record ScheduleState(
    Covered covered, @Nullable ScheduleRun latest, long lastSuccess, @Nullable Long retryMillis) {
  /** That of a schedule which no server has seen. */
  public static final ScheduleState NEW =
      new ScheduleState(new Covered(0, 0, 0, List.of()), null, 0, null);

  /**
   * The causes that have had their run.
   *
   * @param arming that of the schedule to which the last two belong
   * @param untilMillis the cron times up to here
   * @param successes the id of a run of each schedule that this one follows
   */
  public record Covered(long requests, long arming, long untilMillis, List<Long> successes) {}
}
