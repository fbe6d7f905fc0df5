package io.tarn.engine.rewrite;

import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.maths.Extremes;
import io.tarn.ir.function.maths.Rounding;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.NumberText;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A NUMBER that a decimal can hold, so that an engine can compute with it.
 *
 * @param value an integer or a decimal
 * @param scale how many digits the NUMBER shows after its point; of no meaning where it is NULL
 */
record Fixed(Expr value, Expr scale) {
  private static final int MOST_DIGITS = Type.Decimal.MAX_PRECISION;

  /**
   * A result that might have more digits than a decimal is computed in one all the same if it has
   * no more than this scale, and is an overflow if it does not fit.
   */
  private static final int MOST_SCALE_AT_RISK = 12;

  /** Null if the expression is not known to be such a number. */
  static @Nullable Fixed of(Expr number) {
    return switch (number) {
      case Expr.Constant(Object held, Type type) when Numerics.isHeldAsText(type) ->
          held instanceof BigDecimal known
              ? exact(new Expr.Constant(known, Numbers.typeOf(NumberText.checked(known))))
              : exact(Expr.nullOf(new Type.Decimal(1, 0)));
      case Expr.Call call when call.function().equals(Numerics.OF_EXACT) ->
          exact(call.arguments().getFirst());
      case Expr.Call call when call.function().equals(Numerics.WITH_SCALE) ->
          new Fixed(call.arguments().getFirst(), call.arguments().getLast());
      default -> null;
    };
  }

  /** The number whose key an expression is, if the key is made by one of these entries. */
  static @Nullable Fixed under(Expr key, ScalarFunction... entries) {
    return key instanceof Expr.Call call && Arrays.asList(entries).contains(call.function())
        ? of(call.arguments().getFirst())
        : null;
  }

  /** A value that shows all the digits of its type. */
  static @Nullable Fixed exact(Expr value) {
    return Numerics.isHeldAsText(value.type())
        ? null
        : new Fixed(value, Expr.integer(Numbers.asDecimal(value.type()).scale()));
  }

  /** The decimal that holds all of them; null if one is missing, or there is no such decimal. */
  static Type.@Nullable Decimal common(List<? extends @Nullable Fixed> numbers) {
    Type.Decimal common = new Type.Decimal(1, 0);
    for (Fixed number : numbers) {
      if (number == null) {
        return null;
      }
      common = Numbers.covering(common, number.type());
    }
    return common.precision() <= MOST_DIGITS ? common : null;
  }

  Type.Decimal type() {
    return Numbers.asDecimal(value.type());
  }

  /** Whether every value shows all the digits of its type. */
  boolean isExact() {
    return scale.equals(Expr.integer(type().scale()));
  }

  Expr asNumber() {
    return isExact()
        ? Numerics.OF_EXACT.call(Type.Simple.NUMBER, value)
        : Numerics.WITH_SCALE.call(Type.Simple.NUMBER, value, scale);
  }

  Expr as(Type.Decimal wider) {
    if (value instanceof Expr.Constant(Object held, _)) {
      return new Expr.Constant(
          held == null ? null : Numbers.exact(held).setScale(wider.scale()), wider);
    }
    return value.type().equals(wider) ? value : Numerics.FIT.call(wider, value);
  }

  /**
   * The result of ADD, SUBTRACT, MULTIPLY or REMAINDER; null for any other entry, or one too long.
   */
  @Nullable Fixed apply(ScalarFunction entry, Fixed other) {
    Type.Decimal left = type();
    Type.Decimal right = other.type();
    if (entry.equals(Numerics.MULTIPLY)) {
      Type.Decimal type =
          limited(left.precision() + right.precision(), left.scale() + right.scale());
      return type == null
          ? null
          : combined(
              Arithmetic.MULTIPLY,
              type,
              other,
              Arithmetic.ADD.call(Type.Int.INT32, scale, other.scale));
    }
    Type.Decimal both = Numbers.covering(left, right);
    Type.Decimal type = limited(both.precision() + 1, both.scale());
    if (type == null || both.precision() > MOST_DIGITS) {
      return null;
    }
    Expr greater =
        isExact() && left.scale() == both.scale()
            ? scale
            : other.isExact() && right.scale() == both.scale()
                ? other.scale
                : Extremes.GREATEST.call(Type.Int.INT32, scale, other.scale, scale, other.scale);
    if (entry.equals(Numerics.REMAINDER)) {
      return combined(Arithmetic.REMAINDER, both, other, greater);
    }
    return entry.equals(Numerics.ADD) || entry.equals(Numerics.SUBTRACT)
        ? combined(
            entry.equals(Numerics.ADD) ? Arithmetic.ADD : Arithmetic.SUBTRACT, type, other, greater)
        : null;
  }

  /** The result of NEGATE or ABSOLUTE. */
  Fixed signed(boolean negate) {
    return new Fixed(
        (negate ? Arithmetic.NEGATE : Rounding.ABSOLUTE).call(type(), as(type())), scale);
  }

  @Nullable Fixed rounded(long digits, RoundingMode mode) {
    Type.Decimal type = roundedType(Numbers.wholeDigits(type()), digits);
    if (type == null) {
      return null;
    }
    return exact(
        mode == RoundingMode.HALF_UP || digits >= type().scale()
            ? Numerics.FIT.call(type, value)
            : digits == 0 && mode != RoundingMode.DOWN
                ? (mode == RoundingMode.CEILING ? Rounding.CEILING : Rounding.FLOOR)
                    .call(type, value)
                : Rounding.ROUND.call(type, value, Expr.bigint(digits), Templates.option(mode)));
  }

  /** The type of a number with so many whole digits once it is rounded, if a decimal will do. */
  static Type.@Nullable Decimal roundedType(int wholeDigits, long digits) {
    return digits < 0 || digits > MOST_DIGITS
        ? null
        : limited(wholeDigits + 1 + (int) digits, (int) digits);
  }

  private Fixed combined(ScalarFunction entry, Type.Decimal type, Fixed other, Expr newScale) {
    boolean isKnown = scale instanceof Expr.Constant && other.scale instanceof Expr.Constant;
    return new Fixed(
        entry.call(type, as(type()), other.as(other.type())),
        isKnown ? new Expr.Constant(Evaluator.constant(newScale), Type.Int.INT32) : newScale);
  }

  private static Type.@Nullable Decimal limited(int precision, int scale) {
    return precision <= MOST_DIGITS || scale <= MOST_SCALE_AT_RISK
        ? new Type.Decimal(Math.min(precision, MOST_DIGITS), scale)
        : null;
  }
}
