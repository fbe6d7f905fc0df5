package io.tarn.ir.function.calendar;

import com.google.common.base.Splitter;
import io.tarn.ir.type.Interval;
import java.util.List;
import java.util.Objects;

/** What an interval's type may say of it, as in {@code interval day to second(2)}. */
public record IntervalFields(Unit first, Unit last, int scale) {
  public static final IntervalFields ALL = new IntervalFields(Unit.YEAR, Unit.SECOND, 6);

  /** Takes the name of a type, such as {@code interval hour to minute}. */
  static IntervalFields of(String typeName, int scale) {
    List<Unit> units =
        Splitter.on(' ').splitToStream(typeName).map(Unit::find).filter(Objects::nonNull).toList();
    return units.isEmpty()
        ? new IntervalFields(ALL.first, ALL.last, scale)
        : new IntervalFields(units.getFirst(), units.getLast(), scale);
  }

  /** Drops what is smaller than the last field, and rounds the seconds. Larger fields stay. */
  public Interval fit(Interval interval) {
    return last == Unit.SECOND
        ? new Interval(
            interval.months(), interval.days(), Timeline.rounded(interval.microseconds(), scale))
        : Truncation.interval(interval, last);
  }
}
