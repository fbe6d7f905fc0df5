package io.tarn.ir.function.calendar;

import com.google.common.primitives.Ints;
import io.tarn.ir.error.CalendarError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.calendar.DateTemplate.Field;
import io.tarn.ir.function.calendar.DateTemplate.Keyword;
import io.tarn.ir.function.calendar.DateTemplate.Weeks;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * The fields that a template found, and the moment that they make. A field that is zero counts as
 * missing.
 */
final class TemplateValues {
  private static final int FIELDS = Field.values().length;

  private final String text;
  private final int[] values = new int[FIELDS];
  private Weeks weeks = Weeks.ANY;
  private boolean twelveHours;
  private boolean shortYear;
  private boolean hasOffset;
  private long fraction;
  private int scale = 6;

  TemplateValues(String text) {
    this.text = text;
  }

  void countIn(Weeks kind, Keyword key) {
    if (kind != Weeks.ANY && weeks != Weeks.ANY && kind != weeks) {
      throw CalendarError.PATTERN_CONVENTIONS
          .error()
          .withHint("Do not mix Gregorian and ISO week date conventions in a formatting template.");
    }
    weeks = kind == Weeks.ANY ? weeks : kind;
    twelveHours |= key.field() == Field.HOUR_OF_TWELVE || key.field() == Field.MERIDIEM;
    hasOffset |= key.field() == Field.OFFSET_HOURS || key.field() == Field.OFFSET_MINUTES;
  }

  void set(Field field, int value, Keyword key) {
    if (get(field) != 0 && get(field) != value) {
      throw CalendarError.PATTERN_CONFLICT.error(key.spelling());
    }
    values[index(field)] = value;
    shortYear = field == Field.YEAR ? key.spelling().length() <= 2 : shortYear;
  }

  void addFraction(long microseconds, Keyword key) {
    fraction += microseconds;
    scale = key.spelling().length() == 3 ? key.digits() : scale;
  }

  LocalDate date() {
    var _ = time();
    LocalDate date = day();
    if (!Timeline.holds(date)) {
      throw CalendarError.MOMENT_VALUE_RANGE.error("date", '"' + text + '"');
    }
    return date;
  }

  Instant instant(ZoneId zone) {
    LocalTime time = time();
    LocalDateTime reading = Timeline.checked(day().atTime(time));
    return (Instant)
        Timeline.rounded(TimeZones.instant(reading, hasOffset ? offset() : zone), scale);
  }

  private ZoneOffset offset() {
    int hours = get(Field.OFFSET_HOURS);
    int minutes = get(Field.OFFSET_MINUTES);
    if (hours < 0 || hours > 15 || minutes < 0 || minutes > 59) {
      throw CalendarError.DISPLACEMENT_RANGE.error(text);
    }
    return ZoneOffset.ofTotalSeconds((hours * 60 + minutes) * (get(Field.OFFSET) < 0 ? -60 : 60));
  }

  private LocalTime time() {
    int seconds = get(Field.SECOND_OF_DAY);
    int hour = get(Field.HOUR, seconds / 3600);
    if (twelveHours) {
      if (hour < 1 || hour > 12) {
        throw CalendarError.PATTERN_HOUR
            .error(hour)
            .withHint("Use the 24-hour clock, or give an hour between 1 and 12.");
      }
      hour = hour % 12 + 12 * get(Field.MERIDIEM);
    }
    try {
      return LocalTime.of(
          hour,
          get(Field.MINUTE, seconds / 60 % 60),
          get(Field.SECOND, seconds % 60),
          Ints.saturatedCast(fraction * 1000));
    } catch (DateTimeException _) {
      throw outOfRange();
    }
  }

  private LocalDate day() {
    try {
      LocalDate base =
          get(Field.JULIAN) != 0
              ? LocalDate.ofEpochDay(get(Field.JULIAN) - Timeline.JULIAN_EPOCH)
              : LocalDate.of(year(), 1, 1);
      return weeks == Weeks.ISO ? isoDay(base) : gregorianDay(base);
    } catch (DateTimeException _) {
      throw outOfRange();
    }
  }

  private LocalDate isoDay(LocalDate base) {
    LocalDate firstMonday = base.withDayOfYear(4).with(DayOfWeek.MONDAY);
    if (get(Field.WEEK) != 0) {
      return firstMonday.plusWeeks(get(Field.WEEK) - 1L).plusDays((get(Field.WEEKDAY, 2) + 5) % 7);
    }
    return get(Field.DAY_OF_YEAR) == 0
        ? base
        : withYear(firstMonday).plusDays(get(Field.DAY_OF_YEAR) - 1L);
  }

  private LocalDate gregorianDay(LocalDate base) {
    int month = get(Field.MONTH, base.getMonthValue());
    int day =
        get(Field.WEEK_OF_MONTH) != 0
            ? get(Field.WEEK_OF_MONTH) * 7 - 6
            : get(Field.DAY, base.getDayOfMonth());
    int dayOfYear = get(Field.WEEK) != 0 ? get(Field.WEEK) * 7 - 6 : get(Field.DAY_OF_YEAR);
    if (dayOfYear != 0 && (month <= 1 || day <= 1)) {
      LocalDate counted = withYear(base).withDayOfYear(dayOfYear);
      month = month <= 1 ? counted.getMonthValue() : month;
      day = day <= 1 ? counted.getDayOfMonth() : day;
    }
    // With no year, a day that its month lacks runs over into the next.
    return hasYear() || day < 1 || day > 31
        ? LocalDate.of(base.getYear(), month, day)
        : LocalDate.of(base.getYear(), month, 1).plusDays(day - 1L);
  }

  private LocalDate withYear(LocalDate date) {
    if (!hasYear() && get(Field.ERA) == 0) {
      throw CalendarError.PATTERN_WITHOUT_YEAR.error();
    }
    return date;
  }

  private boolean hasYear() {
    return get(Field.YEAR) != 0 || get(Field.CENTURY) != 0 || get(Field.JULIAN) != 0;
  }

  /** The 21st century is 2001 to 2100, and the 6th BC is 600 BC to 501 BC. */
  private int year() {
    int sign = get(Field.ERA) == 0 ? 1 : -1;
    int century = get(Field.CENTURY) * sign;
    int year = get(Field.YEAR);
    if (century == 0 || (year != 0 && !shortYear)) {
      return year * sign < 0 ? year * sign + 1 : year * sign;
    }
    int within = year == 0 ? (century > 0 ? 1 : 100) : year % 100 == 0 ? 100 : year % 100;
    return Ints.saturatedCast(
        century > 0 ? (century - 1) * 100L + within : (century + 1) * 100L - within + 1);
  }

  private int get(Field field) {
    return values[index(field)];
  }

  private int get(Field field, int otherwise) {
    return get(field) == 0 ? otherwise : get(field);
  }

  @SuppressWarnings("EnumOrdinal")
  private static int index(Field field) {
    return field.ordinal();
  }

  private SqlException outOfRange() {
    return CalendarError.MOMENT_FIELD_RANGE.error(text);
  }
}
