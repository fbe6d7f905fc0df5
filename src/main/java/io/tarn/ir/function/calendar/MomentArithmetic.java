package io.tarn.ir.function.calendar;

import io.tarn.ir.error.CalendarError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The operators of dates, times and intervals. An infinite value stays what it is. */
public final class MomentArithmetic {
  private static final String EITHER_IS_LONG =
      CalendarSql.isLong("{0}") + " OR " + CalendarSql.isLong("{1}");

  /** (date, days). */
  public static final ScalarFunction ADD_DAYS = days("add_days", 1);

  public static final ScalarFunction SUBTRACT_DAYS = days("subtract_days", -1);

  public static final ScalarFunction DAYS_BETWEEN =
      ScalarFunction.of(
              "days_between",
              a ->
                  finite((LocalDate) a[0], "dates").toEpochDay()
                      - finite((LocalDate) a[1], "dates").toEpochDay())
          .duckDb(CalendarSql.usually("CAST({0} - {1} AS INTEGER)", "{0}", "{1}"));

  /** (timestamp, instant or time, interval, zone). A time wraps around midnight. */
  public static final ScalarFunction ADD = shift("add_span", "+", UnaryOperator.identity());

  public static final ScalarFunction SUBTRACT =
      shift("subtract_span", "-", IntervalArithmetic::negate);

  /** Of two timestamps, instants or times. */
  public static final ScalarFunction DIFFERENCE =
      ScalarFunction.of("moment_difference", a -> difference(a[0], a[1]))
          .duckDb(call ->
              Templates.argumentType(call, 0) instanceof Type.Time
                  ? null
                  : CalendarSql.usually("({0} - {1})", "{0}", "{1}"));

  /** (date, time), or with a time that has an offset an instant. */
  public static final ScalarFunction AT_TIME =
      ScalarFunction.of("date_at_time", a -> atTime((LocalDate) a[0], a[1]));

  /** (later, earlier, zone): the difference in years, months and days. */
  public static final ScalarFunction AGE =
      ScalarFunction.specialised(
          "age",
          call -> {
            ZoneId zone = TimeZones.ofCall(call);
            return a ->
                Values.compare(a[0], a[1]) < 0
                    ? IntervalArithmetic.negate(age(reading(a[1], zone), reading(a[0], zone)))
                    : age(reading(a[0], zone), reading(a[1], zone));
          });

  /** (start, end, start, end), of which either end of a period may come first, or be unknown. */
  public static final ScalarFunction OVERLAPS =
      ScalarFunction.of("overlaps", a -> overlaps(period(a[0], a[1]), period(a[2], a[3])))
          .acceptingNulls();

  public static final ScalarFunction IS_FINITE =
      ScalarFunction.of("is_finite_moment", a -> Timeline.isFinite(a[0]));

  public static final ScalarFunction ADD_INTERVALS =
      ScalarFunction.of(
              "add_intervals", a -> IntervalArithmetic.add((Interval) a[0], (Interval) a[1]))
          .duckDb(Templates.unless(EITHER_IS_LONG, "({0} + {1})"));
  public static final ScalarFunction SUBTRACT_INTERVALS =
      ScalarFunction.of(
              "subtract_intervals",
              a ->
                  IntervalArithmetic.add(
                      (Interval) a[0], IntervalArithmetic.negate((Interval) a[1])))
          .duckDb(Templates.unless(EITHER_IS_LONG, "({0} - {1})"));
  public static final ScalarFunction NEGATE_INTERVAL =
      ScalarFunction.of("negate_interval", a -> IntervalArithmetic.negate((Interval) a[0]));

  /** (interval, DOUBLE). */
  public static final ScalarFunction MULTIPLY_INTERVAL =
      ScalarFunction.of(
              "multiply_interval", a -> IntervalArithmetic.multiply((Interval) a[0], (Double) a[1]))
          .duckDb(MomentArithmetic::multipleSql);

  public static final ScalarFunction DIVIDE_INTERVAL =
      ScalarFunction.of(
          "divide_interval", a -> IntervalArithmetic.divide((Interval) a[0], (Double) a[1]));
  public static final ScalarFunction JUSTIFY_HOURS =
      ScalarFunction.of("justify_hours", a -> IntervalArithmetic.justifyHours((Interval) a[0]));
  public static final ScalarFunction JUSTIFY_DAYS =
      ScalarFunction.of("justify_days", a -> IntervalArithmetic.justifyDays((Interval) a[0]));
  public static final ScalarFunction JUSTIFY =
      ScalarFunction.of("justify_interval", a -> IntervalArithmetic.justify((Interval) a[0]));

  private record Period(Object start, @Nullable Object end) {}

  private MomentArithmetic() {}

  /** The reading of a timestamp or an instant. */
  static LocalDateTime reading(Object moment, ZoneId zone) {
    return moment instanceof Instant instant
        ? TimeZones.reading(instant, zone)
        : (LocalDateTime) moment;
  }

  private static ScalarFunction days(String name, int sign) {
    return ScalarFunction.of(
            name,
            a ->
                Timeline.isFinite(a[0])
                    ? Timeline.checked(((LocalDate) a[0]).plusDays(sign * (Long) a[1]))
                    : a[0])
        .duckDb(
            Templates.unless(
                CalendarSql.isUnusual("{0}") + " OR {1} NOT BETWEEN -999999 AND 999999",
                sign > 0 ? "({0} + {1})" : "({0} - {1})"));
  }

