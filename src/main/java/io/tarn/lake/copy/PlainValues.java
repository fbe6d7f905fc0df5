package io.tarn.lake.copy;

import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.type.Type;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and timestamps in the one spelling that nearly all files use, without the parser that
 * knows all the others.
 */
final class PlainValues {
  /** A zero stands for any digit. */
  private static final String SHAPE = "0000-00-00 00:00:00.000000";

  private static final int DATE = "0000-00-00".length();
  private static final int SECONDS = "0000-00-00 00:00:00".length();

  private PlainValues() {}

  static Function<String, Object> reader(Type type, DateInput dates) {
    if (type == Type.Simple.DATE) {
      return text ->
          text.length() == DATE && moment(text) instanceof LocalDateTime plain
              ? plain.toLocalDate()
              : PostgresText.read(text, type, dates);
    } else if (type instanceof Type.Timestamp(int scale)) {
      return text ->
          text.length() <= SECONDS + 1 + scale && moment(text) instanceof LocalDateTime plain
              ? plain
              : PostgresText.read(text, type, dates);
    }
    return text -> PostgresText.read(text, type, dates);
  }

  /** Null for any other spelling, and for a moment that is not plainly valid. */
  private static @Nullable LocalDateTime moment(String text) {
    int length = text.length();
    boolean fits = length == DATE || (length >= SECONDS && length <= SHAPE.length());
    for (int i = 0; fits && i < length; i++) {
      char found = text.charAt(i);
      fits = SHAPE.charAt(i) == '0' ? found >= '0' && found <= '9' : found == SHAPE.charAt(i);
    }
    try {
      return fits && number(text, 0, 4) > 0
          ? LocalDateTime.of(
              number(text, 0, 4),
              number(text, 5, 7),
              number(text, 8, 10),
              number(text, 11, 13),
              number(text, 14, 16),
              number(text, 17, 19),
              number(text, 20, 29))
          : null;
    } catch (DateTimeException _) {
      return null;
    }
  }

  /** Digits past the text's end are zeros. */
  private static int number(String text, int from, int to) {
    int value = 0;
    for (int i = from; i < to; i++) {
      value = value * 10 + (i < text.length() ? text.charAt(i) - '0' : 0);
    }
    return value;
  }
}
