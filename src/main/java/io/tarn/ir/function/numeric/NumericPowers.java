package io.tarn.ir.function.numeric;

import io.tarn.ir.error.DataError;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.text.NumberText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Powers and logarithms of numerics, correct to the scales that PostgreSQL chooses. */
public final class NumericPowers {
  private static final int GUARD_DIGITS = 12;

  /** Beyond this, e's powers leave the type's range, or vanish at its scale. */
  private static final int GREATEST_EXPONENT = 6000;

  private static final double LOG10_E = 0.434294481903252;
  private static final BigDecimal NEAR_ONE = new BigDecimal("0.1");
  private static final String COMPLEX =
      "a negative number raised to a non-integer power yields a complex result";
  private static final String UNDEFINED = "zero raised to a negative power is undefined";

  private NumericPowers() {}

  public static BigDecimal exponential(BigDecimal exponent) {
    double digits = Math.clamp(exponent.doubleValue() * LOG10_E, -2000, 2000);
    return exponential(
        exponent,
        NumericMaths.chosenScale(NumericMaths.LEAST_DIGITS - (int) digits, exponent, exponent));
  }

  public static BigDecimal logarithm(BigDecimal number) {
    int scale =
        NumericMaths.chosenScale(
            NumericMaths.LEAST_DIGITS - logarithmWeight(number), number, number);
    return logarithm(number, scale + GUARD_DIGITS).setScale(scale, RoundingMode.HALF_UP);
  }

  public static BigDecimal logarithm(BigDecimal base, BigDecimal number) {
    int baseWeight = logarithmWeight(base);
    int weight = logarithmWeight(number) - baseWeight;
    int scale = NumericMaths.chosenScale(NumericMaths.LEAST_DIGITS - weight, base, number);
    int working = scale + Math.abs(weight) + Math.abs(baseWeight) + GUARD_DIGITS;
    BigDecimal divisor = logarithm(base, working);
    if (divisor.signum() == 0) {
      throw DataError.DIVIDE_BY_ZERO.error();
    }
    return logarithm(number, working).divide(divisor, scale, RoundingMode.HALF_UP);
  }

  public static BigDecimal power(BigDecimal base, BigDecimal exponent) {
    boolean whole = exponent.signum() == 0 || exponent.stripTrailingZeros().scale() <= 0;
    checkPower(base.signum(), exponent.signum(), whole);
    if (whole && exponent.toBigInteger().bitLength() < Integer.SIZE) {
      return wholePower(
          base,
          exponent.intValue(),
          NumericMaths.chosenScale(NumericMaths.LEAST_DIGITS, base, base));
    }
    if (base.signum() == 0) {
      return BigDecimal.ZERO.setScale(NumericMaths.LEAST_DIGITS);
    }
    int logarithmWeight = logarithmWeight(base.abs());
    BigDecimal rough = logarithm(base.abs(), GUARD_DIGITS).multiply(exponent);
    if (Math.abs(rough.doubleValue()) > GREATEST_EXPONENT + 20) {
      return exponential(rough, NumericMaths.MOST_CHOSEN_SCALE);
    }
    int digits = (int) (rough.doubleValue() * LOG10_E);
    int scale = NumericMaths.chosenScale(NumericMaths.LEAST_DIGITS - digits, base, exponent);
    int working = Math.max(0, scale + digits) + GUARD_DIGITS + Math.abs(logarithmWeight);
    BigDecimal size = exponential(logarithm(base.abs(), working).multiply(exponent), scale);
    return base.signum() < 0 && exponent.toBigInteger().testBit(0) ? size.negate() : size;
  }

  /** Raises the errors of a power that is not a real number. */
  static void checkPower(double base, double exponent, boolean isWhole) {
    if ((base == 0 && exponent < 0) || (base < 0 && !isWhole)) {
      throw ValueError.POWER_DOMAIN.error(base == 0 ? UNDEFINED : COMPLEX);
    }
  }

  static void checkLogarithm(double number) {
    if (number <= 0) {
      throw ValueError.LOGARITHM_DOMAIN.error(number == 0 ? "zero" : "a negative number");
    }
  }

