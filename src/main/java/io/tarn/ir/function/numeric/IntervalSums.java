package io.tarn.ir.function.numeric;

import io.tarn.ir.error.CalendarError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.type.Interval;
import java.math.BigDecimal;
import java.util.List;

/** Sums intervals part by part. */
public final class IntervalSums {
  /** The months, the days and the microseconds. */
  public static final List<ScalarFunction> PARTS =
      List.of(
          ScalarFunction.of("interval_months", a -> (long) ((Interval) a[0]).months())
              .duckDb("year({0}) * 12 + month({0})"),
          ScalarFunction.of("interval_days", a -> (long) ((Interval) a[0]).days())
              .duckDb("day({0})"),
          ScalarFunction.of("interval_microseconds", a -> ((Interval) a[0]).microseconds())
              .duckDb("hour({0}) * 3600000000 + minute({0}) * 60000000 + microsecond({0})"));

  /** The interval that has these sums of the parts. */
  public static final ScalarFunction TOTAL =
      ScalarFunction.of("interval_total", IntervalSums::total);

  private IntervalSums() {}

  private static Interval total(Object[] sums) {
    try {
      return new Interval(
          ((BigDecimal) sums[0]).intValueExact(),
          ((BigDecimal) sums[1]).intValueExact(),
          ((BigDecimal) sums[2]).longValueExact());
    } catch (ArithmeticException _) {
      throw CalendarError.MOMENT_RANGE.error("interval");
    }
  }
}
