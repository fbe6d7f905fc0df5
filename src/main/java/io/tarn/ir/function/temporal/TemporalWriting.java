package io.tarn.ir.function.temporal;

import com.google.common.base.Strings;
import io.tarn.ir.error.DataError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Conversions of dates and times to text of any length. */
public final class TemporalWriting {
  /** Takes a value and the number of a style. */
  public static final Cast STYLED =
      Cast.of("write_moment", TemporalWriting::writer, TemporalWriting::sql);

  /** Writes a DATE or TIMESTAMP in ISO order, with nine digits for a fraction that is not zero. */
  public static final ScalarFunction PLAIN =
      ScalarFunction.of("write_plain_moment", arguments -> plain(arguments[0]))
          .duckDb(call ->
              Templates.argumentType(call, 0) == Type.Simple.DATE
                  ? "strftime({0}, '%Y-%m-%d')"
                  : Templates.when(
                      "epoch_us({0}) % 1000000 = 0", "strftime({0}, '%Y-%m-%d %H:%M:%S')"));

  public static final List<String> MONTHS =
      List.of(
          "January",
          "February",
          "March",
          "April",
          "May",
          "June",
          "July",
          "August",
          "September",
          "October",
          "November",
          "December");

  private TemporalWriting() {}

  private static Body writer(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    return arguments -> write(Moments.of(arguments[0]), source, (Long) arguments[1]);
  }

  private static String write(OffsetDateTime value, Type source, long number) {
    DateStyle style = DateStyle.numbered(number);
    if (style == null) {
      throw DataError.BAD_DATE_STYLE.error(number, TypeLabel.of(source));
    }
    String pattern = pattern(style, source);
    if (pattern.isEmpty()) {
      throw DataError.CONVERSION_FAILED.error(TypeLabel.of(source), "varchar");
    }
    boolean hasOffset = source instanceof Type.TimestampWithOffset && !style.clock().isEmpty();
    LocalDateTime shown = hasOffset && number == 127 ? Moments.utc(value) : value.toLocalDateTime();
    String text = format(shown, pattern, fraction(shown, source, style));
    if (source instanceof Type.Time && number % 100 != 22) {
      return text.stripLeading();
    }
    if (!hasOffset) {
      return text;
    }
    String offset = value.getOffset().getTotalSeconds() == 0 ? "+00:00" : value.getOffset().getId();
    return text + (number == 127 ? "Z" : style.isIso() ? offset : " " + offset);
  }

  /** The parts of a style that a type shows; empty if there are none. */
  public static String pattern(DateStyle style, Type source) {
    if (source == Type.Simple.DATE) {
      return style.date();
    }
    return source instanceof Type.Time
        ? style.clock()
        : style.date() + style.between() + style.clock();
  }

  /**
   * The types that count days always show milliseconds, and outside the ISO order after a colon.
   */
  private static String fraction(LocalDateTime value, Type source, DateStyle style) {
    boolean countsDays = Moments.countsDays(source);
    int scale = countsDays ? 3 : Moments.scaleOf(source);
    if (scale == 0 || (style.isIso() && value.get(ChronoField.NANO_OF_SECOND) == 0)) {
      return "";
    }
    return (countsDays && !style.date().startsWith("%Y") ? ":" : ".")
        + digits(value.get(ChronoField.NANO_OF_SECOND), 9).substring(0, scale);
  }

  private static String format(LocalDateTime value, String pattern, String fraction) {
    StringBuilder text = new StringBuilder(32);
    for (int i = 0; i < pattern.length(); i++) {
      if (pattern.charAt(i) == '%') {
        text.append(field(value, pattern.charAt(++i), fraction));
      } else {
        text.append(pattern.charAt(i));
      }
    }
    return text.toString();
  }

  private static String field(LocalDateTime value, char code, String fraction) {
    return switch (code) {
      case 'Y' -> digits(value.getYear(), 4);
      case 'y' -> digits(value.getYear() % 100, 2);
      case 'm' -> digits(value.getMonthValue(), 2);
      case 'b' -> MONTHS.get(value.getMonthValue() - 1).substring(0, 3);
      case 'd' -> digits(value.getDayOfMonth(), 2);
      case 'e' -> Strings.padStart(Integer.toString(value.getDayOfMonth()), 2, ' ');
      case 'H' -> digits(value.getHour(), 2);
      case 'l' -> Strings.padStart(Integer.toString((value.getHour() + 11) % 12 + 1), 2, ' ');
      case 'M' -> digits(value.getMinute(), 2);
      case 'S' -> digits(value.getSecond(), 2);
      case 'p' -> value.getHour() < 12 ? "AM" : "PM";
      default -> fraction;
    };
  }

  private static String digits(int number, int width) {
    return Strings.padStart(Integer.toString(number), width, '0');
  }

  private static String plain(Object value) {
    LocalDateTime local = Moments.of(value).toLocalDateTime();
    return format(
        local,
        value instanceof LocalDate ? "%Y-%m-%d" : "%Y-%m-%d %H:%M:%S%f",
        local.get(ChronoField.NANO_OF_SECOND) == 0
            ? ""
            : "." + digits(local.get(ChronoField.NANO_OF_SECOND), 9));
  }

  private static @Nullable String sql(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    if (source instanceof Type.Time
        || source instanceof Type.TimestampWithOffset
        || !(Templates.constant(call, 1) instanceof Long number)) {
      return null;
    }
    DateStyle style = DateStyle.numbered(number);
    String pattern = style == null ? "" : pattern(style, source);
    return pattern.isEmpty() || Stream.of("%e", "%l", "%f").anyMatch(pattern::contains)
        ? null
        : "strftime({0}, '" + pattern + "')";
  }
}
