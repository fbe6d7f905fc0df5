package io.tarn.ir.function.array;

import io.tarn.ir.error.ArrayError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.calendar.MomentArithmetic;
import io.tarn.ir.function.calendar.Timeline;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Arrays of evenly spaced values, from a first to a last by a step. Their elements are computed
 * when they are read.
 */
public final class Progressions {
  private static final int MOST_IRREGULAR = 1 << 24;

  /** All three arguments have the type of the elements. */
  public static final ScalarFunction NUMBERS =
      ScalarFunction.of("progression", a -> numbers(a[0], a[1], a[2]))
          .duckDb(call ->
              Templates.argumentType(call, 0) instanceof Type.Int type
                  ? Templates.unless(
                      "{2} = 0",
                      "list_transform(%s, lambda n: %s)"
                          .formatted(wholeNumbers(), Templates.cast("n", type)))
                  : null);

  /**
   * Of timestamps or instants. The step is an interval, and a constant that names a time zone
   * follows it.
   */
  public static final ScalarFunction MOMENTS =
      ScalarFunction.specialised(
          "progression_of_moments",
          call -> {
            ZoneId zone = ZoneId.of((String) Objects.requireNonNull(Templates.constant(call, 3)));
            return a -> moments(a[0], a[1], (Interval) a[2], zone);
          });

  /** The elements of either as rows, which an engine streams. */
  public static final TableFunction ROWS =
      new TableFunction("progression", Progressions::rows, Progressions::rowsSql);

  private Progressions() {}

  /** The rows of an array if it is a progression; otherwise null. */
  public static @Nullable Plan streamed(Expr array, Column element) {
    return array instanceof Expr.Call(var function, var arguments, _)
            && (function.equals(NUMBERS) || function.equals(MOMENTS))
        ? new Plan.TableCall(ROWS, arguments, List.of(element))
        : null;
  }

  private static TableFunction.RowsBody rows(Plan.TableCall call) {
    ScalarFunction entry = call.arguments().size() == 3 ? NUMBERS : MOMENTS;
    Body body =
        entry
            .java()
            .bodyFor(
                new Expr.Call(
                    entry, call.arguments(), new Type.Array(call.columns().getFirst().type())));
    return arguments -> {
      Object[] present = Arrays.stream(arguments).filter(Objects::nonNull).toArray();
      return present.length == arguments.length && body.apply(present) instanceof List<?> elements
          ? new Lazy<@Nullable Object[]>(elements.size(), i -> new Object[] {elements.get((int) i)})
          : List.of();
    };
  }

  private static @Nullable String rowsSql(Plan.TableCall call) {
    Type type = call.columns().getFirst().type();
    if (type instanceof Type.Int
        && call.arguments().get(2) instanceof Expr.Constant(Long step, _)
        && step != 0) {
      return "SELECT %s FROM %s AS series(n)"
          .formatted(Templates.cast("series.n", type), wholeNumbers());
    }
    // DuckDB's timestamps know no zone, and its steps must not point both ways.
    if (call.arguments().get(2)
            instanceof Expr.Constant(Interval(int months, int days, long microseconds), _)
        && call.arguments().get(3) instanceof Expr.Constant(String zone, _)
        && ((months == 0 && days == 0) || ZoneId.of(zone).normalized().equals(ZoneOffset.UTC))
        && (months > 0 || days > 0 || microseconds > 0)
            != (months < 0 || days < 0 || microseconds < 0)) {
      return "SELECT * FROM generate_series({0}, {1}, to_months(%d) + to_days(%d) + to_microseconds(%d))"
          .formatted(months, days, microseconds);
    }
    return null;
  }

  private static String wholeNumbers() {
    return "generate_series(CAST({0} AS BIGINT), CAST({1} AS BIGINT), CAST({2} AS BIGINT))";
  }

  private static List<?> numbers(Object first, Object last, Object step) {
    BigDecimal start = Numbers.exact(first);
    BigDecimal stride = Numbers.exact(step);
    long count = count(Numbers.exact(last).subtract(start), stride);
    return first instanceof Long whole
        ? new Lazy<>(count, i -> whole + i * (Long) step)
        : new Lazy<>(
            count, i -> i == 0 ? start : start.add(stride.multiply(BigDecimal.valueOf(i))));
  }

  private static long count(BigDecimal span, BigDecimal step) {
    if (step.signum() == 0) {
      throw ArrayError.ZERO_STEP.error();
    }
    BigDecimal count = span.divide(step, 0, RoundingMode.FLOOR).add(BigDecimal.ONE);
    return count.max(BigDecimal.ZERO).min(BigDecimal.valueOf(Integer.MAX_VALUE)).longValue();
  }

  /**
   * Each is the one before plus the step, so a series of months from the 31st stays on the 28th
   * after February.
   */
  private static List<?> moments(Object first, Object last, Interval step, ZoneId zone) {
    int direction = step.compareTo(Interval.ZERO);
    if (direction == 0) {
      throw ArrayError.ZERO_STEP.error();
    }
    if (!Timeline.isFinite(first) || !Timeline.isFinite(last)) {
      throw GeneralError.UNSUPPORTED.error("a series with an infinite bound");
    }
    if (step.months() == 0 && (step.days() == 0 || zone.getRules().isFixedOffset())) {
      Temporal start = (Temporal) first;
      Duration stride = Duration.ofDays(step.days()).plus(step.microseconds(), ChronoUnit.MICROS);
      long count = count(seconds(Duration.between(start, (Temporal) last)), seconds(stride));
      return new Lazy<>(count, i -> start.plus(stride.multipliedBy(i)));
    }
    List<Object> moments = new ArrayList<>();
    for (Object next = first;
        Integer.signum(Values.compare(next, last)) != Integer.signum(direction);
        next = MomentArithmetic.shifted(next, step, zone)) {
      if (moments.size() == MOST_IRREGULAR) {
        throw GeneralError.LIMIT_EXCEEDED.error(
            "the rows of a series of days or months", MOST_IRREGULAR);
      }
      moments.add(next);
    }
    return moments;
  }

  private static BigDecimal seconds(Duration span) {
    return BigDecimal.valueOf(span.getSeconds()).add(BigDecimal.valueOf(span.getNano(), 9));
  }

  /** A list that would be longer than any can be ends with an error. */
  private static final class Lazy<T> extends AbstractList<T> implements RandomAccess {
    private final int size;
    private final LongFunction<T> element;

    Lazy(long size, LongFunction<T> element) {
      this.size = (int) size;
      this.element = element;
    }

    @Override
    public T get(int index) {
      if (Objects.checkIndex(index, size) == Integer.MAX_VALUE - 1) {
        throw GeneralError.LIMIT_EXCEEDED.error("the rows of this series", index);
      }
      return element.apply(index);
    }

    @Override
    public int size() {
      return size;
    }
  }
}
