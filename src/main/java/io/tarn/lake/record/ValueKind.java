package io.tarn.lake.record;

import io.tarn.ir.lake.FieldKind;
import io.tarn.ir.type.Type;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What all the scalars of a field could be read as. */
enum ValueKind {
  NOTHING,
  TRUTH,
  SMALL_WHOLE,
  LARGE_WHOLE,
  FRACTION,
  DATE,
  TIMESTAMP,
  INSTANT,
  TEXT;

  private static final Pattern MOMENT =
      Pattern.compile(
          "(?!0000)\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,6})?(Z|[+-](?:0\\d|1[0-3]):[0-5]\\d)?");

  static ValueKind of(String text) {
    if (text.equals("true") || text.equals("false")) {
      return TRUTH;
    }
    FieldKind plain = FieldKind.of(text);
    return plain == FieldKind.NOTHING || plain == FieldKind.TEXT
        ? ofMoment(text)
        : valueOf(plain.name());
  }

  private static ValueKind ofMoment(String text) {
    Matcher moment = MOMENT.matcher(text);
    if (!moment.matches()) {
      return TEXT;
    }
    boolean hasOffset = moment.group(1) != null;
    try {
      var _ =
          LocalDateTime.parse(
              text.substring(0, hasOffset ? moment.start(1) : text.length()).replace(' ', 'T'));
      return hasOffset ? INSTANT : TIMESTAMP;
    } catch (DateTimeParseException _) {
      return TEXT;
    }
  }

  ValueKind with(ValueKind other) {
    if (this == other || other == NOTHING) {
      return this;
    } else if (compareTo(other) > 0) {
      return other.with(this);
    }
    return this == NOTHING || (this == SMALL_WHOLE && other.compareTo(FRACTION) <= 0)
        ? other
        : TEXT;
  }

  Type type() {
    return switch (this) {
      case TRUTH -> Type.Simple.BOOLEAN;
      case SMALL_WHOLE, LARGE_WHOLE -> Type.Int.INT64;
      case FRACTION -> Type.Simple.DOUBLE;
      case DATE -> Type.Simple.DATE;
      case TIMESTAMP -> new Type.Timestamp(6);
      case INSTANT -> new Type.Instant(6);
      case NOTHING, TEXT -> Type.STRING;
    };
  }
}
