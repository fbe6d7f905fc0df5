package io.tarn.analysis.type;

import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.collation.CollationKeys;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares NUMBERs, as integers and decimals wherever they come from such. */
public final class ExactNumbers {
  private ExactNumbers() {}

  /**
   * The integer or decimal that a NUMBER was made of, or that a constant is; else the value itself.
   */
  public static Expr narrowed(Expr value) {
    if (value instanceof Expr.Call call && call.function().equals(Numerics.OF_EXACT)) {
      return call.arguments().getFirst();
    }
    if (!(value instanceof Expr.Constant(Object held, Type type)) || type != Type.Simple.NUMBER) {
      return value;
    }
    Expr decimal =
        held instanceof BigDecimal number
            ? new Expr.Constant(number, Numbers.typeOf(number))
            : Expr.nullOf(Type.Int.INT32);
    return Numerics.isHeldAsText(decimal.type()) ? value : decimal;
  }

  /**
   * Exact numbers in one fixed type, so that files are skipped by their bounds; null if there is no
   * such type.
   */
  public static @Nullable List<Expr> comparable(List<Expr> numbers) {
    List<Expr> fixed =
        numbers.stream()
            .map(value -> value instanceof Expr.Constant ? narrowed(value) : value)
            .toList();
    boolean areFixed =
        fixed.stream().noneMatch(value -> Numerics.isHeldAsText(value.type()))
            && fixed.stream()
                    .map(value -> Numbers.asDecimal(value.type()))
                    .reduce(Numbers::covering)
                    .orElseThrow()
                    .precision()
                <= Type.Decimal.MAX_PRECISION;
    return areFixed ? Decimals.comparable(fixed) : null;
  }

  /**
   * A comparison of two NUMBERs that costs less than their keys; null for other values. An equality
   * in a query keeps its keys, so that it can join.
   */
  public static @Nullable Expr comparison(
      Comparison operator, List<Expr> values, boolean procedural) {
    boolean takesNulls = operator == Comparison.DISTINCT || operator == Comparison.NOT_DISTINCT;
    return values.getFirst().type() == Type.Simple.NUMBER
            && !takesNulls
            && (operator.needsOrder() || procedural)
        ? new Expr.Compare(
            operator, new Expr.Call(Numerics.COMPARE, values, Type.Int.INT32), Expr.integer(0))
        : null;
  }

  public static Expr key(Expr number, boolean ordered) {
    return ordered
        ? Numerics.ORDER_KEY.call(CollationKeys.KEY, number)
        : Numerics.TRIM.call(Type.Simple.NUMBER, number);
  }
}
