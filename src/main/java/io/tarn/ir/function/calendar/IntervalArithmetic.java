package io.tarn.ir.function.calendar;

import io.tarn.ir.error.CalendarError;
import io.tarn.ir.error.DataError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.type.Interval;

/**
 * Intervals among themselves. Months, days and time stay apart, but for fractions and in
 * justifying.
 */
public final class IntervalArithmetic {
  private static final int DAYS_IN_MONTH = 30;
  private static final int SECONDS_IN_DAY = 86_400;

  private IntervalArithmetic() {}

  static Interval of(long months, long days, long microseconds) {
    if (months != (int) months || days != (int) days) {
      throw outOfRange();
    }
    return new Interval((int) months, (int) days, microseconds);
  }

  public static Interval add(Interval left, Interval right) {
    try {
      return of(
          (long) left.months() + right.months(),
          (long) left.days() + right.days(),
          Math.addExact(left.microseconds(), right.microseconds()));
    } catch (ArithmeticException _) {
      throw outOfRange();
    }
  }

  public static Interval negate(Interval interval) {
    if (interval.microseconds() == Long.MIN_VALUE) {
      throw outOfRange();
    }
    return of(-(long) interval.months(), -(long) interval.days(), -interval.microseconds());
  }

  public static Interval multiply(Interval interval, double factor) {
    return spilled(
        interval.months() * factor,
        interval.days() * factor,
        (double) interval.microseconds() * factor);
  }

  public static Interval divide(Interval interval, double divisor) {
    if (divisor == 0) {
      throw DataError.DIVIDE_BY_ZERO.error();
    }
    return spilled(
        interval.months() / divisor,
        interval.days() / divisor,
        (double) interval.microseconds() / divisor);
  }

  /** Turns each 24 hours into a day. */
  static Interval justifyHours(Interval interval) {
    long days = interval.days() + interval.microseconds() / Timeline.DAY;
    long time = interval.microseconds() % Timeline.DAY;
    int borrowed = borrowed(days, time);
    return of(interval.months(), days - borrowed, time + borrowed * Timeline.DAY);
  }

  /** Turns each 30 days into a month. */
  static Interval justifyDays(Interval interval) {
    long months = (long) interval.months() + interval.days() / DAYS_IN_MONTH;
    int days = interval.days() % DAYS_IN_MONTH;
    long borrowed = borrowed(months, days);
    return of(months - borrowed, days + borrowed * DAYS_IN_MONTH, interval.microseconds());
  }

  /** Does both, and gives all parts one sign. */
  static Interval justify(Interval interval) {
    long days =
        (long) interval.months() * DAYS_IN_MONTH
            + interval.days()
            + interval.microseconds() / Timeline.DAY;
    long time = interval.microseconds() % Timeline.DAY;
    int borrowed = borrowed(days, time);
    days -= borrowed;
    return of(days / DAYS_IN_MONTH, days % DAYS_IN_MONTH, time + borrowed * Timeline.DAY);
  }

  static SqlException outOfRange() {
    return CalendarError.MOMENT_RANGE.error("interval");
  }

  /** What the larger part must give up for the smaller to have its sign. */
  private static int borrowed(long larger, long smaller) {
    return Long.signum(larger) == -Long.signum(smaller) ? Long.signum(larger) : 0;
  }

  /** Moves the fraction of the months into the days, and that of the days into the time. */
  private static Interval spilled(double months, double days, double microseconds) {
    if (!(Math.abs(months) <= Integer.MAX_VALUE && Math.abs(days) <= Integer.MAX_VALUE)) {
      throw outOfRange();
    }
    double spilledDays = toMillionths((months - (int) months) * DAYS_IN_MONTH);
    double seconds =
        toMillionths((days - (int) days + spilledDays - (int) spilledDays) * SECONDS_IN_DAY);
    int carried = (int) (seconds / SECONDS_IN_DAY);
    double time =
        Math.rint(microseconds + (seconds - (double) carried * SECONDS_IN_DAY) * Timeline.SECOND);
    if (!(time >= -0x1p63 && time < 0x1p63)) {
      throw outOfRange();
    }
    return of((int) months, (long) days + (long) spilledDays + carried, (long) time);
  }

  private static double toMillionths(double value) {
    return Math.rint(value * 1e6) / 1e6;
  }
}
