package io.tarn.ir.function.calendar;

import io.tarn.ir.type.Interval;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Writes dates, times and intervals as PostgreSQL does with DateStyle ISO and IntervalStyle
 * postgres.
 */
public final class DateOutput {
  private DateOutput() {}

  public static String date(LocalDate date) {
    return Timeline.isFinite(date)
        ? withEra(appendDate(new StringBuilder(), date), date)
        : infinity(date);
  }

  public static String time(LocalTime time) {
    return appendClock(new StringBuilder(), Timeline.microseconds(time)).toString();
  }

  public static String timeWithOffset(OffsetTime time) {
    return time(time.toLocalTime()) + offset(time.getOffset());
  }

  public static String timestamp(LocalDateTime reading) {
    return moment(reading, ' ', "");
  }

  public static String instant(Instant instant, ZoneId zone) {
    return moment(TimeZones.reading(instant, zone), ' ', offset(TimeZones.offsetAt(instant, zone)));
  }

  /** With a T before the time, as JSON and XML have it. */
  public static String isoTimestamp(LocalDateTime reading) {
    return moment(reading, 'T', "");
  }

  public static String isoInstant(Instant instant, ZoneId zone) {
    ZoneOffset offset = TimeZones.offsetAt(instant, zone);
    return moment(
        TimeZones.reading(instant, zone),
        'T',
        offset.getTotalSeconds() == 0 ? "+00:00" : offset.getId());
  }

  public static String interval(Interval interval) {
    StringBuilder text = new StringBuilder();
    boolean afterNegative = appendAmount(text, interval.months() / 12, "year", false);
    afterNegative = appendAmount(text, interval.months() % 12, "mon", afterNegative);
    afterNegative = appendAmount(text, interval.days(), "day", afterNegative);
    long microseconds = interval.microseconds();
    if (text.isEmpty() || microseconds != 0) {
      text.append(text.isEmpty() ? "" : " ")
          .append(microseconds < 0 ? "-" : afterNegative ? "+" : "");
      appendClock(text, microseconds);
    }
    return text.toString();
  }

  /** Hours, and minutes and seconds only if there are any. */
  static String offset(ZoneOffset offset) {
    int seconds = offset.getTotalSeconds();
    return seconds == 0
        ? "+00"
        : seconds % 3600 == 0 ? offset.getId().substring(0, 3) : offset.getId();
  }

  /** Fills a number that is not negative with zeros. */
  static StringBuilder appendPadded(StringBuilder text, long number, int width) {
    long limit = 10;
    for (int digits = 1; digits < width; digits++, limit *= 10) {
      if (number < limit) {
        text.append('0');
      }
    }
    return text.append(number);
  }

  private static String moment(LocalDateTime reading, char separator, String offset) {
    if (!Timeline.isFinite(reading)) {
      return infinity(reading);
    }
    StringBuilder text = appendDate(new StringBuilder(32), reading.toLocalDate()).append(separator);
    return withEra(
        appendClock(text, Timeline.microseconds(reading.toLocalTime())).append(offset),
        reading.toLocalDate());
  }

  /** Returns whether the last amount that was written is negative. */
  private static boolean appendAmount(
      StringBuilder text, int amount, String unit, boolean afterNegative) {
    if (amount == 0) {
      return afterNegative;
    }
    text.append(text.isEmpty() ? "" : " ").append(afterNegative && amount > 0 ? "+" : "");
    text.append(amount).append(' ').append(unit).append(amount == 1 ? "" : "s");
    return amount < 0;
  }

  private static StringBuilder appendDate(StringBuilder text, LocalDate date) {
    appendPadded(text, Math.abs(Timeline.signedYear(date.getYear())), 4).append('-');
    appendPadded(text, date.getMonthValue(), 2).append('-');
    return appendPadded(text, date.getDayOfMonth(), 2);
  }

  /** Leaves out the sign. */
  private static StringBuilder appendClock(StringBuilder text, long microseconds) {
    long withinHour = Math.abs(microseconds % Timeline.HOUR);
    appendPadded(text, Math.abs(microseconds / Timeline.HOUR), 2).append(':');
    appendPadded(text, withinHour / Timeline.MINUTE, 2).append(':');
    appendPadded(text, withinHour / Timeline.SECOND % 60, 2);
    long fraction = withinHour % Timeline.SECOND;
    if (fraction == 0) {
      return text;
    }
    int digits = 6;
    for (; fraction % 10 == 0; fraction /= 10) {
      digits--;
    }
    return appendPadded(text.append('.'), fraction, digits);
  }

  private static String withEra(StringBuilder text, LocalDate date) {
    return (date.getYear() > 0 ? text : text.append(" BC")).toString();
  }

  private static String infinity(Object value) {
    return Timeline.infinity(value) > 0 ? "infinity" : "-infinity";
  }
}
