package io.tarn.ir.function.arithmetic;

import io.tarn.ir.error.DataError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.IntegerBody;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;

/**
 * Arithmetic in the call's type. Integer and floating operands have that type; decimal and money
 * operands keep their own scales. An exact result that does not fit is OVERFLOW.
 */
public final class Arithmetic {
  public static final ScalarFunction ADD =
      operator("add", Math::addExact, Double::sum, _ -> BigDecimal::add)
          .duckDb(call -> ArithmeticSql.sum(call, "+"));

  public static final ScalarFunction SUBTRACT =
      operator("subtract", Math::subtractExact, (a, b) -> a - b, _ -> BigDecimal::subtract)
          .duckDb(call -> ArithmeticSql.sum(call, "-"));

  public static final ScalarFunction MULTIPLY =
      operator("multiply", Math::multiplyExact, (a, b) -> a * b, _ -> BigDecimal::multiply)
          .duckDb(ArithmeticSql::product);

  /** Cuts an exact quotient toward zero. A zero divisor is an error in every type. */
  public static final ScalarFunction DIVIDE =
      operator(
              "divide",
              Arithmetic::quotient,
              (a, b) -> a / nonZero(b),
              type -> dividing(type, RoundingMode.DOWN))
          .duckDb(ArithmeticSql::quotient);

  /** Rounds a decimal quotient. A floating zero divisor gives an infinity or NaN. */
  public static final ScalarFunction DIVIDE_ROUNDING =
      operator(
              "divide_rounding",
              Arithmetic::quotient,
              (a, b) -> a / b,
              type -> dividing(type, RoundingMode.HALF_UP))
          .duckDb(ArithmeticSql::quotient);

  /** Has the sign of the dividend. */
  public static final ScalarFunction REMAINDER =
      operator(
              "remainder",
              (a, b) -> a % nonZero(b),
              (a, b) -> a % nonZero(b),
              _ -> (a, b) -> a.remainder(nonZero(b)))
          .duckDb(ArithmeticSql::remainder);

  public static final ScalarFunction NEGATE =
      ScalarFunction.specialised("negate", Arithmetic::negation)
          .duckDb(call -> call.type() instanceof Type.Money ? null : "(- {0})");

  /** Passes on a floating value, but makes an infinity or NaN an OVERFLOW. */
  public static final ScalarFunction FINITE =
      ScalarFunction.specialised("finite", call -> arguments -> finite(arguments[0], call.type()))
          .duckDb(Templates.when("isfinite({0})", "{0}"));

  /** Gives NULL for zero, so that a division by it does too. */
  public static final ScalarFunction NULL_IF_ZERO =
      ScalarFunction.of(
              "null_if_zero",
              arguments -> ((Number) arguments[0]).doubleValue() == 0 ? null : arguments[0])
          .duckDb("nullif({0}, 0)");

  private static final MathContext NUMBER_DIGITS =
      new MathContext(Type.Decimal.MAX_PRECISION, RoundingMode.HALF_UP);

  private Arithmetic() {}

  /**
   * The same value for a reader that takes any precision. A product that cannot overflow gets the
   * type in which DuckDB computes it, which spares checking each row against a shorter one.
   */
  public static Expr unfitted(Expr value) {
    return value instanceof Expr.Call call
            && call.function().equals(MULTIPLY)
            && ArithmeticSql.widenedProduct(call) instanceof Type.Decimal computed
        ? new Expr.Call(MULTIPLY, call.arguments(), computed)
        : value;
  }

  private static ScalarFunction operator(
      String name,
      LongBinaryOperator integers,
      DoubleBinaryOperator floats,
      Function<Type, BinaryOperator<BigDecimal>> decimals) {
    return ScalarFunction.specialised(
        name,
        call ->
            switch (call.type()) {
              case Type.Int type -> onIntegers(integers, type);
              case Type.Simple.DOUBLE ->
                  arguments -> floats.applyAsDouble((Double) arguments[0], (Double) arguments[1]);
              case Type.Simple.REAL ->
                  arguments ->
                      (float) floats.applyAsDouble((Float) arguments[0], (Float) arguments[1]);
              default -> onDecimals(decimals.apply(call.type()), call.type());
            });
  }

  private static IntegerBody onIntegers(LongBinaryOperator operation, Type.Int type) {
    return (left, right) -> checked(operation, left, right, type);
  }

  private static long checked(LongBinaryOperator operation, long left, long right, Type.Int type) {
    long result;
    try {
      result = operation.applyAsLong(left, right);
    } catch (ArithmeticException _) {
      throw Numbers.overflow(type);
    }
    if (!type.holds(result)) {
      throw Numbers.overflow(type);
    }
    return result;
  }

  private static Body onDecimals(BinaryOperator<BigDecimal> operation, Type type) {
    Function<BigDecimal, Object> fit = fitting(type);
    return arguments ->
        fit.apply(operation.apply((BigDecimal) arguments[0], (BigDecimal) arguments[1]));
  }

  private static Function<BigDecimal, Object> fitting(Type type) {
    return Numbers.fitting(type, RoundingMode.HALF_UP, _ -> Numbers.overflow(type));
  }

  private static long quotient(long dividend, long divisor) {
    return Math.divideExact(dividend, nonZero(divisor));
  }

  private static BinaryOperator<BigDecimal> dividing(Type type, RoundingMode rounding) {
    if (type == Type.Simple.NUMBER) {
      return (a, b) -> a.divide(nonZero(b), NUMBER_DIGITS);
    }
    int scale = Numbers.asDecimal(type).scale();
    return (a, b) -> a.divide(nonZero(b), scale, rounding);
  }

  private static long nonZero(long divisor) {
    if (divisor == 0) {
      throw DataError.DIVIDE_BY_ZERO.error();
    }
    return divisor;
  }

  private static double nonZero(double divisor) {
    if (divisor == 0) {
      throw DataError.DIVIDE_BY_ZERO.error();
    }
    return divisor;
  }

  private static BigDecimal nonZero(BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw DataError.DIVIDE_BY_ZERO.error();
    }
    return divisor;
  }

  private static Body negation(Expr.Call call) {
    return switch (call.type()) {
      case Type.Int type -> onIntegers((value, _) -> Math.negateExact(value), type);
      case Type.Simple.DOUBLE -> arguments -> -(Double) arguments[0];
      case Type.Simple.REAL -> arguments -> -(Float) arguments[0];
      default -> {
        Function<BigDecimal, Object> fit = fitting(call.type());
        yield arguments -> fit.apply(((BigDecimal) arguments[0]).negate());
      }
    };
  }

  private static Object finite(Object number, Type type) {
    if (!Double.isFinite(((Number) number).doubleValue())) {
      throw Numbers.overflow(type);
    }
    return number;
  }
}
