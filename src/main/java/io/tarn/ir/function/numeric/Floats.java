package io.tarn.ir.function.numeric;

import io.tarn.ir.error.DataError;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.cast.NumberCasts;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The arithmetic of floats, in which finite operands never give an infinity or vanish unnoticed.
 */
public final class Floats {
  public static final ScalarFunction ADD = operator("float_add", Double::sum, "+", false);
  public static final ScalarFunction SUBTRACT =
      operator("float_subtract", (a, b) -> a - b, "-", false);
  public static final ScalarFunction MULTIPLY =
      operator("float_multiply", (a, b) -> a * b, "*", true);
  public static final ScalarFunction DIVIDE = operator("float_divide", Floats::quotient, "/", true);

  /** Any number as the call's type, REAL or DOUBLE. */
  public static final ScalarFunction OF_NUMBER =
      ScalarFunction.specialised("to_float", Floats::converter).duckDb(Floats::convertSql);

  /** Rounds a half to the even integer. */
  public static final ScalarFunction TO_INTEGER =
      ScalarFunction.specialised(
              "float_to_integer",
              call -> a -> toInteger(((Number) a[0]).doubleValue(), (Type.Int) call.type()))
          .duckDb(call ->
              Templates.when(
                  "abs({0}) < " + (((Type.Int) call.type()).maximum() / 2),
                  Templates.typed(call, "{0}")));

  private Floats() {}

  /** Raises an error for a result that is infinite or zero only because its type is too small. */
  static double checked(double result, boolean mayBeInfinite, boolean mayBeZero) {
    if (Double.isInfinite(result) && !mayBeInfinite) {
      throw ValueError.FLOAT_RANGE.error("overflow");
    }
    if (result == 0 && !mayBeZero) {
      throw ValueError.FLOAT_RANGE.error("underflow");
    }
    return result;
  }

  private static ScalarFunction operator(
      String name, DoubleBinaryOperator operation, String sign, boolean scales) {
    String sql = "({0} " + sign + " {1})";
    String usual =
        "isfinite(" + sql + ")" + (scales ? " AND (" + sql + " <> 0 OR {0} = 0 OR {1} = 0)" : "");
    return ScalarFunction.specialised(
            name, call -> body(operation, scales, call.type() == Type.Simple.REAL))
        .duckDb(
            Templates.when(
                sign.equals("/") ? "CASE WHEN {1} <> 0 THEN " + usual + " END" : usual, sql));
  }

  private static Body body(DoubleBinaryOperator operation, boolean scales, boolean isReal) {
    return a -> {
      double left = ((Number) a[0]).doubleValue();
      double right = ((Number) a[1]).doubleValue();
      double exact = operation.applyAsDouble(left, right);
      double result = isReal ? (float) exact : exact;
      boolean infinite = Double.isInfinite(left) || Double.isInfinite(right);
      checked(result, infinite, !scales || left == 0 || right == 0 || infinite);
      return isReal ? (Object) (float) result : (Object) result;
    };
  }

  private static double quotient(double dividend, double divisor) {
    if (divisor == 0 && !Double.isNaN(dividend)) {
      throw DataError.DIVIDE_BY_ZERO.error();
    }
    return dividend / divisor;
  }

  private static Body converter(Expr.Call call) {
    boolean isReal = call.type() == Type.Simple.REAL;
    return a -> {
      Number number = (Number) a[0];
      double result = isReal ? number.floatValue() : number.doubleValue();
      if (number instanceof BigDecimal exact) {
        if (Double.isInfinite(result) || (result == 0 && exact.signum() != 0)) {
          throw ValueError.FLOAT_INPUT_RANGE.error(
              TypeIdentity.name(call.type()), exact.toPlainString());
        }
      } else {
        checked(result, Double.isInfinite(number.doubleValue()), number.doubleValue() == 0);
      }
      return isReal ? (Object) (float) result : (Object) result;
    };
  }

  private static @Nullable String convertSql(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    if (source instanceof Type.Int || source == Type.Simple.REAL) {
      return Templates.typed(call, "{0}");
    }
    if (source == Type.Simple.DOUBLE) {
      return Templates.when(
          "abs({0}) BETWEEN 1e-37 AND 1e38 OR {0} = 0", Templates.typed(call, "{0}"));
    }
    if (Numerics.isHeldAsText(source)) {
      return Templates.when("strlen({0}) < 38", Templates.typed(call, "{0}"));
    }
    return call.type() == Type.Simple.DOUBLE
        ? NumberCasts.ROUND.failing().duckDbForm().templateFor(call)
        : null;
  }

  private static long toInteger(double number, Type.Int type) {
    double whole = Math.rint(number);
    if (!(whole >= (double) type.minimum() && whole < -(double) type.minimum())) {
      throw ValueError.TYPE_RANGE.error(TypeIdentity.name(type));
    }
    return (long) whole;
  }
}
