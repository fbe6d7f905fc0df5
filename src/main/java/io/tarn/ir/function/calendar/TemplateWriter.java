package io.tarn.ir.function.calendar;

import com.google.common.base.Strings;
import com.google.common.math.LongMath;
import io.tarn.ir.error.CalendarError;
import io.tarn.ir.function.calendar.DateTemplate.Field;
import io.tarn.ir.function.calendar.DateTemplate.Keyword;
import io.tarn.ir.function.calendar.DateTemplate.Literal;
import io.tarn.ir.function.format.TemplateText;
import io.tarn.ir.type.Interval;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.IsoFields;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Writes a moment or an interval by a template. The parts of an interval may be negative, or zero.
 */
final class TemplateWriter {
  private static final int NAME_WIDTH = 9;
  private static final int ROMAN_WIDTH = 4;

  private final StringBuilder text = new StringBuilder();
  private final int year;
  private final int month;
  private final int day;
  private final long time;

  /** Null for an interval. */
  private final @Nullable LocalDate date;

  private final @Nullable ZonedDateTime zoned;

  TemplateWriter(LocalDateTime reading, @Nullable ZonedDateTime zoned) {
    this.year = reading.getYear();
    this.month = reading.getMonthValue();
    this.day = reading.getDayOfMonth();
    this.time = Timeline.microseconds(reading.toLocalTime());
    this.date = reading.toLocalDate();
    this.zoned = zoned;
  }

  TemplateWriter(Interval interval) {
    this.year = interval.months() / 12;
    this.month = interval.months() % 12;
    this.day = interval.days();
    this.time = interval.microseconds();
    this.date = null;
    this.zoned = null;
  }

  String write(DateTemplate template) {
    for (DateTemplate.Item item : template.items()) {
      switch (item) {
        case Literal literal -> text.appendCodePoint(literal.character());
        case Keyword keyword -> write(keyword);
      }
    }
    return text.toString();
  }

  private void write(Keyword key) {
    long hours = time / Timeline.HOUR;
    switch (key.field()) {
      case EXACT -> {}
      case ERA -> marker(key, date().getYear() > 0 ? "AD" : "BC");
      case MERIDIEM -> marker(key, hours % 24 < 12 ? "AM" : "PM");
      case MONTH_NAME -> name(key, DateWords.MONTHS.get(date().getMonthValue() - 1));
      case WEEKDAY_NAME -> name(key, DateWords.WEEKDAYS.get(date().getDayOfWeek().getValue() % 7));
      case ROMAN_MONTH -> romanMonth(key);
      case CENTURY -> number(key, date == null ? year / 100 : Extraction.ordinal(year, 100), 2);
      case YEAR -> year(key, year);
      case ISO_YEAR -> year(key, date().get(IsoFields.WEEK_BASED_YEAR));
      case GROUPED_YEAR -> {
        text.append(shown(year) / 1000).append(',');
        digits(key, shown(year) % 1000, 3);
      }
      case QUARTER -> {
        if (month != 0) {
          number(key, (month - 1) / 3 + 1, 1);
        }
      }
      case MONTH -> number(key, month, 2);
      case WEEK -> count(key, (dayOfYear() - 1) / 7 + 1, 2);
      case ISO_WEEK -> number(key, date().get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2);
      case WEEK_OF_MONTH -> number(key, (day - 1) / 7 + 1, 1);
      case DAY -> count(key, day, 2);
      case DAY_OF_YEAR -> count(key, dayOfYear(), 3);
      case ISO_DAY_OF_YEAR ->
          number(
              key,
              (date().get(IsoFields.WEEK_OF_WEEK_BASED_YEAR) - 1) * 7L
                  + date().getDayOfWeek().getValue(),
              3);
      case WEEKDAY -> number(key, date().getDayOfWeek().getValue() % 7 + 1, 1);
      case ISO_WEEKDAY -> number(key, date().getDayOfWeek().getValue(), 1);
      case JULIAN -> number(key, date().toEpochDay() + Timeline.JULIAN_EPOCH, 1);
      case HOUR -> number(key, hours, 2);
      case HOUR_OF_TWELVE ->
          digits(key, hours % 12 == 0 ? 12 : hours % 12, !key.isPadded() ? 1 : hours < 0 ? 3 : 2);
      case MINUTE -> number(key, time / Timeline.MINUTE % 60, 2);
      case SECOND -> number(key, time / Timeline.SECOND % 60, 2);
      case SECOND_OF_DAY -> number(key, time / Timeline.SECOND, 1);
      case FRACTION ->
          digits(key, time % Timeline.SECOND / LongMath.pow(10, 6 - key.digits()), key.digits());
      case ZONE, OFFSET, OFFSET_HOURS, OFFSET_MINUTES -> zone(key);
    }
  }

