package io.tarn.ir.function.cast;

import io.tarn.ir.error.DataError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.IntegerBody;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Conversions between numbers, truth values among them. */
public final class NumberCasts {
  /** Rounds a half away from zero. */
  public static final Cast ROUND = cast("round_to", RoundingMode.HALF_UP);

  /** Cuts the fraction; the target is an integer. */
  public static final Cast CUT = cast("cut_to", RoundingMode.DOWN);

  /** Keeps the low bits of an integer. */
  public static final ScalarFunction WRAP =
      ScalarFunction.specialised(
              "wrap_to",
              call -> arguments -> Numbers.wrap((Long) arguments[0], (Type.Int) call.type()))
          .duckDb(call -> Templates.orJava(Templates.tryCast("{0}", call.type())));

  /** Gives a decimal more scale. A value that then does not fit becomes the nearest that does. */
  public static final ScalarFunction SATURATE =
      ScalarFunction.specialised("saturate_to", NumberCasts::saturating)
          .duckDb(call -> Templates.orJava(Templates.tryCast("{0}", call.type())));

  /** A double holds every number of this many digits, and so divides it exactly by its scale. */
  private static final int DOUBLE_DIGITS = 15;

  private NumberCasts() {}

  private static Cast cast(String name, RoundingMode rounding) {
    return Cast.of(name, call -> body(call, rounding), call -> sql(call, rounding));
  }

  private static Body body(Expr.Call call, RoundingMode rounding) {
    Type source = Templates.argumentType(call, 0);
    Type target = call.type();
    if (Numbers.isTruthValue(target)) {
      return arguments -> toDouble(arguments[0]) != 0;
    }
    if (target == Type.Simple.DOUBLE) {
      return arguments -> toDouble(arguments[0]);
    }
    if (target == Type.Simple.REAL) {
      return arguments -> toReal(toDouble(arguments[0]), source);
    }
    if (source instanceof Type.Int && target instanceof Type.Int integer) {
      return (IntegerBody)
          (value, _) -> {
            if (!integer.holds(value)) {
              throw overflow(BigDecimal.valueOf(value), source, target);
            }
            return value;
          };
    }
    Function<BigDecimal, Object> fit =
        Numbers.fitting(target, rounding, value -> overflow(value, source, target));
    if (!Numbers.isFloating(source)) {
      return arguments -> fit.apply(Numbers.exact(arguments[0]));
    }
    return arguments -> {
      if (!Double.isFinite(toDouble(arguments[0]))) {
        throw Numbers.overflow(target);
      }
      return target == Type.Simple.NUMBER
          ? new BigDecimal(arguments[0].toString())
          : fit.apply(Numbers.exact(arguments[0]));
    };
  }

  private static double toDouble(Object value) {
    return value instanceof Boolean bit ? (bit ? 1 : 0) : ((Number) value).doubleValue();
  }

  private static float toReal(double value, Type source) {
    if (Double.isFinite(value) && Float.isInfinite((float) value)) {
      throw overflow(new BigDecimal(value), source, Type.Simple.REAL);
    }
    return (float) value;
  }

  private static SqlException overflow(BigDecimal value, Type source, Type target) {
    String name = TypeLabel.of(target);
    if (target instanceof Type.Decimal) {
      return Numbers.overflow(TypeLabel.of(source), name);
    }
    boolean wide = target == Type.Int.INT64 || target == Type.Money.MONEY;
    if (Numbers.isFloating(source) && !wide) {
      return DataError.FLOAT_OVERFLOW.error(name, value.setScale(6, RoundingMode.HALF_UP));
    }
    if (source instanceof Type.Int && source != Type.Int.INT64) {
      return DataError.INTEGER_OVERFLOW.error(name, value);
    }
    return source instanceof Type.Decimal && target instanceof Type.Money
        ? Numbers.overflow("numeric", name)
        : Numbers.overflow(target);
  }

  private static @Nullable String sql(Expr.Call call, RoundingMode rounding) {
    Type source = Templates.argumentType(call, 0);
    Type target = call.type();
    if (source == Type.Simple.NUMBER || target == Type.Simple.NUMBER) {
      return null;
    }
    if (Numbers.isTruthValue(target)) {
      return Numbers.isTruthValue(source) ? "{0}" : "({0} <> 0)";
    }
    if (Numbers.isFloating(target)) {
      return floatingSql(source, target);
    }
    boolean cuts =
        rounding == RoundingMode.DOWN
            && (Numbers.isFloating(source) || Numbers.asDecimal(source).scale() > 0);
    String value = cuts ? "trunc({0})" : "{0}";
    if (Numbers.isFloating(source)) {
      // DuckDB rounds a double to a decimal inexactly.
      return cuts ? Templates.orJava(Templates.tryCast(value, target)) : null;
    }
    if (Numbers.isTruthValue(source)) {
      return Templates.orJava(Templates.tryCast("CAST({0} AS INTEGER)", target));
    }
    if (Numbers.spans(target, source)) {
      return Templates.cast(value, target);
    }
    return target instanceof Type.Money
        ? Templates.when(
            "abs(" + Templates.tryCast(value, target) + ") <= " + Numbers.maximum(target),
            Templates.cast(value, target))
        : Templates.orJava(Templates.tryCast(value, target));
  }

  private static @Nullable String floatingSql(Type source, Type target) {
    if (source == Type.Simple.DOUBLE) {
      return Templates.orJava(Templates.tryCast("{0}", target));
    }
    String toDouble = "CAST({0} AS DOUBLE)";
    if (source instanceof Type.Decimal || source instanceof Type.Money) {
      Type.Decimal decimal = Numbers.asDecimal(source);
      if (decimal.scale() > DOUBLE_DIGITS) {
        return null;
      }
      if (decimal.precision() > DOUBLE_DIGITS) {
        String narrow = Templates.tryCast("{0}", new Type.Decimal(DOUBLE_DIGITS, decimal.scale()));
        return Templates.orJava(Templates.cast(Templates.cast(narrow, Type.Simple.DOUBLE), target));
      }
    }
    return target == Type.Simple.DOUBLE ? toDouble : Templates.cast(toDouble, target);
  }

  private static Body saturating(Expr.Call call) {
    BigDecimal maximum = Numbers.maximum(call.type());
    BigDecimal minimum = Numbers.minimum(call.type());
    return arguments ->
        Numbers.exact(arguments[0])
            .min(maximum)
            .max(minimum)
            .setScale(maximum.scale(), RoundingMode.UNNECESSARY);
  }
}
