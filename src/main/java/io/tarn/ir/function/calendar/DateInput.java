package io.tarn.ir.function.calendar;

import io.tarn.ir.error.CalendarError;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import io.tarn.ir.type.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times in all of PostgreSQL's spellings.
 *
 * @param zone the zone of text that names none
 * @param order the order of an ambiguous date's parts: mdy, dmy or ymd
 * @param clock what 'now' and 'today' mean
 */
public record DateInput(ZoneId zone, String order, InstantSource clock) {
  private static final int DATE_LENGTH = "2000-01-01".length();
  private static final int TIMESTAMP_LENGTH = "2000-01-01 00:00:00".length();
  private static final Pattern RELATIVE = Pattern.compile("(?i)now|today|tomorrow|yesterday");

  public static DateInput in(ZoneId zone) {
    return new DateInput(zone, "mdy", InstantSource.system());
  }

  public static DateInput under(Settings settings) {
    return new DateInput(
        settings.zone(), settings.text(Setting.DATE_ORDER), InstantSource.system());
  }

  /** For an entry whose last arguments are the order and the zone, as constants. */
  public static DateInput ofCall(Expr.Call call) {
    String order =
        (String) Objects.requireNonNull(Templates.constant(call, call.arguments().size() - 2));
    return new DateInput(TimeZones.ofCall(call), order, InstantSource.system());
  }

  /** Whether the value of a text may depend on when it is read. */
  public static boolean readsClock(String text) {
    return RELATIVE.matcher(text).find();
  }

  /** A value of any of the types, rounded to its scale. */
  public Object read(String text, Type type) {
    return switch (type) {
      case Type.Time(int scale) -> Timeline.rounded(time(text), scale);
      case Type.TimeWithOffset(int scale) -> Timeline.rounded(timeWithOffset(text), scale);
      case Type.Timestamp(int scale, _) -> Timeline.rounded(timestamp(text), scale);
      case Type.Instant(int scale) -> Timeline.rounded(instant(text), scale);
      default -> date(text);
    };
  }

  public LocalDate date(String text) {
    LocalDateTime plain = plain(text);
    if (plain != null) {
      return plain.toLocalDate();
    }
    DateParts parts = new DateParser(this, text, "date").moment();
    if (parts.infinity() != 0) {
      return Timeline.infiniteDate(parts.infinity());
    }
    if (!Timeline.holds(parts.date())) {
      throw CalendarError.MOMENT_VALUE_RANGE.error("date", '"' + text + '"');
    }
    return parts.date();
  }

  public LocalTime time(String text) {
    return Timeline.timeWithinDay(new DateParser(this, text, "time").timeOfDay().microseconds());
  }

  public OffsetTime timeWithOffset(String text) {
    DateParts parts = new DateParser(this, text, "time with time zone").timeOfDay();
    LocalTime time = Timeline.timeWithinDay(parts.microseconds());
    return time.atOffset(
        parts.date().atTime(time).atZone(parts.zone()).withLaterOffsetAtOverlap().getOffset());
  }

  /** Any zone in the text is ignored. */
  public LocalDateTime timestamp(String text) {
    LocalDateTime plain = plain(text);
    return plain != null ? plain : reading(new DateParser(this, text, "timestamp").moment(), text);
  }

  public Instant instant(String text) {
    LocalDateTime plain = plain(text);
    if (plain != null) {
      return TimeZones.instant(plain, zone);
    }
    DateParts parts = new DateParser(this, text, "timestamp with time zone").moment();
    return TimeZones.instant(reading(parts, text), parts.zone());
  }

  private static LocalDateTime reading(DateParts parts, String text) {
    if (parts.infinity() != 0) {
      return Timeline.infiniteReading(parts.infinity());
    }
    LocalDateTime reading = parts.date().atStartOfDay().plusNanos(parts.microseconds() * 1000);
    if (!Timeline.holds(reading)) {
      throw CalendarError.MOMENT_VALUE_RANGE.error("timestamp", '"' + text + '"');
    }
    return reading;
  }

  /** Nearly all text is a valid ISO date, perhaps with whole seconds. Null for any other. */
  private static @Nullable LocalDateTime plain(String text) {
    boolean hasTime = text.length() == TIMESTAMP_LENGTH;
    if (!hasTime && text.length() != DATE_LENGTH) {
      return null;
    }
    int year = digits(text, 0, 4);
    int month = after('-', text, 4);
    int day = after('-', text, 7);
    int hour = hasTime ? after(' ', text, 10) : 0;
    int minute = hasTime ? after(':', text, 13) : 0;
    int second = hasTime ? after(':', text, 16) : 0;
    try {
      return year < 1 ? null : LocalDateTime.of(year, month, day, hour, minute, second);
    } catch (DateTimeException _) {
      return null;
    }
  }

  private static int after(char separator, String text, int at) {
    return text.charAt(at) == separator ? digits(text, at + 1, at + 3) : -1;
  }

  private static int digits(String text, int start, int end) {
    int value = 0;
    for (int i = start; i < end; i++) {
      if (!Token.isDigit(text.charAt(i))) {
        return -1;
      }
      value = value * 10 + text.charAt(i) - '0';
    }
    return value;
  }
}