  private void zone(Keyword key) {
    var _ = date();
    int seconds = zoned == null ? 0 : zoned.getOffset().getTotalSeconds();
    int minutes = Math.abs(seconds) / 60;
    if (key.field() == Field.ZONE) {
      text.append(zoned == null ? "" : key.cased(TimeZones.abbreviation(zoned)));
    } else if (key.field() == Field.OFFSET_MINUTES) {
      DateOutput.appendPadded(text, minutes % 60, 2);
    } else {
      boolean isWhole = key.field() == Field.OFFSET;
      DateOutput.appendPadded(
          text.append(seconds < 0 ? '-' : '+'), minutes / 60, isWhole && !key.isPadded() ? 1 : 2);
      if (isWhole && seconds % 3600 != 0) {
        DateOutput.appendPadded(text.append(':'), minutes % 60, 2);
      }
    }
  }

  private void marker(Keyword key, String letters) {
    text.append(
        key.cased(
            key.spelling().length() == 2
                ? letters
                : letters.charAt(0) + "." + letters.charAt(1) + "."));
  }

  private void name(Keyword key, String name) {
    String shown = key.cased(key.isFullName() ? name : name.substring(0, 3));
    text.append(
        key.isFullName() && key.prefix().isEmpty()
            ? Strings.padEnd(shown, NAME_WIDTH, ' ')
            : shown);
  }

  private void romanMonth(Keyword key) {
    if (month != 0 || year != 0) {
      int index = month > 0 ? month - 1 : month < 0 ? month + 12 : year > 0 ? 11 : 0;
      text.append(
          Strings.padEnd(
              key.cased(DateWords.ROMAN_MONTHS.get(index)), key.isPadded() ? ROMAN_WIDTH : 0, ' '));
    }
  }

  private void year(Keyword key, int proleptic) {
    int width = key.spelling().length();
    long value = width == 4 ? shown(proleptic) : shown(proleptic) % LongMath.pow(10, width);
    digits(
        key, value, !key.isPadded() || width == 1 ? 1 : shown(proleptic) < 0 ? width + 1 : width);
  }

  private int shown(int proleptic) {
    return date == null ? proleptic : Math.abs(Timeline.signedYear(proleptic));
  }

  private long dayOfYear() {
    return date == null
        ? (year * 12L + month) * Interval.DAYS_PER_MONTH + day
        : date.getDayOfYear();
  }

  /** A sign comes on top of the width. */
  private void number(Keyword key, long value, int width) {
    count(key, value, value < 0 ? width + 1 : width);
  }

  /** A sign is part of the width. */
  private void count(Keyword key, long value, int width) {
    digits(key, value, key.isPadded() ? width : 1);
  }

  private void digits(Keyword key, long value, int width) {
    int start = text.length();
    DateOutput.appendPadded(
        text.append(value < 0 ? "-" : ""), Math.abs(value), value < 0 ? width - 1 : width);
    if (!key.suffix().isEmpty()) {
      String ending = TemplateText.ordinalEnding(text.substring(start));
      text.append(key.suffix().equals("TH") ? ending.toUpperCase(Locale.ROOT) : ending);
    }
  }

  private LocalDate date() {
    if (date == null) {
      throw CalendarError.PATTERN_FOR_INTERVAL
          .error()
          .withHint("Intervals are not tied to specific calendar dates.");
    }
    return date;
  }
}
