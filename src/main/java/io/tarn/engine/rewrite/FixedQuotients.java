package io.tarn.engine.rewrite;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.numeric.Centesimals;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A quotient of NUMBERs has no fixed scale, but has one again once it is rounded. */
final class FixedQuotients {
  /** For each division, the entry that also rounds its quotient to a decimal. */
  private static final Map<ScalarFunction, ScalarFunction> FITTED =
      Map.of(Numerics.DIVIDE, Numerics.FIT_QUOTIENT, Centesimals.DIVIDE, Centesimals.FIT_QUOTIENT);

  private FixedQuotients() {}

  static boolean divides(Expr value) {
    return value instanceof Expr.Call call && FITTED.containsKey(call.function());
  }

  /** Java takes a decimal faster than text. */
  static Expr.Call withFixedOperands(Expr.Call division) {
    return new Expr.Call(
        division.function(),
        division.arguments().stream()
            .map(number ->
                Fixed.of(number) instanceof Fixed fixed && fixed.isExact() ? fixed.value() : number)
            .toList(),
        division.type());
  }

  /** Null unless the call rounds a quotient whose operands' digits are known. */
  static @Nullable Expr rounded(Expr.Call call) {
    boolean fits = call.function().equals(Numerics.FIT);
    if (!(fits || call.function().equals(Numerics.ROUND))
        || !(quotientIn(call.arguments().getFirst()) instanceof Expr.Call quotient)) {
      return null;
    }
    List<Expr> operands = quotient.arguments();
    ScalarFunction fitted = Objects.requireNonNull(FITTED.get(quotient.function()));
    if (fits) {
      return new Expr.Call(fitted, operands, call.type());
    }
    RoundingMode mode = Templates.option(call, 2, RoundingMode.class);
    if (!(Templates.constant(call, 1) instanceof Long digits)
        || !(fixed(operands.getFirst()) instanceof Fixed dividend)
        || !(fixed(operands.getLast()) instanceof Fixed divisor)
        || !(Fixed.roundedType(
                Numbers.wholeDigits(dividend.type()) + divisor.type().scale(), digits)
            instanceof Type.Decimal type)) {
      return null;
    } else if (mode == RoundingMode.HALF_UP) {
      return Numerics.OF_EXACT.call(call.type(), new Expr.Call(fitted, operands, type));
    }
    return quotient.function().equals(Centesimals.DIVIDE)
        ? Numerics.OF_EXACT.call(
            call.type(),
            Centesimals.CUT_QUOTIENT.call(
                type, dividend.value(), divisor.value(), Templates.option(mode)))
        : null;
  }

  /**
   * Finds the one division in {@code a / b * 100} and in {@code a / b / 12}. Wherever rounding
   * could go either way the first quotient is exact, so the answer is the same.
   */
  private static @Nullable Expr quotientIn(Expr value) {
    if (!(value instanceof Expr.Call call) || call.arguments().size() != 2) {
      return null;
    }
    boolean multiplies = call.function().equals(Centesimals.MULTIPLY);
    int place = multiplies && call.arguments().getFirst() instanceof Expr.Constant ? 1 : 0;
    if ((multiplies || call.function().equals(Centesimals.DIVIDE))
        && call.arguments().get(place) instanceof Expr.Call inner
        && inner.function().equals(Centesimals.DIVIDE)
        && call.arguments().get(1 - place) instanceof Expr.Constant(BigDecimal factor, _)
        && (!multiplies || factor.stripTrailingZeros().unscaledValue().equals(BigInteger.ONE))) {
      return scaled(inner, multiplies ? 0 : 1, factor);
    }
    return divides(call) ? call : null;
  }

  private static @Nullable Expr scaled(Expr.Call division, int operand, BigDecimal factor) {
    if (!(fixed(division.arguments().get(operand)) instanceof Fixed number)
        || !(Fixed.of(new Expr.Constant(factor, Type.Simple.NUMBER)) instanceof Fixed constant)
        || !(number.apply(Numerics.MULTIPLY, constant) instanceof Fixed product)) {
      return null;
    }
    List<Expr> operands = new ArrayList<>(division.arguments());
    operands.set(operand, product.value());
    return new Expr.Call(division.function(), operands, division.type());
  }

  private static @Nullable Fixed fixed(Expr operand) {
    return Numerics.isHeldAsText(operand.type()) ? Fixed.of(operand) : Fixed.exact(operand);
  }
}
