package io.tarn.ir.function.numeric;

import io.tarn.ir.error.DataError;
import io.tarn.ir.error.OracleError;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The transcendental functions of Oracle's NUMBER, to all its digits. */
public final class CentesimalMaths {
  private static final MathContext WORKING = new MathContext(60);

  /** PostgreSQL's functions answer with at least the scale of their arguments. */
  private static final int WIDE_SCALE = 180;

  private static final int LOGARITHM_SCALE = 50;
  private static final int MOST_PLAIN_EXPONENT = 999;
  private static final BigDecimal PI =
      new BigDecimal("3.14159265358979323846264338327950288419716939937510582097494459");
  private static final BigDecimal HALF_PI = PI.divide(BigDecimal.TWO);
  private static final BigDecimal SMALL = new BigDecimal("0.1");

  private CentesimalMaths() {}

  /** The functions of one argument, by their names. */
  public static Map<String, UnaryOperator<BigDecimal>> unary() {
    Map<String, UnaryOperator<BigDecimal>> all = new HashMap<>();
    all.put("sqrt", x -> within(x, x.signum() >= 0).sqrt(WORKING));
    all.put("exp", CentesimalMaths::exponential);
    all.put(
        "ln", x -> NumericPowers.logarithm(widened(within(x, x.signum() > 0), LOGARITHM_SCALE)));
    all.put("sin", CentesimalMaths::sine);
    all.put("cos", CentesimalMaths::cosine);
    all.put("tan", x -> sine(x).divide(cosine(x), WORKING));
    all.put("atan", CentesimalMaths::arcTangent);
    all.put("asin", CentesimalMaths::arcSine);
    all.put("acos", x -> HALF_PI.subtract(arcSine(x)));
    all.put("sinh", x -> exponential(x).subtract(exponential(x.negate())).divide(BigDecimal.TWO));
    all.put("cosh", x -> exponential(x).add(exponential(x.negate())).divide(BigDecimal.TWO));
    all.put("tanh", CentesimalMaths::hyperbolicTangent);
    return all;
  }

  public static BigDecimal logarithm(BigDecimal base, BigDecimal number) {
    return NumericPowers.logarithm(
        within(base, base.signum() > 0 && base.compareTo(BigDecimal.ONE) != 0),
        widened(within(number, number.signum() > 0), LOGARITHM_SCALE));
  }

  public static BigDecimal power(BigDecimal base, BigDecimal exponent) {
    boolean whole = exponent.stripTrailingZeros().scale() <= 0;
    if (base.signum() == 0 && exponent.signum() < 0) {
      throw DataError.DIVIDE_BY_ZERO.error();
    }
    if (whole && Math.abs(exponent.doubleValue()) <= MOST_PLAIN_EXPONENT) {
      return base.pow(exponent.intValue(), WORKING);
    }
    double digits = exponent.doubleValue() * Math.log10(Math.abs(base.doubleValue()));
    int scale = (int) Math.clamp(LOGARITHM_SCALE - digits, 0, WIDE_SCALE);
    return NumericPowers.power(widened(within(base, whole || base.signum() >= 0), scale), exponent);
  }

  /** The angle of the point (x, y). */
  public static BigDecimal angle(BigDecimal y, BigDecimal x) {
    if (x.signum() == 0) {
      return HALF_PI.multiply(BigDecimal.valueOf(within(y, y.signum() != 0).signum()));
    }
    BigDecimal angle = arcTangent(y.divide(x, WORKING));
    return x.signum() > 0 ? angle : y.signum() < 0 ? angle.subtract(PI) : angle.add(PI);
  }

  /** What is left after the nearest multiple; a tie goes to the even one. */
  public static BigDecimal remainder(BigDecimal dividend, BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw DataError.DIVIDE_BY_ZERO.error();
    }
    return dividend.subtract(dividend.divide(divisor, 0, RoundingMode.HALF_EVEN).multiply(divisor));
  }

  /** As {@link NumericMaths#spread}. */
  public static @Nullable BigDecimal spread(
      long count, BigDecimal sum, BigDecimal squares, boolean ofSample, boolean root) {
    BigDecimal spread =
        NumericMaths.spread(count, sum, widened(squares, 2 * LOGARITHM_SCALE), ofSample, root);
    return spread == null ? null : Centesimals.rounded(spread);
  }

  private static BigDecimal widened(BigDecimal number, int scale) {
    return number.setScale(Math.max(scale, number.scale()));
  }

  private static BigDecimal within(BigDecimal number, boolean inDomain) {
    if (!inDomain) {
      throw OracleError.ARGUMENT_OUT_OF_RANGE.error(number.stripTrailingZeros().toPlainString());
    }
    return number;
  }

  private static BigDecimal exponential(BigDecimal x) {
    int scale = (int) Math.clamp(LOGARITHM_SCALE - x.doubleValue() / 2, 0, WIDE_SCALE);
    return NumericPowers.exponential(widened(x, scale));
  }

  private static BigDecimal hyperbolicTangent(BigDecimal x) {
    BigDecimal shrunk = exponential(x.abs().multiply(BigDecimal.TWO).negate());
    return BigDecimal.ONE
        .subtract(shrunk)
        .divide(BigDecimal.ONE.add(shrunk), WORKING)
        .multiply(BigDecimal.valueOf(x.signum()));
  }

  private static BigDecimal sine(BigDecimal x) {
    BigDecimal angle = x.remainder(PI.add(PI));
    return series(angle, angle, 2);
  }

  private static BigDecimal cosine(BigDecimal x) {
    return series(x.remainder(PI.add(PI)), BigDecimal.ONE, 1);
  }

  /** Taylor's series of the sine or the cosine, from its first term. */
  private static BigDecimal series(BigDecimal angle, BigDecimal first, long nextFactor) {
    BigDecimal square = angle.multiply(angle, WORKING).negate();
    BigDecimal sum = first;
    BigDecimal term = first;
    for (long n = nextFactor; isSeen(term); n += 2) {
      term = term.multiply(square).divide(BigDecimal.valueOf(n * (n + 1)), WORKING);
      sum = sum.add(term, WORKING);
    }
    return sum;
  }

  private static BigDecimal arcSine(BigDecimal x) {
    BigDecimal rest = BigDecimal.ONE.subtract(x.multiply(x));
    return angle(within(x, rest.signum() >= 0), rest.sqrt(WORKING));
  }

  /** Halves the angle until Gregory's series is quick. */
  private static BigDecimal arcTangent(BigDecimal x) {
    if (x.abs().compareTo(SMALL) > 0) {
      BigDecimal slant = x.multiply(x).add(BigDecimal.ONE).sqrt(WORKING);
      return arcTangent(x.divide(slant.add(BigDecimal.ONE), WORKING)).multiply(BigDecimal.TWO);
    }
    BigDecimal square = x.multiply(x, WORKING).negate();
    BigDecimal sum = x;
    BigDecimal power = x;
    for (int n = 3; isSeen(power); n += 2) {
      power = power.multiply(square, WORKING);
      sum = sum.add(power.divide(BigDecimal.valueOf(n), WORKING), WORKING);
    }
    return sum;
  }

  private static boolean isSeen(BigDecimal term) {
    return term.signum() != 0 && term.scale() - term.precision() <= WORKING.getPrecision();
  }
}
