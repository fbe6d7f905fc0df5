package io.tarn.ir.function.numeric;

import com.google.common.base.Splitter;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.text.NumberText;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Sums NUMBERs of any length exactly with an engine's decimals. Each number is cut into a head, a
 * tail of further digits after the point, and a rest that is seldom there and is listed as text.
 */
public final class LongSums {
  public static final Type.Decimal HEAD_TYPE = new Type.Decimal(Type.Decimal.MAX_PRECISION, 6);
  public static final Type.Decimal TAIL_TYPE = new Type.Decimal(Type.Decimal.MAX_PRECISION, 0);
  public static final String SEPARATOR = " ";

  /** Heads and tails leave room for the digits that a trillion rows add. */
  private static final int HEAD_WHOLE_DIGITS = 20;

  private static final int TAIL_SCALE = 32;
  private static final String IS_SHORT =
      "strlen({0}) <= 12 AND (strlen({0}) - instr({0}, '.') <= 6 OR NOT contains({0}, '.'))";

  public static final ScalarFunction HEAD =
      ScalarFunction.of("sum_head", a -> head((BigDecimal) a[0]))
          .duckDb(
              Templates.when(IS_SHORT, Templates.cast("CAST({0} AS DECIMAL(18,6))", HEAD_TYPE)));

  public static final ScalarFunction TAIL =
      ScalarFunction.of("sum_tail", a -> tail((BigDecimal) a[0]))
          .duckDb(Templates.when(IS_SHORT, Templates.cast("0", TAIL_TYPE)));

  public static final ScalarFunction REST =
      ScalarFunction.of("sum_rest", a -> fits((BigDecimal) a[0]) ? null : a[0])
          .duckDb(Templates.when("strlen({0}) <= 20", "NULL"));

  /** (the greatest scale, the sum of heads, the sum of tails, the rests); NULL if the scale is. */
  public static final ScalarFunction TOTAL =
      ScalarFunction.of("sum_total", LongSums::total).acceptingNulls();

  private LongSums() {}

  private static boolean fits(BigDecimal number) {
    return number.scale() <= TAIL_SCALE && number.precision() - number.scale() <= HEAD_WHOLE_DIGITS;
  }

  private static BigDecimal head(BigDecimal number) {
    return (fits(number) ? number : BigDecimal.ZERO).setScale(HEAD_TYPE.scale(), RoundingMode.DOWN);
  }

  private static BigDecimal tail(BigDecimal number) {
    return fits(number)
        ? number.subtract(head(number)).movePointRight(TAIL_SCALE).setScale(0)
        : BigDecimal.ZERO;
  }

  private static @Nullable Object total(Object[] parts) {
    if (!(parts[0] instanceof Long scale)) {
      return null;
    }
    BigDecimal sum =
        parts[1] instanceof BigDecimal heads
            ? heads.add(((BigDecimal) parts[2]).movePointLeft(TAIL_SCALE))
            : BigDecimal.ZERO;
    if (parts[3] instanceof String rests) {
      for (String rest : Splitter.on(SEPARATOR).split(rests)) {
        sum = sum.add(new BigDecimal(rest));
      }
    }
    return NumberText.checked(sum.setScale(scale.intValue()));
  }
}
