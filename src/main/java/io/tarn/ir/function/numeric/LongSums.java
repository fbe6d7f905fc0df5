package io.tarn.ir.function.numeric;

import com.google.common.base.Splitter;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.NumberText;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Sums NUMBERs of any length exactly with an engine's integers. Each number is cut into groups of
 * digits; one that is too long for that, which is seldom, is listed as text.
 */
public final class LongSums {
  /** The whole part, and three groups after the point, which a quotient of Oracle's needs. */
  public static final int GROUPS = 4;

  public static final String SEPARATOR = " ";

  private static final int GROUP_DIGITS = 18;
  private static final String IS_WHOLE = "NOT contains({0}, '.')";
  private static final String WHOLE_FITS =
      "strlen({0}) <= 18 OR (strlen({0}) = 19 AND prefix({0}, '-'))";
  private static final String FRACTION_FITS =
      "instr({0}, '.') - CAST(prefix({0}, '-') AS BIGINT) <= 19 AND strlen({0}) - instr({0}, '.') <= 54";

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
          .duckDb(byFit("NULL", "NULL", "{0}"));

  /**
   * (the greatest scale, the listed numbers, the sums of the groups if any); NULL if the scale is.
   */
  public static final ScalarFunction TOTAL =
      ScalarFunction.of("sum_total", LongSums::total).acceptingNulls();

  private LongSums() {}

  /**
   * A call's values as BIGINTs, which need not cross into an engine as text. From the first value
   * that is no such number on, it gives NULL and no longer makes the call.
   */
  public static Expr whileWhole(Expr.Call call) {
    Body body = call.function().java().bodyFor(call);
    AtomicBoolean hasEnded = new AtomicBoolean();
    ScalarFunction function =
        ScalarFunction.of(
                call.function().name(),
                a -> {
                  if (hasEnded.get()) {
                    return null;
                  } else if (body.apply(a) instanceof BigDecimal number
                      && number.scale() == 0
                      && fits(number)) {
                    return number.longValue();
                  }
                  hasEnded.set(true);
                  return null;
                })
            .asVolatile();
    return new Expr.Call(
        call.function().acceptsNulls() ? function.acceptingNulls() : function,
        call.arguments(),
        Type.Int.INT64);
  }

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
    return place == 0
        ? byFit("CAST({0} AS BIGINT)", "CAST(left({0}, instr({0}, '.') - 1) AS BIGINT)", "0")
        : byFit(
            "0",
            "CAST(left(substr({0}, instr({0}, '.') + %d) || '%s', %d) AS BIGINT) * CASE WHEN prefix({0}, '-') THEN -1 ELSE 1 END"
                .formatted((place - 1) * GROUP_DIGITS + 1, "0".repeat(GROUP_DIGITS), GROUP_DIGITS),
            "0");
  }

  /** Most numbers are whole, and those need not be cut. */
  private static String byFit(String whole, String fraction, String tooLong) {
    return "CASE WHEN %s THEN CASE WHEN %s THEN %s ELSE %s END WHEN %s THEN %s WHEN {0} IS NOT NULL THEN %4$s END"
        .formatted(IS_WHOLE, WHOLE_FITS, whole, tooLong, FRACTION_FITS, fraction);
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
