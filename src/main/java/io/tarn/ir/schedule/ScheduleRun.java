package io.tarn.ir.schedule;

import org.jspecify.annotations.Nullable;

/**
 * One attempt at a schedule's statement. Times are in milliseconds from 1970.
 *
 * @param id counts the schedule's runs from 1
 * @param cause why it was due, in words
 */
public record ScheduleRun(
    long id,
    String cause,
    int attempt,
    long dueMillis,
    long startedMillis,
    @Nullable Ending ending) {
  /** How a run ended. */
  public enum Status {
    SUCCEEDED,
    FAILED,
    /** Its server stopped. What it had committed stays. */
    INTERRUPTED,
    /** Its time was missed. */
    SKIPPED
  }

  /** The end of a run, with its first error. The time is null if its server died. */
  public record Ending(
      Status status,
      @Nullable Long millis,
      String output,
      @Nullable String errorCode,
      @Nullable String error) {}

  public ScheduleRun ended(Ending how) {
    return new ScheduleRun(id, cause, attempt, dueMillis, startedMillis, how);
  }

  /** The same without its output, which may be long. */
  public ScheduleRun brief() {
    return ending == null
        ? this
        : ended(new Ending(ending.status, ending.millis, "", ending.errorCode, ending.error));
  }
}
