package io.tarn.ir.function.calendar;

import io.tarn.ir.type.Interval;

/** What an interval's type may say of it, as in {@code interval day to second(2)}. */
public record IntervalFields(Unit first, Unit last, int scale) {
  public static final IntervalFields ALL = new IntervalFields(Unit.YEAR, Unit.SECOND, 6);

  /** Drops what is smaller than the last field, and rounds the seconds. Larger fields stay. */
  public Interval fit(Interval interval) {
    return last == Unit.SECOND
        ? new Interval(
            interval.months(), interval.days(), Timeline.rounded(interval.microseconds(), scale))
        : Truncation.interval(interval, last);
  }
}
