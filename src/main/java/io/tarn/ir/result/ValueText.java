package io.tarn.ir.result;

import io.tarn.ir.function.calendar.DateOutput;
import io.tarn.ir.function.calendar.Timeline;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** How a result's values are shown to people, the same for every dialect. This is not CAST. */
public final class ValueText {
  private static final int SMALLEST_PLAIN_EXPONENT = -5;
  private static final int LARGEST_PLAIN_EXPONENT = 15;

  private ValueText() {}

  /** The text of a value that is not NULL. */
  public static String of(Object value, Type type) {
    return switch (value) {
      case String text -> text;
      case Long number -> number.toString();
      case BigDecimal number -> number.toPlainString();
      case Double number -> Double.isFinite(number) ? floating(number) : number.toString();
      case Float number -> Float.isFinite(number) ? floating(number) : number.toString();
      case Boolean truth -> type == Type.Simple.BIT ? (truth ? "1" : "0") : truth.toString();
      case LocalTime time -> time(time);
      case Temporal moment when !Timeline.isFinite(moment) ->
          Timeline.infinity(moment) > 0 ? "infinity" : "-infinity";
      case LocalDateTime moment -> moment.toLocalDate() + " " + time(moment.toLocalTime());
      case Instant instant -> of(instant.atOffset(ZoneOffset.UTC), type);
      case OffsetTime time -> time(time.toLocalTime()) + offset(time.getOffset());
      case Interval interval -> DateOutput.interval(interval);
      case OffsetDateTime moment -> of(moment.toLocalDateTime(), type) + offset(moment.getOffset());
      case byte[] bytes -> "0x" + HexFormat.of().withUpperCase().formatHex(bytes);
      case UUID id -> id.toString().toUpperCase(Locale.ROOT);
      case Variant variant -> of(variant.value(), variant.type());
      case List<?> _ -> PostgresText.write(value, type, ZoneOffset.UTC);

      default -> value.toString();
    };
  }

  /** The shortest digits that read back as the same number. */
  private static String floating(Number number) {
    BigDecimal digits = new BigDecimal(number.toString()).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent >= SMALLEST_PLAIN_EXPONENT && exponent <= LARGEST_PLAIN_EXPONENT
        ? digits.toPlainString()
        : digits.scaleByPowerOfTen(-exponent).toPlainString()
            + (exponent < 0 ? "e" : "e+")
            + exponent;
  }

  private static String time(LocalTime time) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  private static String offset(ZoneOffset offset) {
    return offset.getTotalSeconds() == 0 ? "+00:00" : offset.getId();
  }
}
