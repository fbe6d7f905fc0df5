package io.tarn.ir.function.format;

import io.tarn.ir.error.TextError;
import io.tarn.ir.function.ScalarFunction;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers of bytes with a unit, as pg_size_pretty writes them and pg_size_bytes reads them. */
public final class ByteSizes {
  private static final List<String> UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");
  private static final BigDecimal STEP = BigDecimal.valueOf(1024);
  private static final Pattern SIZE =
      Pattern.compile("\\s*([+-]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d{1,4})?)\\s*(\\S*)\\s*");

  /** Takes a NUMBER. It moves on to the next unit at ten of them. */
  public static final ScalarFunction WRITE =
      ScalarFunction.of("size_pretty", a -> write((BigDecimal) a[0]));

  /** Gives a NUMBER. */
  public static final ScalarFunction READ =
      ScalarFunction.of("size_bytes", a -> read((String) a[0]));

  private ByteSizes() {}

  private static String write(BigDecimal bytes) {
    BigDecimal size = bytes;
    int unit = 0;
    while (unit < UNITS.size() - 1 && size.abs().compareTo(STEP.movePointRight(1)) >= 0) {
      size = bytes.divide(STEP.pow(++unit), 0, RoundingMode.HALF_UP);
    }
    return size.toPlainString() + " " + UNITS.get(unit);
  }

  private static BigDecimal read(String text) {
    Matcher size = SIZE.matcher(text);
    for (int unit = 0; size.matches() && unit < UNITS.size(); unit++) {
      if (size.group(2).isEmpty() || size.group(2).equalsIgnoreCase(UNITS.get(unit))) {
        return new BigDecimal(size.group(1))
            .multiply(STEP.pow(unit))
            .setScale(0, RoundingMode.HALF_UP);
      }
    }
    throw TextError.BYTE_SIZE.error(text);
  }
}
