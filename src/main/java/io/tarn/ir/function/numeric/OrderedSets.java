package io.tarn.ir.function.numeric;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.calendar.IntervalArithmetic;
import io.tarn.ir.text.NumberText;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Values;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.DoubleFunction;

/**
 * What the ordered-set aggregates take from an array of a group's values, which is sorted and has
 * no NULLs.
 */
public final class OrderedSets {
  /** (values, a fraction or an array of them). */
  public static final ScalarFunction CONTINUOUS =
      ScalarFunction.of(
          "percentile_cont", a -> each(a[1], fraction -> between((List<?>) a[0], fraction)));

  public static final ScalarFunction DISCRETE =
      ScalarFunction.of(
          "percentile_disc", a -> each(a[1], fraction -> at((List<?>) a[0], fraction)));

  /** (NUMBERs or timestamps, a NUMBER): as {@link #CONTINUOUS}, with no step through a double. */
  public static final ScalarFunction EXACT_CONTINUOUS =
      ScalarFunction.of(
          "exact_percentile_cont", a -> exactlyBetween((List<?>) a[0], (BigDecimal) a[1]));

  /** (values, their keys): the first of the most frequent. */
  public static final ScalarFunction MODE =
      ScalarFunction.of("mode", a -> ((List<?>) a[0]).get(longestRun((List<?>) a[1])));

  private OrderedSets() {}

  @CanIgnoreReturnValue
  public static double checked(double fraction) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw ValueError.PERCENTILE_RANGE.error(NumberText.floating(fraction));
    }
    return fraction;
  }

  private static Object each(Object fractions, DoubleFunction<Object> percentile) {
    if (fractions instanceof List<?> several) {
      return ShapedArray.like(
          several,
          several.stream().map(one -> one == null ? null : each(one, percentile)).toList());
    }
    return percentile.apply(checked((Double) fractions));
  }

  private static Object at(List<?> values, double fraction) {
    return values.get(Math.max(0, (int) Math.ceil(fraction * values.size()) - 1));
  }

  private static Object between(List<?> values, double fraction) {
    double place = fraction * (values.size() - 1);
    Object low = values.get((int) place);
    Object high = values.get((int) Math.ceil(place));
    double share = place - Math.floor(place);
    if (share == 0) {
      return low;
    }
    if (low instanceof Interval start) {
      Interval span = IntervalArithmetic.add((Interval) high, IntervalArithmetic.negate(start));
      return IntervalArithmetic.add(IntervalArithmetic.multiply(span, share), start);
    }
    return (Double) low + share * ((Double) high - (Double) low);
  }

  private static Object exactlyBetween(List<?> values, BigDecimal fraction) {
    checked(fraction.doubleValue());
    BigDecimal place = fraction.multiply(BigDecimal.valueOf(values.size() - 1L));
    BigDecimal share = place.remainder(BigDecimal.ONE);
    Object low = values.get(place.intValue());
    Object high = values.get(place.intValue() + share.signum());
    if (low instanceof LocalDateTime start) {
      long span = ChronoUnit.MICROS.between(start, (LocalDateTime) high);
      return start.plus(share.multiply(BigDecimal.valueOf(span)).longValue(), ChronoUnit.MICROS);
    }
    return Centesimals.rounded(
        ((BigDecimal) high).subtract((BigDecimal) low).multiply(share).add((BigDecimal) low));
  }

  private static int longestRun(List<?> keys) {
    int best = 0;
    int bestLength = 0;
    for (int start = 0, end = 1; end <= keys.size(); end++) {
      if (end == keys.size() || Values.compare(keys.get(start), keys.get(end)) != 0) {
        if (end - start > bestLength) {
          best = start;
          bestLength = end - start;
        }
        start = end;
      }
    }
    return best;
  }
}
