package io.tarn.lake.copy;

import com.google.common.base.Utf8;
import io.tarn.ir.error.CopyError;
import io.tarn.ir.lake.CopyFormat;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts a line of COPY's text or CSV into fields. */
final class CopyFields {
  private static final String ESCAPED = "bfnrtv";
  private static final String CONTROLS = "\b\f\n\r\t\013";

  /** What Java puts in the place of bytes that are not UTF-8. */
  private static final int REPLACEMENT = 0xFFFD;

  private final CopyFormat format;
  private final int delimiter;
  private final int quote;
  private final int escape;

  /** What shows that a field does not stand for itself. */
  private final int marker;

  private final byte[] nullText;
  private byte[] line = new byte[0];
  private int at;
  private int end;
  private byte[] decoded = new byte[0];

  CopyFields(CopyFormat format) {
    this.format = format;
    this.delimiter = CopyLines.code(format.delimiter());
    this.quote = CopyLines.code(format.quote());
    this.escape = CopyLines.code(format.escape());
    this.marker = format.kind() == CopyFormat.Kind.CSV ? quote : escape;
    this.nullText = format.nullText().getBytes(StandardCharsets.UTF_8);
  }

  void begin(CopyLines lines) {
    line = lines.bytes();
    at = lines.start();
    end = lines.end();
  }

  boolean hasNext() {
    return at <= end;
  }

  /** The place of the next delimiter, quote or escape, or else the line's end. */
  private int plainEnd() {
    int to = at;
    while (to < end && line[to] != delimiter && line[to] != marker) {
      to++;
    }
    return to;
  }

  /** Takes the next field if a reader can, and otherwise gives null. */
  @Nullable Object plain(PlainValues.Reader reader) {
    int to = plainEnd();
    boolean isPlain =
        (to == end || line[to] == delimiter)
            && !Arrays.equals(line, at, to, nullText, 0, nullText.length);
    Object value = isPlain ? reader.read(line, at, to) : null;
    at = value == null ? at : to + 1;
    return value;
  }

  /** Takes the place of the field's column. */
  @Nullable String next(int place) {
    int from = at;
    int to = plainEnd();
    at = to;
    int length = to < end && line[to] == marker ? decode(from) : -1;
    to = at++;
    if (Arrays.equals(line, from, to, nullText, 0, nullText.length)) {
      return format.forced().neverNull().contains(place) ? format.nullText() : null;
    }
    String text = length < 0 ? text(line, from, to) : text(decoded, 0, length);
    return length >= 0
            && text.equals(format.nullText())
            && format.forced().nullIfQuoted().contains(place)
        ? null
        : text;
  }

  private static String text(byte[] bytes, int from, int to) {
    String text = new String(bytes, from, to - from, StandardCharsets.UTF_8);
    if (text.indexOf(0) >= 0
        || (text.indexOf(REPLACEMENT) >= 0 && !Utf8.isWellFormed(bytes, from, to - from))) {
      throw CopyError.BAD_COPY_BYTES.error();
    }
    return text;
  }

  /** Reads a field that has quotes or escapes, and returns the length of what it stands for. */
  private int decode(int from) {
    if (decoded.length < end - from) {
      decoded = new byte[2 * (end - from)];
    }
    at = from;
    return format.kind() == CopyFormat.Kind.CSV ? unquote() : unescape();
  }

  private int unquote() {
    int length = 0;
    boolean quoted = false;
    while (at < end && (quoted || line[at] != delimiter)) {
      byte found = line[at++];
      if (quoted && found == escape && at < end && (line[at] == escape || line[at] == quote)) {
        decoded[length++] = line[at++];
      } else if (found == quote) {
        quoted = !quoted;
      } else {
        decoded[length++] = found;
      }
    }
    if (quoted) {
      throw CopyError.BAD_COPY_FORMAT.error("unterminated CSV quoted field");
    }
    return length;
  }

  private int unescape() {
    int length = 0;
    while (at < end && line[at] != delimiter) {
      byte found = line[at++];
      if (found != escape) {
        decoded[length++] = found;
      } else if (at < end) {
        decoded[length++] = (byte) escaped();
      }
    }
    return length;
  }

  private int escaped() {
    if (isDigit(at, 8)) {
      return number(8, 3);
    }
    byte found = line[at++];
    if (found == 'x' && isDigit(at, 16)) {
      return number(16, 2);
    } else if (found == '.' && escape == '\\') {
      throw CopyError.BAD_COPY_FORMAT.error("end-of-copy marker corrupt");
    }
    return ESCAPED.indexOf(found) < 0 ? found : CONTROLS.charAt(ESCAPED.indexOf(found));
  }

  private boolean isDigit(int place, int radix) {
    return place < end && line[place] > 0 && Character.digit(line[place], radix) >= 0;
  }

  private int number(int radix, int mostDigits) {
    int value = 0;
    for (int digits = 0; digits < mostDigits && isDigit(at, radix); digits++) {
      value = value * radix + Character.digit(line[at++], radix);
    }
    return value;
  }
}
