package io.tarn.ir.function.model;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.tarn.ir.function.numeric.Centesimals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as text with no format model. */
final class PlainNumbers {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,9})?");
  private static final int LONG_DIGITS = 18;

  private PlainNumbers() {}

  /**
   * No zero comes before the point. What is longer than the width is rounded, or gets an exponent.
   */
  static String write(BigDecimal number, int width, char decimal) {
    if (number.scale() == 0 && number.precision() <= LONG_DIGITS) {
      return Long.toString(number.longValue());
    }
    String text = fixed(number);
    if (text.length() > width) {
      int whole = number.precision() - number.scale();
      int room = width - (number.signum() < 0 ? 1 : 0);
      text =
          whole <= room && whole > -6
              ? fixed(
                  number.setScale(Math.max(0, room - Math.max(whole, 0) - 1), RoundingMode.HALF_UP))
              : scientific(
                  number,
                  Math.min(room - "0.E+00".length() - (Math.abs(whole - 1) > 99 ? 1 : 0), width));
    }
    return text.replace('.', decimal);
  }

  private static String fixed(BigDecimal number) {
    String text = number.stripTrailingZeros().toPlainString();
    return text.startsWith("0.")
        ? text.substring(1)
        : text.startsWith("-0.") ? "-" + text.substring(2) : text;
  }

  static String scientific(BigDecimal number, int scale) {
    BigDecimal rounded = number.round(new MathContext(scale + 1));
    int exponent = exponentOf(rounded);
    return rounded.scaleByPowerOfTen(-exponent).setScale(scale).toPlainString()
        + exponent(exponent, 2);
  }

  static int exponentOf(BigDecimal number) {
    return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
  }

  static String exponent(int exponent, int digits) {
    return (exponent < 0 ? "E-" : "E+")
        + Strings.padStart(Integer.toString(Math.abs(exponent)), digits, '0');
  }

  /** A BINARY_FLOAT or a BINARY_DOUBLE always has an exponent. */
  static String write(Number floating, char decimal) {
    double value = floating.doubleValue();
    if (!Double.isFinite(value) || value == 0) {
      return value == 0 ? "0" : Double.isNaN(value) ? "Nan" : value > 0 ? "Inf" : "-Inf";
    }
    BigDecimal digits =
        new BigDecimal(value, new MathContext(floating instanceof Float ? 9 : 17))
            .stripTrailingZeros();
    int exponent = exponentOf(digits);
    BigDecimal mantissa = digits.scaleByPowerOfTen(-exponent);
    return mantissa.setScale(Math.max(1, mantissa.scale())).toPlainString().replace('.', decimal)
        + exponent(exponent, 3);
  }

  /** Null for text that is no number. */
  static @Nullable BigDecimal read(String text, char decimal) {
    if (decimal != '.' && text.indexOf('.') >= 0) {
      return null;
    }
    String plain = CharMatcher.is(' ').trimFrom(text).replace(decimal, '.');
    return NUMBER.matcher(plain).matches() ? Centesimals.rounded(new BigDecimal(plain)) : null;
  }
}
