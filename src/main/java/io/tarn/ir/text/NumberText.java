package io.tarn.ir.text;

import com.google.common.base.CharMatcher;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's input and output of numbers. */
public final class NumberText {
  /** The limits of numeric: digits before the point, and after it. */
  public static final int MOST_WHOLE_DIGITS = 131_072;

  public static final int MOST_SCALE = 16_383;

  /** What C's isspace takes. */
  static final CharMatcher SPACE = CharMatcher.anyOf(" \t\n\r\f\u000b");

  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(?:[0-9]++\\.?[0-9]*+|\\.[0-9]++)(?:[eE][+-]?[0-9]++)?");
  private static final int DOUBLE_PLAIN_DIGITS = 15;
  private static final int REAL_PLAIN_DIGITS = 6;
  private static final int SMALLEST_PLAIN_EXPONENT = -4;
  private static final long OIDS = 1L << Integer.SIZE;

  private NumberText() {}

  static long integer(String text, Type.Int type) {
    long value = whole(text, type);
    if (!type.holds(value)) {
      throw ValueError.INPUT_RANGE.error(TypeIdentity.name(type), text);
    }
    return value;
  }

  /** A negative number stands for the oid that has the same bits. */
  public static long oid(String text) {
    long value = whole(text, Type.ObjectId.OID);
    if (value < Integer.MIN_VALUE || value >= OIDS) {
      throw ValueError.INPUT_RANGE.error("oid", text);
    }
    return Math.floorMod(value, OIDS);
  }

  public static BigDecimal numeric(String text) {
    String number = SPACE.trimFrom(text);
    if (!DECIMAL.matcher(number).matches()) {
      throw special(number) == null ? ValueError.INPUT_SYNTAX.error("numeric", text) : notFinite();
    }
    BigDecimal value;
    try {
      value = number.length() > MOST_WHOLE_DIGITS + MOST_SCALE + 2 ? null : new BigDecimal(number);
    } catch (NumberFormatException _) {
      value = null;
    }
    if (value == null || value.scale() > MOST_SCALE) {
      throw ValueError.NUMERIC_FORMAT_OVERFLOW.error();
    }
    return checked(value);
  }

  /** A number within numeric's limit, with a scale that is not negative. */
  public static BigDecimal checked(BigDecimal value) {
    if (value.signum() != 0 && (long) value.precision() - value.scale() > MOST_WHOLE_DIGITS) {
      throw ValueError.NUMERIC_FORMAT_OVERFLOW.error();
    }
    return value.scale() < 0 ? value.setScale(0) : value;
  }

  public static SqlException notFinite() {
    return GeneralError.UNSUPPORTED.error("NaN and infinity in the type numeric");
  }

  /** Gives a Float or a Double. */
  static Object floating(String text, Type type) {
    String number = SPACE.trimFrom(text);
    boolean isReal = type == Type.Simple.REAL;
    Double special = DECIMAL.matcher(number).matches() ? null : special(number);
    if (special != null) {
      return isReal ? (Object) special.floatValue() : (Object) special;
    }
    if (!DECIMAL.matcher(number).matches()) {
      throw ValueError.INPUT_SYNTAX.error(TypeIdentity.name(type), text);
    }
    double value = isReal ? Float.parseFloat(number) : Double.parseDouble(number);
    if (Double.isInfinite(value) || (value == 0 && !isZero(number))) {
      throw ValueError.FLOAT_INPUT_RANGE.error(TypeIdentity.name(type), text);
    }
    return isReal ? (Object) (float) value : (Object) value;
  }

  /** The shortest digits that read back as the same Float or Double. */
  public static String floating(Number number) {
    double value = number.doubleValue();
    if (!Double.isFinite(value)) {
      return number.toString();
    }
    if (value == 0) {
      return 1 / value < 0 ? "-0" : "0";
    }
    BigDecimal digits = shortest(number);
    int exponent = digits.precision() - digits.scale() - 1;
    int plainDigits = number instanceof Float ? REAL_PLAIN_DIGITS : DOUBLE_PLAIN_DIGITS;
    if (exponent >= SMALLEST_PLAIN_EXPONENT && exponent < plainDigits) {
      return digits.toPlainString();
    }
    return digits.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }

  /**
   * PostgreSQL never takes digits that lie just halfway to the next value, as Java may for a large
   * number; and Java gives two digits where one would do.
   */
  private static BigDecimal shortest(Number number) {
    BigDecimal digits = new BigDecimal(number.toString()).stripTrailingZeros();
    double size = Math.abs(number.doubleValue());
    boolean isReal = number instanceof Float;
    if (size < (isReal ? 0x1p24 : 0x1p53)
        && size > (isReal ? Float.MIN_NORMAL : Double.MIN_NORMAL)) {
      return digits;
    }
    BigDecimal exact = new BigDecimal(size);
    BigDecimal below =
        new BigDecimal(size - (isReal ? Math.nextDown((float) size) : Math.nextDown(size)));
    BigDecimal above = new BigDecimal(isReal ? Math.ulp((float) size) : Math.ulp(size));
    for (int precision = Math.max(1, digits.precision() - 1); ; precision++) {
      BigDecimal near = exact.round(new MathContext(precision, RoundingMode.HALF_EVEN));
      BigDecimal error = near.subtract(exact).multiply(BigDecimal.TWO);
      if (error.abs().compareTo(error.signum() < 0 ? below : above) < 0) {
        return (digits.signum() < 0 ? near.negate() : near).stripTrailingZeros();
      }
    }
  }

  private static long whole(String text, Type type) {
    String number = SPACE.trimFrom(text);
    int start = number.startsWith("-") || number.startsWith("+") ? 1 : 0;
    boolean digits = number.length() > start;
    for (int i = start; i < number.length(); i++) {
      digits &= number.charAt(i) >= '0' && number.charAt(i) <= '9';
    }
    if (!digits) {
      throw ValueError.INPUT_SYNTAX.error(TypeIdentity.name(type), text);
    }
    try {
      return Long.parseLong(number);
    } catch (NumberFormatException _) {
      throw ValueError.INPUT_RANGE.error(TypeIdentity.name(type), text);
    }
  }

  private static boolean isZero(String number) {
    return number.chars().takeWhile(c -> c != 'e' && c != 'E').noneMatch(c -> c >= '1' && c <= '9');
  }

  private static @Nullable Double special(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "nan", "+nan", "-nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }
}
