package io.tarn.ir.function.text;

import com.google.common.primitives.Ints;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Characters as Oracle numbers them in a Unicode database: by their bytes in UTF-8, or in escapes
 * by UTF-16.
 */
public final class CharacterCodes {
  public static final ScalarFunction FIRST =
      ScalarFunction.of("first_utf8_code", a -> first((String) a[0]))
          .duckDb(Templates.when("ascii({0}) BETWEEN 1 AND 127", "CAST(ascii({0}) AS BIGINT)"));

  public static final ScalarFunction CHARACTER =
      ScalarFunction.of("of_utf8_code", a -> character((Long) a[0]))
          .duckDb(Templates.when("{0} BETWEEN 1 AND 127", "chr(CAST({0} AS INTEGER))"));

  /** Writes the backslash, and whatever is not ASCII, as {@code \00E9}. */
  public static final ScalarFunction ESCAPE =
      ScalarFunction.of(
          "escape_units",
          a ->
              ((String) a[0])
                  .chars()
                  .mapToObj(
                      c -> c < 128 && c != '\\' ? Character.toString(c) : "\\%04X".formatted(c))
                  .collect(Collectors.joining()));

  public static final ScalarFunction UNESCAPE =
      ScalarFunction.of("unescape_units", a -> unescaped((String) a[0]));

  private static final Pattern ESCAPED = Pattern.compile("\\\\(\\\\|\\p{XDigit}{4})?");

  private CharacterCodes() {}

  private static @Nullable Long first(String text) {
    return text.isEmpty()
        ? null
        : new BigInteger(
                1, Character.toString(text.codePointAt(0)).getBytes(StandardCharsets.UTF_8))
            .longValue();
  }

  /** A lone byte beyond ASCII is no character in UTF-8, and is taken as Latin-1's. */
  private static String character(long code) {
    if (code < 0 || code > 0xFFFF_FFFFL) {
      throw OracleError.NUMERIC_OVERFLOW.error();
    } else if (code < 256) {
      return Character.toString((int) code);
    }
    byte[] bytes = Ints.toByteArray((int) code);
    int start = Integer.numberOfLeadingZeros((int) code) / Byte.SIZE;
    return new String(bytes, start, bytes.length - start, StandardCharsets.UTF_8);
  }

  private static String unescaped(String text) {
    return ESCAPED
        .matcher(text)
        .replaceAll(escape -> {
          if (escape.group(1) == null) {
            throw OracleError.ILLEGAL_ARGUMENT.error();
          }
          return Matcher.quoteReplacement(
              escape.group(1).length() == 1
                  ? "\\"
                  : String.valueOf((char) HexFormat.fromHexDigits(escape.group(1))));
        });
  }
}
