package io.tarn.ir.function.calendar;

import io.tarn.ir.function.numeric.NumericMaths;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;

/** The fields of moments and intervals, as EXTRACT gives them. */
public final class Extraction {
  private static final long SECONDS_IN_YEAR = 31_557_600;

  private Extraction() {}

  /** The digits that a field has after its point. */
  static int scale(Unit unit, Type type) {
    return switch (unit) {
      case MILLISECOND -> 3;
      case SECOND -> 6;
      case EPOCH -> type == Type.Simple.DATE ? 0 : 6;
      default -> 0;
    };
  }

  public static boolean suits(Unit unit, Type type) {
    boolean ofClock = unit.isAtMost(Unit.HOUR);
    boolean ofZone =
        unit == Unit.TIMEZONE || unit == Unit.TIMEZONE_HOUR || unit == Unit.TIMEZONE_MINUTE;
    return unit == Unit.EPOCH
        || switch (type) {
          case Type.Simple.DATE -> !ofClock && !ofZone;
          case Type.Simple.INTERVAL -> unit.isAtMost(Unit.MILLENNIUM) && unit != Unit.WEEK;
          case Type.Time _ -> ofClock;
          case Type.TimeWithOffset _ -> ofClock || ofZone;
          case Type.Timestamp _ -> !ofZone;
          default -> true;
        };
  }

  /** Whether the field of an infinite value is infinite too. The others are NULL. */
  static boolean onlyGrows(Unit unit) {
    return switch (unit) {
      case YEAR, DECADE, CENTURY, MILLENNIUM, ISO_YEAR, JULIAN, EPOCH -> true;
      default -> false;
    };
  }

  /** A field of a finite value that it suits. */
  static BigDecimal field(Unit unit, Object value, ZoneId zone) {
    return switch (value) {
      case LocalDate date -> BigDecimal.valueOf(ofDate(unit, date));
      case LocalTime time -> ofClock(unit, Timeline.microseconds(time), ZoneOffset.UTC);
      case OffsetTime time ->
          ofClock(unit, Timeline.microseconds(time.toLocalTime()), time.getOffset());
      case LocalDateTime reading -> ofMoment(unit, reading, ZoneOffset.UTC);
      case Instant instant ->
          ofMoment(unit, TimeZones.reading(instant, zone), TimeZones.offsetAt(instant, zone));
      default -> ofInterval(unit, (Interval) value);
    };
  }

  /** Which century or millennium a year is in. There is no zeroth. */
  static int ordinal(int year, int length) {
    return year > 0 ? (year - 1) / length + 1 : year / length - 1;
  }

  private static BigDecimal ofMoment(Unit unit, LocalDateTime reading, ZoneOffset offset) {
    long time = Timeline.microseconds(reading.toLocalTime());
    if (unit == Unit.EPOCH) {
      return ofClock(unit, Timeline.microseconds(reading), offset);
    }
    if (!suits(unit, Type.Simple.DATE)) {
      return ofClock(unit, time, offset);
    }
    BigDecimal whole = BigDecimal.valueOf(ofDate(unit, reading.toLocalDate()));
    return unit == Unit.JULIAN
        ? whole.add(NumericMaths.divide(BigDecimal.valueOf(time), BigDecimal.valueOf(Timeline.DAY)))
        : whole;
  }

  private static long ofDate(Unit unit, LocalDate date) {
    return switch (unit) {
      case DAY -> date.getDayOfMonth();
      case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case MONTH -> date.getMonthValue();
      case QUARTER -> (date.getMonthValue() + 2) / 3;
      case YEAR -> Timeline.signedYear(date.getYear());
      case DECADE -> Math.floorDiv(date.getYear(), 10);
      case CENTURY -> ordinal(date.getYear(), 100);
      case MILLENNIUM -> ordinal(date.getYear(), 1000);
      case DAY_OF_WEEK -> date.getDayOfWeek().getValue() % 7;
      case ISO_DAY_OF_WEEK -> date.getDayOfWeek().getValue();
      case DAY_OF_YEAR -> date.getDayOfYear();
      case ISO_YEAR -> Timeline.signedYear(date.get(IsoFields.WEEK_BASED_YEAR));
      case JULIAN -> date.toEpochDay() + Timeline.JULIAN_EPOCH;
      case EPOCH -> date.toEpochDay() * 86_400;
      default -> throw new IllegalArgumentException("a date has no " + unit);
    };
  }

  private static BigDecimal ofClock(Unit unit, long microseconds, ZoneOffset offset) {
    int east = offset.getTotalSeconds();
    return switch (unit) {
      case MICROSECOND -> BigDecimal.valueOf(microseconds % Timeline.MINUTE);
      case MILLISECOND -> BigDecimal.valueOf(microseconds % Timeline.MINUTE, 3);
      case SECOND -> BigDecimal.valueOf(microseconds % Timeline.MINUTE, 6);
      case MINUTE -> BigDecimal.valueOf(microseconds / Timeline.MINUTE % 60);
      case HOUR -> BigDecimal.valueOf(microseconds / Timeline.HOUR);
      case TIMEZONE -> BigDecimal.valueOf(east);
      case TIMEZONE_HOUR -> BigDecimal.valueOf(east / 3600);
      case TIMEZONE_MINUTE -> BigDecimal.valueOf(east / 60 % 60);
      case EPOCH -> BigDecimal.valueOf(microseconds - east * Timeline.SECOND, 6);
      default -> throw new IllegalArgumentException("a time has no " + unit);
    };
  }

  private static BigDecimal ofInterval(Unit unit, Interval interval) {
    int years = interval.months() / 12;
    int months = interval.months() % 12;
    return switch (unit) {
      case DAY -> BigDecimal.valueOf(interval.days());
      case MONTH -> BigDecimal.valueOf(months);
      case QUARTER -> BigDecimal.valueOf(months / 3 + 1);
      case YEAR -> BigDecimal.valueOf(years);
      case DECADE -> BigDecimal.valueOf(years / 10);
      case CENTURY -> BigDecimal.valueOf(years / 100);
      case MILLENNIUM -> BigDecimal.valueOf(years / 1000);
      case EPOCH ->
          BigDecimal.valueOf(
                  years * SECONDS_IN_YEAR
                      + ((long) months * Interval.DAYS_PER_MONTH + interval.days()) * 86_400)
              .add(BigDecimal.valueOf(interval.microseconds(), 6));
      default -> ofClock(unit, interval.microseconds(), ZoneOffset.UTC);
    };
  }
}
