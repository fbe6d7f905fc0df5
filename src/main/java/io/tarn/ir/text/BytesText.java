package io.tarn.ir.text;

import io.tarn.ir.error.ValueError;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;

/** PostgreSQL's input of bytea and uuid. */
public final class BytesText {
  private static final Pattern UUID_DIGITS =
      Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");
  private static final String OCTAL_ESCAPE = "[0-3][0-7][0-7]";

  private BytesText() {}

  static byte[] bytes(String text) {
    return text.startsWith("\\x") ? hex(text.substring(2)) : escaped(text);
  }

  /** Pairs of digits, with any white space between the pairs. */
  public static byte[] hex(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length() / 2);
    int at = 0;
    while (at < text.length()) {
      if (NumberText.SPACE.matches(text.charAt(at))) {
        at++;
      } else {
        bytes.write(digit(text, at) << 4 | digit(text, at + 1));
        at += 2;
      }
    }
    return bytes.toByteArray();
  }

  /** Text in which a backslash is doubled, or begins three octal digits. */
  public static byte[] escaped(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
    int at = 0;
    for (int slash = text.indexOf('\\'); slash >= 0; slash = text.indexOf('\\', at)) {
      bytes.writeBytes(text.substring(at, slash).getBytes(StandardCharsets.UTF_8));
      if (text.startsWith("\\", slash + 1)) {
        bytes.write('\\');
        at = slash + 2;
      } else {
        at = slash + 4;
        if (at > text.length() || !text.substring(slash + 1, at).matches(OCTAL_ESCAPE)) {
          throw ValueError.BYTES_SYNTAX.error();
        }
        bytes.write(Integer.parseInt(text, slash + 1, at, 8));
      }
    }
    bytes.writeBytes(text.substring(at).getBytes(StandardCharsets.UTF_8));
    return bytes.toByteArray();
  }

  static UUID uuid(String text) {
    String inner =
        text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
    if (!UUID_DIGITS.matcher(inner).matches()) {
      throw ValueError.INPUT_SYNTAX.error("uuid", text);
    }
    String digits = inner.replace("-", "");
    return new UUID(
        HexFormat.fromHexDigitsToLong(digits, 0, 16),
        HexFormat.fromHexDigitsToLong(digits, 16, 32));
  }

  private static int digit(String text, int at) {
    if (at == text.length()) {
      throw ValueError.HEX_LENGTH.error();
    }
    if (!HexFormat.isHexDigit(text.charAt(at))) {
      throw ValueError.HEX_DIGIT.error(Character.toString(text.codePointAt(at)));
    }
    return HexFormat.fromHexDigit(text.charAt(at));
  }
}
