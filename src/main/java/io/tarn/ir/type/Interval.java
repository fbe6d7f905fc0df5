package io.tarn.ir.type;

import java.math.BigInteger;

/**
 * A span of time in three parts, since months and days have no fixed length. Equality is of the
 * parts; the order is SQL's, in which a month is 30 days and a day 24 hours.
 */
public record Interval(int months, int days, long microseconds) implements Comparable<Interval> {
  public static final Interval ZERO = new Interval(0, 0, 0);
  public static final long MICROSECONDS_PER_DAY = 86_400_000_000L;
  public static final int DAYS_PER_MONTH = 30;

  /** The length of the span in microseconds, which may be more than a long holds. */
  public BigInteger length() {
    return BigInteger.valueOf(wholeDays())
        .multiply(BigInteger.valueOf(MICROSECONDS_PER_DAY))
        .add(BigInteger.valueOf(Math.floorMod(microseconds, MICROSECONDS_PER_DAY)));
  }

  @Override
  public int compareTo(Interval other) {
    int order = Long.compare(wholeDays(), other.wholeDays());
    return order != 0
        ? order
        : Long.compare(
            Math.floorMod(microseconds, MICROSECONDS_PER_DAY),
            Math.floorMod(other.microseconds, MICROSECONDS_PER_DAY));
  }

  private long wholeDays() {
    return (long) months * DAYS_PER_MONTH
        + days
        + Math.floorDiv(microseconds, MICROSECONDS_PER_DAY);
  }
}
