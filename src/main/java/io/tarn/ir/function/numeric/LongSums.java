package io.tarn.ir.function.numeric;

import com.google.common.base.Splitter;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.NumberText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sums NUMBERs of any length exactly with an engine's integers. Each number is cut into groups of
 * digits; one that is too long for that, which is seldom, is listed as text.
 */
public final class LongSums {
  /** The whole part, and two groups after the point. */
  public static final int GROUPS = 3;

  public static final String SEPARATOR = " ";

  private static final int GROUP_DIGITS = 18;
  private static final String FITS =
      "strlen(ltrim(split_part({0}, '.', 1), '-')) <= 18 AND strlen(split_part({0}, '.', 2)) <= 36";

  /**
   * (number, a constant place from 0): a group of its digits as a BIGINT with its sign; 0 if it is
   * too long.
   */
  public static final ScalarFunction GROUP =
      ScalarFunction.of("digit_group", a -> group((BigDecimal) a[0], ((Long) a[1]).intValue()))
          .duckDb(LongSums::groupSql);

  /** The number if it is too long; otherwise NULL. */
  public static final ScalarFunction REST =
      ScalarFunction.of("sum_rest", a -> fits((BigDecimal) a[0]) ? null : a[0])
          .duckDb("CASE WHEN NOT (" + FITS + ") THEN {0} END");

  /**
   * (the greatest scale, the listed numbers, the sums of the groups if any); NULL if the scale is.
   */
  public static final ScalarFunction TOTAL =
      ScalarFunction.of("sum_total", LongSums::total).acceptingNulls();

  private LongSums() {}

  private static boolean fits(BigDecimal number) {
    return number.scale() <= (GROUPS - 1) * GROUP_DIGITS
        && number.precision() - number.scale() <= GROUP_DIGITS;
  }

  private static long group(BigDecimal number, int place) {
    return fits(number)
        ? number
            .movePointRight(place * GROUP_DIGITS)
            .toBigInteger()
            .remainder(BigInteger.TEN.pow(GROUP_DIGITS))
            .longValue()
        : 0;
  }

  private static String groupSql(Expr.Call call) {
    long place = (Long) Objects.requireNonNull(Templates.constant(call, 1));
    String digits =
        place == 0
            ? "CAST(split_part({0}, '.', 1) AS BIGINT)"
            : "CAST(left(substr(split_part({0}, '.', 2), %d) || '%s', %d) AS BIGINT) * CASE WHEN prefix({0}, '-') THEN -1 ELSE 1 END"
                .formatted((place - 1) * GROUP_DIGITS + 1, "0".repeat(GROUP_DIGITS), GROUP_DIGITS);
    return "CASE WHEN " + FITS + " THEN " + digits + " WHEN {0} IS NOT NULL THEN 0 END";
  }

  private static @Nullable Object total(Object[] parts) {
    if (!(parts[0] instanceof Long scale)) {
      return null;
    }
    BigDecimal sum = BigDecimal.ZERO;
    if (parts[1] instanceof String listed) {
      for (String number : Splitter.on(SEPARATOR).split(listed)) {
        sum = sum.add(new BigDecimal(number));
      }
    }
    for (int place = 0; place + 2 < parts.length; place++) {
      sum = sum.add(((BigDecimal) parts[place + 2]).movePointLeft(place * GROUP_DIGITS));
    }
    return NumberText.checked(sum.setScale(scale.intValue()));
  }
}
