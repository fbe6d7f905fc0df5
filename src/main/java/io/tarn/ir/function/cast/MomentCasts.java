package io.tarn.ir.function.cast;

import io.tarn.ir.error.CalendarError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.calendar.TimeZones;
import io.tarn.ir.function.calendar.Timeline;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's conversions among dates, times and intervals. */
public final class MomentCasts {
  /** (value, the constant name of a time zone). It rounds to the target's scale. */
  public static final ScalarFunction CONVERT =
      ScalarFunction.specialised("cast_moment", MomentCasts::converter).duckDb(MomentCasts::sql);

  private static final int FULL_SCALE = 6;

  private MomentCasts() {}

  private static Body converter(Expr.Call call) {
    ZoneId zone = ZoneId.of((String) Objects.requireNonNull(Templates.constant(call, 1)));
    return switch (call.type()) {
      case Type.Timestamp(int scale, _) -> a -> Timeline.rounded(reading(a[0], zone), scale);
      case Type.Instant(int scale) -> a -> Timeline.rounded(instant(a[0], zone), scale);
      case Type.Time(int scale) ->
          a -> Timeline.isFinite(a[0]) ? Timeline.rounded(time(a[0], zone), scale) : null;
      case Type.TimeWithOffset(int scale) ->
          a -> Timeline.isFinite(a[0]) ? Timeline.rounded(timeWithOffset(a[0], zone), scale) : null;
      case Type.TimestampWithOffset _ -> a -> withOffset(instant(a[0], zone), zone);
      case Type.Simple.INTERVAL -> a -> new Interval(0, 0, Timeline.microseconds((LocalTime) a[0]));
      default -> a -> Timeline.day(reading(a[0], zone));
    };
  }

  private static LocalDateTime reading(Object value, ZoneId zone) {
    return switch (value) {
      case LocalDate date -> Timeline.midnight(date);
      case Instant instant -> TimeZones.reading(instant, zone);
      default -> (LocalDateTime) value;
    };
  }

  private static Instant instant(Object value, ZoneId zone) {
    return switch (value) {
      case Instant instant -> instant;
      case OffsetDateTime instant -> instant.toInstant();
      default -> TimeZones.instant(reading(value, zone), zone);
    };
  }

  private static OffsetDateTime withOffset(Instant instant, ZoneId zone) {
    if (!Timeline.isFinite(instant)) {
      throw CalendarError.MOMENT_RANGE.error("timestamp");
    }
    return OffsetDateTime.ofInstant(instant, zone);
  }

  private static LocalTime time(Object value, ZoneId zone) {
    return switch (value) {
      case LocalTime time -> time;
      case OffsetTime time -> time.toLocalTime();
      case Interval interval -> Timeline.time(Math.floorMod(interval.microseconds(), Timeline.DAY));
      default -> reading(value, zone).toLocalTime();
    };
  }

  private static OffsetTime timeWithOffset(Object value, ZoneId zone) {
    return switch (value) {
      case OffsetTime time -> time;
      case LocalTime time ->
          time.atOffset(LocalDate.now(zone).atTime(time).atZone(zone).getOffset());
      default -> OffsetTime.ofInstant((Instant) value, zone);
    };
  }

  private static @Nullable String sql(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    Type target = call.type();
    boolean shifts = source instanceof Type.Instant != target instanceof Type.Instant;
    if (!isOnTimeline(source)
        || !isOnTimeline(target)
        || scaleOf(target) < scaleOf(source)
        || (shifts && !"UTC".equals(Templates.constant(call, 1)))) {
      return null;
    }
    return target == Type.Simple.DATE
        ? "CAST({0} AS DATE)"
        : Templates.orJava("TRY_CAST({0} AS TIMESTAMP)");
  }

  private static boolean isOnTimeline(Type type) {
    return type == Type.Simple.DATE
        || type instanceof Type.Timestamp
        || type instanceof Type.Instant;
  }

  /** A date cuts the time off, whatever its scale. */
  private static int scaleOf(Type type) {
    return switch (type) {
      case Type.Timestamp(int scale, _) -> Math.min(scale, FULL_SCALE);
      case Type.Instant(int scale) -> scale;
      default -> FULL_SCALE;
    };
  }
}