  private static BigDecimal wholePower(BigDecimal base, int exponent, int scale) {
    if (base.signum() == 0 || exponent == 0) {
      return (exponent == 0 ? BigDecimal.ONE : BigDecimal.ZERO).setScale(scale);
    }
    double digits = exponent * roughLogarithm(base.abs()) * LOG10_E;
    if (digits > NumberText.MOST_WHOLE_DIGITS) {
      throw ValueError.NUMERIC_FORMAT_OVERFLOW.error();
    }
    if (digits + 1 < -scale) {
      return BigDecimal.ZERO.setScale(scale);
    }
    MathContext context = new MathContext(Math.max(0, scale + (int) digits) + 2 * GUARD_DIGITS);
    // BigDecimal takes exponents of nine digits at most.
    BigDecimal quarter = base.pow(exponent / 4, context);
    BigDecimal power = quarter.pow(4, context).multiply(base.pow(exponent % 4, context), context);
    return NumberText.checked(power.setScale(scale, RoundingMode.HALF_UP));
  }

  /** Halves the exponent until Taylor's series is quick, and squares the sum as often. */
  private static BigDecimal exponential(BigDecimal exponent, int scale) {
    double size = Math.abs(exponent.doubleValue());
    if (size >= GREATEST_EXPONENT) {
      if (exponent.signum() > 0) {
        throw ValueError.NUMERIC_FORMAT_OVERFLOW.error();
      }
      return BigDecimal.ZERO.setScale(scale);
    }
    int halvings = Math.max(0, Math.getExponent(size) + 8);
    MathContext context =
        new MathContext(
            Math.max(0, scale + (int) (exponent.doubleValue() * LOG10_E)) + 2 * GUARD_DIGITS);
    BigDecimal small = exponent.divide(BigDecimal.TWO.pow(halvings), context);
    BigDecimal sum = BigDecimal.ONE;
    BigDecimal term = BigDecimal.ONE;
    for (int n = 1; isSeen(term, context); n++) {
      term = term.multiply(small, context).divide(BigDecimal.valueOf(n), context);
      sum = sum.add(term, context);
    }
    for (int i = 0; i < halvings; i++) {
      sum = sum.multiply(sum, context);
    }
    return sum.setScale(scale, RoundingMode.HALF_UP);
  }

  /**
   * Takes roots until the number is near one, where the series of the inverse hyperbolic tangent is
   * quick.
   */
  private static BigDecimal logarithm(BigDecimal number, int digits) {
    checkLogarithm(number.signum());
    MathContext context = new MathContext(digits + 2 * GUARD_DIGITS);
    BigDecimal near = number;
    int roots = 0;
    for (; !isNearOne(near); roots++) {
      near = near.round(context).sqrt(context);
    }
    BigDecimal ratio = near.subtract(BigDecimal.ONE).divide(near.add(BigDecimal.ONE), context);
    BigDecimal square = ratio.multiply(ratio, context);
    BigDecimal sum = BigDecimal.ONE;
    BigDecimal power = BigDecimal.ONE;
    for (int n = 3; isSeen(power, context); n += 2) {
      power = power.multiply(square, context);
      sum = sum.add(power.divide(BigDecimal.valueOf(n), context), context);
    }
    return sum.multiply(ratio).multiply(BigDecimal.TWO.pow(roots + 1), context);
  }

  /** Whether a term still changes a sum that is about one. */
  private static boolean isSeen(BigDecimal term, MathContext context) {
    return term.signum() != 0 && term.scale() - term.precision() <= context.getPrecision();
  }

  private static boolean isNearOne(BigDecimal number) {
    return number.subtract(BigDecimal.ONE).abs().compareTo(NEAR_ONE) <= 0;
  }

  /** PostgreSQL's estimate of the power of ten of a logarithm's first digit. */
  private static int logarithmWeight(BigDecimal number) {
    checkLogarithm(number.signum());
    if (isNearOne(number)) {
      BigDecimal distance = number.subtract(BigDecimal.ONE);
      return distance.signum() == 0 ? 0 : distance.precision() - distance.scale() - 1;
    }
    return (int) Math.log10(Math.abs(roughLogarithm(number)));
  }

  private static double roughLogarithm(BigDecimal number) {
    int weight = NumericMaths.weight(number) * NumericMaths.GROUP;
    return Math.log(number.scaleByPowerOfTen(-weight).doubleValue()) + weight * Math.log(10);
  }
}