  private static ScalarFunction shift(
      String name, String symbol, UnaryOperator<Interval> direction) {
    return ScalarFunction.specialised(
            name,
            call -> {
              ZoneId zone = TimeZones.ofCall(call);
              return a ->
                  Timeline.isFinite(a[0])
                      ? shifted(a[0], direction.apply((Interval) a[1]), zone)
                      : a[0];
            })
        .duckDb(call -> shiftSql(call, "({0} " + symbol + " {1})"));
  }

  private static @Nullable String shiftSql(Expr.Call call, String sum) {
    if (!CalendarSql.holdsReading(call, 0)) {
      return null;
    }
    return Templates.constant(call, 1) instanceof Interval span && isModest(span)
        ? CalendarSql.usually(sum, "{0}")
        : Templates.unless(CalendarSql.isUnusual("{0}") + " OR " + CalendarSql.isLong("{1}"), sum);
  }

  /** Whether no part is more than about a century. */
  private static boolean isModest(Interval span) {
    return Math.abs((long) span.months()) <= 1200
        && Math.abs((long) span.days()) <= 36_525
        && Math.abs(span.microseconds() / Timeline.DAY) <= 36_525;
  }

  /** A whole number of a unit, as in {@code n * interval '1 day'}, spills nothing. */
  private static @Nullable String multipleSql(Expr.Call call) {
    return Templates.constant(call, 0) instanceof Interval span
            && isModest(span)
            && Math.abs(span.microseconds()) <= Timeline.HOUR
        ? Templates.unless("{1} <> trunc({1}) OR abs({1}) > 50000", "({0} * CAST({1} AS BIGINT))")
        : null;
  }

  /** A finite moment plus a span. */
  public static Object shifted(Object moment, Interval span, ZoneId zone) {
    long withinDay = span.microseconds() % Timeline.DAY;
    return switch (moment) {
      case LocalTime time -> time.plus(withinDay, ChronoUnit.MICROS);
      case OffsetTime time -> time.plus(withinDay, ChronoUnit.MICROS);
      case Instant instant -> {
        // Months and days follow the clock on the wall, each by itself, and the time does not.
        Instant moved =
            span.months() == 0
                ? instant
                : TimeZones.instant(
                    TimeZones.reading(instant, zone).plusMonths(span.months()), zone);
        moved =
            span.days() == 0
                ? moved
                : TimeZones.instant(TimeZones.reading(moved, zone).plusDays(span.days()), zone);
        yield TimeZones.instant(
            TimeZones.reading(moved, ZoneOffset.UTC).plus(span.microseconds(), ChronoUnit.MICROS),
            ZoneOffset.UTC);
      }
      default ->
          Timeline.checked(
              ((LocalDateTime) moment)
                  .plusMonths(span.months())
                  .plusDays(span.days())
                  .plus(span.microseconds(), ChronoUnit.MICROS));
    };
  }

  private static Interval difference(Object left, Object right) {
    if (left instanceof LocalTime time) {
      return new Interval(
          0, 0, Timeline.microseconds(time) - Timeline.microseconds((LocalTime) right));
    }
    long end = Timeline.microseconds(finite(reading(left, ZoneOffset.UTC), "timestamps"));
    long start = Timeline.microseconds(finite(reading(right, ZoneOffset.UTC), "timestamps"));
    try {
      return IntervalArithmetic.justifyHours(new Interval(0, 0, Math.subtractExact(end, start)));
    } catch (ArithmeticException _) {
      throw IntervalArithmetic.outOfRange();
    }
  }

  private static Object atTime(LocalDate date, Object time) {
    LocalDateTime midnight = Timeline.midnight(date);
    if (time instanceof OffsetTime zoned) {
      return TimeZones.instant(
          (LocalDateTime) atTime(date, zoned.toLocalTime()), zoned.getOffset());
    }
    return Timeline.isFinite(midnight) ? date.atTime((LocalTime) time) : midnight;
  }

  /** A month that is borrowed has the days of the earlier moment's month. */
  private static Interval age(LocalDateTime later, LocalDateTime earlier) {
    if (!Timeline.isFinite(later) || !Timeline.isFinite(earlier)) {
      throw CalendarError.MOMENT_RANGE.error("timestamp");
    }
    long time =
        Timeline.microseconds(later.toLocalTime()) - Timeline.microseconds(earlier.toLocalTime());
    int days = later.getDayOfMonth() - earlier.getDayOfMonth() - (time < 0 ? 1 : 0);
    int months =
        (later.getYear() - earlier.getYear()) * 12
            + later.getMonthValue()
            - earlier.getMonthValue();
    return new Interval(
        days < 0 ? months - 1 : months,
        days < 0 ? days + earlier.toLocalDate().lengthOfMonth() : days,
        Math.floorMod(time, Timeline.DAY));
  }

  private static @Nullable Period period(@Nullable Object first, @Nullable Object second) {
    if (first == null) {
      return second == null ? null : new Period(second, null);
    }
    return second != null && Values.compare(first, second) > 0
        ? new Period(second, first)
        : new Period(first, second);
  }

  private static @Nullable Boolean overlaps(@Nullable Period first, @Nullable Period second) {
    if (first == null || second == null) {
      return null;
    }
    int order = Values.compare(first.start(), second.start());
    if (order > 0) {
      return overlaps(second, first);
    }
    if (order < 0 && first.end() != null && Values.compare(second.start(), first.end()) < 0) {
      return true;
    }
    return (first.end() == null || second.end() == null) ? null : Boolean.valueOf(order == 0);
  }

  private static <T> T finite(T value, String kind) {
    if (!Timeline.isFinite(value)) {
      throw CalendarError.INFINITE_DIFFERENCE.error(kind);
    }
    return value;
  }
}
