package io.tarn.syntax.postgres;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** The escapes of {@code E'…'} and {@code U&'…'}. A bad one throws IllegalArgumentException. */
final class StringEscapes {
  private final String text;
  private final StringBuilder value = new StringBuilder();

  /** Octal and hexadecimal escapes give bytes, several of which may make one character. */
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  private int offset;

  private StringEscapes(String text) {
    this.text = text;
  }

  static String backslashes(String text) {
    StringEscapes reader = new StringEscapes(text);
    return reader.read('\\', reader::backslash);
  }

  static String unicode(String text, char escape) {
    StringEscapes reader = new StringEscapes(text);
    return reader.read(escape, () -> reader.unicodeEscape(escape));
  }

  private String read(char escape, Runnable afterEscape) {
    while (offset < text.length()) {
      char c = text.charAt(offset++);
      if (c == escape) {
        afterEscape.run();
      } else {
        append(c);
      }
    }
    flush();
    if (value.indexOf("\0") >= 0) {
      throw new IllegalArgumentException("invalid byte sequence for encoding \"UTF8\": 0x00");
    } else if (!StandardCharsets.UTF_8.newEncoder().canEncode(value)) {
      throw new IllegalArgumentException("invalid Unicode surrogate pair");
    }
    return value.toString();
  }

  private void backslash() {
    if (digits(8, 3) > 0) {
      bytes.write((int) number(8, digits(8, 3)));
      return;
    }
    char c = text.charAt(offset++);
    if (c == 'x' && digits(16, 2) > 0) {
      bytes.write((int) number(16, digits(16, 2)));
    } else if (c == 'u' || c == 'U') {
      codePoint(c == 'u' ? 4 : 8);
    } else {
      int known = "bfnrt".indexOf(c);
      append(known < 0 ? c : "\b\f\n\r\t".charAt(known));
    }
  }

  private void unicodeEscape(char escape) {
    if (text.startsWith(String.valueOf(escape), offset)) {
      append(text.charAt(offset++));
    } else if (text.startsWith("+", offset)) {
      offset++;
      codePoint(6);
    } else {
      codePoint(4);
    }
  }

  private void codePoint(int length) {
    if (digits(16, length) < length) {
      throw new IllegalArgumentException("invalid Unicode escape");
    }
    long code = number(16, length);
    if (code == 0 || code > Character.MAX_CODE_POINT) {
      throw new IllegalArgumentException("invalid Unicode escape value");
    }
    append((int) code);
  }

  /** How many digits come next, up to a limit. */
  private int digits(int radix, int most) {
    int count = 0;
    while (count < most
        && offset + count < text.length()
        && HexFormat.isHexDigit(text.charAt(offset + count))
        && Character.digit(text.charAt(offset + count), radix) >= 0) {
      count++;
    }
    return count;
  }

  private long number(int radix, int length) {
    offset += length;
    return Long.parseLong(text, offset - length, offset, radix);
  }

  private void append(int codePoint) {
    flush();
    value.appendCodePoint(codePoint);
  }

  private void flush() {
    if (bytes.size() == 0) {
      return;
    }
    try {
      value.append(
          StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray())));
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException("invalid byte sequence for encoding \"UTF8\"", e);
    }
    bytes.reset();
  }
}
