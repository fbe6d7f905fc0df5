package io.tarn.analysis.postgres.function;

import com.google.common.base.Strings;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.ir.error.TextError;
import io.tarn.ir.function.text.CodePoints;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.type.Type;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of format(): each specifier is {@code %[position$][-][width]type}. */
final class FormatString {
  private final String format;
  private final List<?> values;
  private final StringBuilder text = new StringBuilder();
  private int at;
  private int nextValue;

  private FormatString(String format, List<?> values) {
    this.format = format;
    this.values = values;
  }

  /** The values are text, or null. */
  static String apply(String format, List<?> values) {
    return new FormatString(format, values).write();
  }

  private String write() {
    for (int percent = format.indexOf('%'); percent >= 0; percent = format.indexOf('%', at)) {
      text.append(format, at, percent);
      at = percent + 1;
      if (take('%')) {
        text.append('%');
      } else {
        specifier();
      }
    }
    return text.append(format, at, format.length()).toString();
  }

  private void specifier() {
    int position = position();
    boolean toLeft = false;
    while (take('-')) {
      toLeft = true;
    }
    boolean hasWidthValue = take('*');
    int widthPosition = hasWidthValue ? position() : 0;
    if (hasWidthValue && Character.isDigit(peek())) {
      throw TextError.FORMAT_WIDTH_POSITION.error();
    }
    long width = number();
    char type = peek();
    if ("sIL".indexOf(type) < 0) {
      throw TextError.FORMAT_SPECIFIER
          .error(Character.toString(format.codePointAt(at)))
          .withHint("For a single \"%\" use \"%%\".");
    }
    at++;
    if (hasWidthValue && value(widthPosition) instanceof String given) {
      width = (Long) PostgresText.read(given, Type.Int.INT32, ZoneOffset.UTC);
    }
    if (width == Integer.MIN_VALUE) {
      throw TextError.FORMAT_NUMBER.error();
    }
    String shown = shown(type, value(position));
    String blanks =
        width == 0 ? "" : CodePoints.repeat(" ", Math.abs(width) - CodePoints.length(shown));
    text.append(toLeft || width < 0 ? shown : blanks).append(toLeft || width < 0 ? blanks : shown);
  }

  private static String shown(char type, @Nullable String value) {
    if (type != 'I') {
      return type == 'L' ? Quoting.literal(value) : Strings.nullToEmpty(value);
    }
    if (value == null) {
      throw TextError.FORMAT_NULL_IDENTIFIER.error();
    }
    return Quoting.identifier(value);
  }

  /** With no position, the value after the one that was used last. */
  private @Nullable String value(int position) {
    nextValue = position > 0 ? position : nextValue + 1;
    if (nextValue > values.size()) {
      throw TextError.FORMAT_ARGUMENTS.error();
    }
    return (String) values.get(nextValue - 1);
  }

  /** Reads digits and a dollar sign; 0 if they do not come next. */
  private int position() {
    int start = at;
    int position = number();
    if (at == start || !take('$')) {
      at = start;
      return 0;
    }
    if (position == 0) {
      throw TextError.FORMAT_ARGUMENT_ZERO.error();
    }
    return position;
  }

  private int number() {
    long number = 0;
    for (; peek() >= '0' && peek() <= '9'; at++) {
      number = number * 10 + peek() - '0';
      if (number > Integer.MAX_VALUE) {
        throw TextError.FORMAT_NUMBER.error();
      }
    }
    return (int) number;
  }

  private boolean take(char expected) {
    boolean found = peek() == expected;
    at += found ? 1 : 0;
    return found;
  }

  private char peek() {
    if (at >= format.length()) {
      throw TextError.FORMAT_UNTERMINATED.error().withHint("For a single \"%\" use \"%%\".");
    }
    return format.charAt(at);
  }
}
