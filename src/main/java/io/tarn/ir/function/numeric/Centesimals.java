package io.tarn.ir.function.numeric;

import io.tarn.ir.error.DataError;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Oracle's arithmetic on NUMBER. A value has twenty digits to the base 100, so 39 or 40 decimal
 * ones, and is less than 1e126. Its scale means nothing.
 */
public final class Centesimals {
  public static final ScalarFunction ADD =
      ScalarFunction.of("number_add", a -> rounded(((BigDecimal) a[0]).add((BigDecimal) a[1])));
  public static final ScalarFunction SUBTRACT =
      ScalarFunction.of(
          "number_subtract", a -> rounded(((BigDecimal) a[0]).subtract((BigDecimal) a[1])));
  public static final ScalarFunction MULTIPLY =
      ScalarFunction.of(
          "number_multiply", a -> rounded(((BigDecimal) a[0]).multiply((BigDecimal) a[1])));

  /** Takes exact numbers of any types. */
  public static final ScalarFunction DIVIDE =
      Numerics.operator("number_divide", Centesimals::divide).duckDb(Centesimals::wholeQuotientSql);

  /** {@link Numerics#FIT} of a quotient. */
  public static final ScalarFunction FIT_QUOTIENT =
      Numerics.fittedQuotient("fit_number_quotient", Centesimals::divide);

  /** The same, by the {@link RoundingMode} that is its third argument. */
  public static final ScalarFunction CUT_QUOTIENT =
      Numerics.fittedQuotient("cut_number_quotient", Centesimals::divide);

  /** Rounds an exact sum to the digits of a NUMBER. */
  public static final ScalarFunction NEAREST =
      ScalarFunction.of("nearest_number", a -> rounded((BigDecimal) a[0]))
          .duckDb(Templates.when("strlen({0}) < 40", "{0}"));

  /** Gives an INT32. */
  public static final ScalarFunction SIGN =
      ScalarFunction.of("number_sign", a -> (long) ((BigDecimal) a[0]).signum());

  /** As {@link Numerics#FIT}, with the errors that PL/SQL has for a variable. */
  public static final ScalarFunction ASSIGN =
      ScalarFunction.specialised("assign_number", call -> assigning(call.type()));

  /** A float, with the digits that tell it from its neighbours. */
  public static final ScalarFunction OF_FLOAT =
      ScalarFunction.of("float_to_number", a -> ofFloat((Number) a[0]));

  /**
   * Cuts the fraction off, as functions do with a count or a position, and keeps within an INT32.
   */
  public static final ScalarFunction COUNT =
      ScalarFunction.of("number_to_count", a -> count(Numbers.exact(a[0])))
          .duckDb(call ->
              Templates.orJava(
                  Templates.argumentType(call, 0) instanceof Type.Int
                      ? "TRY_CAST({0} AS INTEGER)"
                      : "TRY_CAST(split_part(CAST({0} AS VARCHAR), '.', 1) AS INTEGER)"));

  /** Takes the arguments of {@link NumericMaths#spread}. */
  public static final ScalarFunction SPREAD =
      ScalarFunction.of(
          "number_spread",
          a ->
              CentesimalMaths.spread(
                  (Long) a[0],
                  (BigDecimal) a[1],
                  (BigDecimal) a[2],
                  (Boolean) a[3],
                  (Boolean) a[4]));

  private static final int DIGITS = 40;
  private static final int MOST_WHOLE_DIGITS = 126;
  private static final int LEAST_EXPONENT = -130;
  private static final int LONG_DIGITS = 18;

  /** A quotient of short numbers is tried with this many more digits. */
  private static final int TRIED_DIGITS = 6;

  private static final long TRIED_FACTOR = 1_000_000;
  private static final BigDecimal GREATEST_COUNT = BigDecimal.valueOf(Integer.MAX_VALUE);

  private Centesimals() {}

  /** The nearest value that a NUMBER holds. */
  public static BigDecimal rounded(BigDecimal value) {
    int scale = value.scale();
    return scale >= 0 && scale < DIGITS && value.precision() < DIGITS ? value : shortened(value);
  }

  private static BigDecimal shortened(BigDecimal value) {
    long whole = (long) value.precision() - value.scale();
    if (value.signum() == 0 || whole <= LEAST_EXPONENT) {
      return BigDecimal.ZERO;
    }
    if (whole > MOST_WHOLE_DIGITS) {
      throw OracleError.NUMERIC_OVERFLOW.error();
    }
    int scale = (int) (DIGITS - whole - (whole & 1));
    BigDecimal nearest =
        value.scale() > scale ? value.setScale(scale, RoundingMode.HALF_UP) : value;
    return withoutZeros(nearest);
  }

  private static BigDecimal withoutZeros(BigDecimal value) {
    BigDecimal plain = value.stripTrailingZeros();
    return plain.scale() < 0 ? plain.setScale(0) : plain;
  }

  public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw DataError.DIVIDE_BY_ZERO.error();
    }
    if (dividend.precision() <= LONG_DIGITS - TRIED_DIGITS && divisor.precision() <= LONG_DIGITS) {
      long shifted = unscaled(dividend) * TRIED_FACTOR;
      long units = unscaled(divisor);
      if (shifted % units == 0) {
        return rounded(
            withoutZeros(
                BigDecimal.valueOf(
                    shifted / units, dividend.scale() - divisor.scale() + TRIED_DIGITS)));
      }
    }
    int whole = dividend.precision() - dividend.scale() - divisor.precision() + divisor.scale();
    return shortened(dividend.divide(divisor, DIGITS + 2 - whole, RoundingMode.DOWN));
  }

  private static long unscaled(BigDecimal small) {
    return (small.scale() == 0 ? small : small.scaleByPowerOfTen(small.scale())).longValue();
  }

  /** Most differences of dates are whole days. */
  private static @Nullable String wholeQuotientSql(Expr.Call call) {
    return Templates.argumentType(call, 0) instanceof Type.Int
            && Templates.constant(call, 1) instanceof Number divisor
            && divisor.longValue() > 0
            && divisor.doubleValue() == divisor.intValue()
        ? Templates.when(
            "{0} % " + divisor.intValue() + " = 0",
            "CAST({0} // " + divisor.intValue() + " AS VARCHAR)")
        : null;
  }

  private static Body assigning(Type type) {
    Function<BigDecimal, Object> fit =
        Numbers.fitting(
            type,
            RoundingMode.HALF_UP,
            _ ->
                type instanceof Type.Int
                    ? OracleError.NUMERIC_OVERFLOW.error()
                    : OracleError.VALUE_ERROR.error(": number precision too large"));
    return a -> fit.apply(Numbers.exact(a[0]));
  }

  public static BigDecimal ofFloat(Number number) {
    if (Double.isNaN(number.doubleValue())) {
      throw OracleError.INVALID_NUMBER.error();
    } else if (Double.isInfinite(number.doubleValue())) {
      throw OracleError.NUMERIC_OVERFLOW.error();
    }
    return shortened(new BigDecimal(number.toString()));
  }

  private static long count(BigDecimal number) {
    return number.min(GREATEST_COUNT).max(GREATEST_COUNT.negate()).longValue();
  }
}
