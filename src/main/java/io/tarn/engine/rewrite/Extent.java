package io.tarn.engine.rewrite;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The digits of some NUMBERs; with no values, the least scale is above the greatest. */
public record Extent(int wholeDigits, int leastScale, int greatestScale) {
  public static final Extent EMPTY = new Extent(1, Integer.MAX_VALUE, 0);

  /** Takes a number that the call's type is known to hold. */
  public static final ScalarFunction AS_DECIMAL =
      ScalarFunction.specialised("as_decimal", Numerics.FIT.java())
          .duckDb(call -> Templates.typed(call, "{0}"));

  /** How many digits a NUMBER shows before its point. */
  public static final ScalarFunction WHOLE_DIGITS =
      ScalarFunction.of(
          "whole_digits", a -> (long) ((BigDecimal) a[0]).toBigInteger().abs().toString().length());

  /** Longer numbers could overflow a decimal where PostgreSQL would give an answer. */
  private static final int MOST_WHOLE_DIGITS = 15;

  static @Nullable Extent ofConstants(List<List<Expr>> rows, int place) {
    Extent all = Extent.EMPTY;
    for (List<Expr> row : rows) {
      if (!(row.get(place) instanceof Expr.Constant constant)) {
        return null;
      }
      if (constant.value() instanceof BigDecimal number) {
        int scale = Math.max(0, number.scale());
        all = all.with(new Extent(number.precision() - number.scale(), scale, scale));
      }
    }
    return all;
  }

  /** A query of one row, which {@link #measured} takes. */
  public static Plan measuring(Plan rows, Column number) {
    Type type = Type.Int.INT32;
    Expr scale = Numerics.SCALE.call(type, number);
    return new Plan.Aggregate(
        rows,
        List.of(),
        List.of(),
        List.of(
            Computed.fresh(
                "",
                Expr.Aggregate.of(AggregateFunction.MAX, type, WHOLE_DIGITS.call(type, number))),
            Computed.fresh("", Expr.Aggregate.of(AggregateFunction.MIN, type, scale)),
            Computed.fresh("", Expr.Aggregate.of(AggregateFunction.MAX, type, scale))));
  }

  public static Extent measured(Rows row) {
    return row.get(0) instanceof Long whole
            && row.get(1) instanceof Long least
            && row.get(2) instanceof Long greatest
        ? new Extent(whole.intValue(), least.intValue(), greatest.intValue())
        : EMPTY;
  }

  public Extent with(Extent other) {
    return new Extent(
        Math.max(wholeDigits, other.wholeDigits),
        Math.min(leastScale, other.leastScale),
        Math.max(greatestScale, other.greatestScale));
  }

  /** A column of such values as a decimal; null if they are too long. */
  @Nullable Fixed of(Column column) {
    if (wholeDigits > MOST_WHOLE_DIGITS
        || wholeDigits + greatestScale > Type.Decimal.MAX_PRECISION) {
      return null;
    }
    return new Fixed(
        AS_DECIMAL.call(new Type.Decimal(wholeDigits + greatestScale, greatestScale), column),
        leastScale >= greatestScale
            ? Expr.integer(greatestScale)
            : Numerics.SCALE.call(Type.Int.INT32, column));
  }
}
