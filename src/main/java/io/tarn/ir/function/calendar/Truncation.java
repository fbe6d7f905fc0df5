package io.tarn.ir.function.calendar;

import io.tarn.ir.error.CalendarError;
import io.tarn.ir.type.Interval;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;

/** Cuts moments and intervals down to a unit. */
final class Truncation {
  private Truncation() {}

  static LocalDateTime reading(LocalDateTime reading, Unit unit) {
    if (!Timeline.isFinite(reading)) {
      return reading;
    }
    if (unit.isAtMost(Unit.HOUR)) {
      long time = Timeline.microseconds(reading.toLocalTime());
      return reading.toLocalDate().atTime(Timeline.time(time - time % length(unit)));
    }
    return Timeline.checked(date(reading.toLocalDate(), unit).atStartOfDay());
  }

  /** Below a day the offset stays, so that the two halves of a repeated hour stay apart. */
  static Instant instant(Instant instant, Unit unit, ZoneId zone) {
    ZoneId clock = unit.isAtMost(Unit.HOUR) ? TimeZones.offsetAt(instant, zone) : zone;
    return TimeZones.instant(reading(TimeZones.reading(instant, clock), unit), clock);
  }

  static Interval interval(Interval interval, Unit unit) {
    if (unit.isAtMost(Unit.HOUR)) {
      long time = interval.microseconds();
      return new Interval(interval.months(), interval.days(), time - time % length(unit));
    }
    int months =
        switch (unit) {
          case QUARTER -> 3;
          case YEAR -> 12;
          case DECADE -> 120;
          case CENTURY -> 1200;
          case MILLENNIUM -> 12_000;
          default -> 1;
        };
    return new Interval(
        interval.months() - interval.months() % months, unit == Unit.DAY ? interval.days() : 0, 0);
  }

  /** The start of the stride in which a reading lies, counted from an origin. */
  static LocalDateTime bin(Interval stride, LocalDateTime reading, LocalDateTime origin) {
    if (!Timeline.isFinite(reading)) {
      return reading;
    }
    if (!Timeline.isFinite(origin)) {
      throw CalendarError.MOMENT_RANGE.error("origin");
    }
    if (stride.months() != 0) {
      throw CalendarError.STRIDE_WITH_MONTHS.error();
    }
    try {
      long length =
          Math.addExact(Math.multiplyExact(stride.days(), Timeline.DAY), stride.microseconds());
      if (length <= 0) {
        throw CalendarError.STRIDE_NOT_POSITIVE.error();
      }
      long distance =
          Math.subtractExact(Timeline.microseconds(reading), Timeline.microseconds(origin));
      return Timeline.checked(reading.minus(Math.floorMod(distance, length), ChronoUnit.MICROS));
    } catch (ArithmeticException _) {
      throw IntervalArithmetic.outOfRange();
    }
  }

  private static LocalDate date(LocalDate date, Unit unit) {
    int year = date.getYear();
    return switch (unit) {
      case WEEK -> date.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
      case MONTH -> date.withDayOfMonth(1);
      case QUARTER -> LocalDate.of(year, date.getMonth().firstMonthOfQuarter(), 1);
      case YEAR -> LocalDate.of(year, 1, 1);
      case DECADE -> LocalDate.of(year - Math.floorMod(year, 10), 1, 1);
      case CENTURY -> LocalDate.of(year - Math.floorMod(year - 1, 100), 1, 1);
      case MILLENNIUM -> LocalDate.of(year - Math.floorMod(year - 1, 1000), 1, 1);
      default -> date;
    };
  }

  private static long length(Unit unit) {
    return switch (unit) {
      case HOUR -> Timeline.HOUR;
      case MINUTE -> Timeline.MINUTE;
      case SECOND -> Timeline.SECOND;
      case MILLISECOND -> 1000;
      default -> 1;
    };
  }
}
