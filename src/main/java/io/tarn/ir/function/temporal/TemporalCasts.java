package io.tarn.ir.function.temporal;

import io.tarn.ir.error.DataError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Conversions among dates and times, and between them and numbers. */
public final class TemporalCasts {
  /** Rounds to the target's accuracy, and keeps the local time where an offset is dropped. */
  public static final Cast CONVERT =
      Cast.of("convert_moment", TemporalCasts::converter, TemporalCasts::convertSql);

  /** The TIMESTAMP in UTC of a value with an offset. */
  public static final ScalarFunction TO_UTC =
      ScalarFunction.of("to_utc", arguments -> Moments.utc((OffsetDateTime) arguments[0]))
          // The last four digits hold the offset. The bias makes the division round down.
          .duckDb(
              "make_timestamp(CAST((CAST({0} AS HUGEINT) + 1000000000000000000000) // 10000 - 100000000000000000 AS BIGINT))");

  /** A number of days from day zero, as a DATETIME or SMALL_DATETIME. */
  public static final Cast FROM_DAYS = Cast.of("from_days", TemporalCasts::fromDays);

  /** The days from day zero, as a DOUBLE or a decimal. */
  public static final ScalarFunction TO_DAYS =
      ScalarFunction.specialised("to_days", TemporalCasts::toDays);

  /** A number of seconds from 1970 as a TIMESTAMP; NULL if it is out of range. */
  public static final ScalarFunction FROM_EPOCH_SECONDS =
      ScalarFunction.of("from_epoch_seconds", arguments -> fromEpoch((Number) arguments[0]));

  /** The seconds from 1970, as a BIGINT or a DOUBLE. */
  public static final ScalarFunction TO_EPOCH_SECONDS =
      ScalarFunction.specialised(
          "to_epoch_seconds",
          call ->
              arguments -> {
                OffsetDateTime moment = Moments.of(arguments[0]);
                return call.type() instanceof Type.Int
                    ? (Object) moment.toEpochSecond()
                    : (Object) (moment.toEpochSecond() + moment.getNano() / 1e9);
              });

  private static final BigDecimal TICKS_PER_DAY = BigDecimal.valueOf(Moments.TICKS_PER_DAY);

  /** Beyond every type's range, but well within that of Java's dates. */
  private static final double MOST_DAYS = 1e7;

  private TemporalCasts() {}

  private static Body converter(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    Type target = call.type();
    boolean showsThirds = source == Type.Simple.DATETIME && Moments.scaleOf(target) > 3;
    return arguments -> {
      Object value = showsThirds ? Moments.unrounded((LocalDateTime) arguments[0]) : arguments[0];
      Object result = Moments.fit(Moments.of(value), target);
      if (result == null) {
        throw DataError.DATE_OUT_OF_RANGE.error(TypeLabel.of(source), TypeLabel.of(target));
      }
      return result;
    };
  }

  private static @Nullable String convertSql(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    Type target = call.type();
    if (source instanceof Type.TimestampWithOffset || target instanceof Type.TimestampWithOffset) {
      return null;
    }
    if (source instanceof Type.Time) {
      return target instanceof Type.Time && keepsDigits(source, target) ? "{0}" : null;
    }
    if (target == Type.Simple.DATE) {
      return "CAST({0} AS DATE)";
    }
    String same = target instanceof Type.Time ? "CAST({0} AS TIME)" : "CAST({0} AS TIMESTAMP)";
    if (target == Type.Simple.SMALL_DATETIME) {
      return null;
    }
    if (target == Type.Simple.DATETIME) {
      String inRange = "{0} >= DATE '1753-01-01'";
      return Templates.when(
          source instanceof Type.Timestamp ? inRange + " AND " + wholeIn(10_000) : inRange, same);
    }
    if (source == Type.Simple.DATETIME && Moments.scaleOf(target) > 3) {
      return Templates.when(wholeIn(10_000), same);
    }
    return keepsDigits(source, target)
        ? same
        : Templates.when(wholeIn(Moments.nanosPerUnit(Moments.scaleOf(target)) / 1000), same);
  }

  private static boolean keepsDigits(Type source, Type target) {
    return Math.min(Moments.scaleOf(source), 6) <= Moments.scaleOf(target);
  }

  private static String wholeIn(long micros) {
    return "epoch_us({0}) % " + micros + " = 0";
  }

  private static Body fromDays(Expr.Call call) {
    return arguments -> {
      LocalDateTime result = null;
      if (!(arguments[0] instanceof Number days) || Math.abs(days.doubleValue()) < MOST_DAYS) {
        result = Moments.ofTicks(ticksIn(arguments[0]), call.type());
      }
      if (result == null) {
        throw Numbers.overflow(call.type());
      }
      return result;
    };
  }

  private static long ticksIn(Object days) {
    return Numbers.exact(days)
        .multiply(TICKS_PER_DAY)
        .setScale(0, RoundingMode.HALF_UP)
        .longValue();
  }

  private static Body toDays(Expr.Call call) {
    if (call.type() instanceof Type.Decimal(_, int scale)) {
      return arguments ->
          BigDecimal.valueOf(Moments.ticksOf((LocalDateTime) arguments[0]))
              .divide(TICKS_PER_DAY, scale, RoundingMode.HALF_UP);
    }
    return arguments ->
        (double) Moments.ticksOf((LocalDateTime) arguments[0]) / Moments.TICKS_PER_DAY;
  }

  private static @Nullable LocalDateTime fromEpoch(Number seconds) {
    if (!(Math.abs(seconds.doubleValue()) < MOST_DAYS * 86_400)) {
      return null;
    }
    long micros =
        Numbers.exact(seconds).setScale(6, RoundingMode.HALF_UP).unscaledValue().longValue();
    return TemporalArithmetic.gregorian(
        LocalDate.EPOCH.atStartOfDay().plus(micros, ChronoUnit.MICROS));
  }
}
