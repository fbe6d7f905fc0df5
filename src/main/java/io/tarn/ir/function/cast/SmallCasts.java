package io.tarn.ir.function.cast;

import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.text.BytesText;
import io.tarn.ir.text.Modifiers;
import io.tarn.ir.type.Type;

/**
 * PostgreSQL's conversions of boolean and {@code "char"} that do not go through their text forms.
 */
public final class SmallCasts {
  public static final ScalarFunction TRUTH_WORD =
      ScalarFunction.of("truth_word", a -> a[0].toString()).duckDb("CAST({0} AS VARCHAR)");

  public static final ScalarFunction CODE_OF_BYTE =
      ScalarFunction.of("code_of_byte", a -> a[0].equals("") ? 0L : (long) codeOf((String) a[0]));

  public static final ScalarFunction BYTE_OF_CODE =
      ScalarFunction.of("byte_of_code", a -> byteOf((Long) a[0]));

  private SmallCasts() {}

  /** The byte of a value of {@code "char"} that is not empty. */
  public static byte codeOf(String text) {
    return text.length() == 1 ? (byte) text.charAt(0) : BytesText.escaped(text)[0];
  }

  private static String byteOf(long code) {
    if (!Type.Int.INT8.holds(code)) {
      throw ValueError.TYPE_RANGE.error("\"char\"");
    }
    return Modifiers.oneByte((byte) code);
  }
}
