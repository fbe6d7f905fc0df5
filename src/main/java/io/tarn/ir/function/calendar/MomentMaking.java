package io.tarn.ir.function.calendar;

import com.google.common.base.Strings;
import com.google.common.math.DoubleMath;
import io.tarn.ir.error.CalendarError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Makes moments and intervals from numbers, and moves moments between zones. */
public final class MomentMaking {
  private static final Pattern SIGNED_OFFSET = Pattern.compile("[+-][\\d:]+");

  /** (year, month, day). A negative year is BC. */
  public static final ScalarFunction DATE =
      ScalarFunction.of("make_date", MomentMaking::date)
          .duckDb(
              Templates.unless(
                  "{0} NOT BETWEEN 1 AND 9999 OR {1} NOT BETWEEN 1 AND 12 OR {2} NOT BETWEEN 1 AND 28",
                  "make_date({0}, {1}, {2})"));

  /** (hour, minute, seconds as a DOUBLE). */
  public static final ScalarFunction TIME =
      ScalarFunction.of("make_time", a -> Timeline.timeWithinDay(time(a, 0)));

  /** Takes the arguments of both. */
  public static final ScalarFunction TIMESTAMP =
      ScalarFunction.of("make_timestamp", MomentMaking::timestamp);

  /** Takes also a zone, whose offset in digits counts east. */
  public static final ScalarFunction INSTANT_IN_ZONE =
      ScalarFunction.of("make_instant", a -> TimeZones.instant(timestamp(a), zone((String) a[6])));

  /** (years, months, weeks, days, hours, minutes, seconds as a DOUBLE). */
  public static final ScalarFunction INTERVAL =
      ScalarFunction.of("make_interval", MomentMaking::interval);

  /** Takes the seconds since 1970 as a DOUBLE. */
  public static final ScalarFunction OF_EPOCH =
      ScalarFunction.of("instant_of_epoch", a -> ofEpoch((Double) a[0]))
          .duckDb(
              Templates.unless(
                  "{0} <> trunc({0}) OR abs({0}) > 8e9",
                  "make_timestamp(CAST({0} AS BIGINT) * 1000000)"));

  /**
   * (zone's name or interval, value): the reading of an instant there, the instant of a reading, or
   * a time with that offset.
   */
  public static final ScalarFunction AT_ZONE =
      ScalarFunction.specialised(
              "at_time_zone",
              _ -> {
                Function<Object, ZoneId> zones =
                    Recent.remembering(zone ->
                        zone instanceof Interval east
                            ? TimeZones.offset(east)
                            : TimeZones.named((String) zone));
                return a ->
                    Timeline.isFinite(a[1])
                        ? atZone(a[1], zones.apply(a[0]))
                        : atZone(a[1], ZoneOffset.UTC);
              })
          .duckDb(call ->
              Templates.constant(call, 0) instanceof String zone
                      && zone.equalsIgnoreCase("UTC")
                      && !(call.type() instanceof Type.TimeWithOffset)
                  ? "{1}"
                  : null);

  private MomentMaking() {}

  private static LocalDate date(Object[] parts) {
    int year = ((Long) parts[0]).intValue();
    Supplier<String> written =
        () -> String.format(Locale.ROOT, "%d-%02d-%02d", year, (Long) parts[1], (Long) parts[2]);
    try {
      LocalDate date =
          LocalDate.of(
              year == 0 ? Integer.MAX_VALUE : year < 0 ? year + 1 : year,
              ((Long) parts[1]).intValue(),
              ((Long) parts[2]).intValue());
      if (!Timeline.holds(date)) {
        throw CalendarError.MOMENT_VALUE_RANGE.error("date", written.get());
      }
      return date;
    } catch (DateTimeException _) {
      throw CalendarError.MOMENT_VALUE_RANGE.error("date field value", written.get());
    }
  }

  private static long time(Object[] parts, int first) {
    long hour = (Long) parts[first];
    long minute = (Long) parts[first + 1];
    double seconds = (Double) parts[first + 2];
    ClockText clock = new ClockText(hour, minute, 0, (long) Math.rint(seconds * Timeline.SECOND));
    if (hour < 0 || minute < 0 || !(seconds >= 0 && seconds <= 60) || !clock.isTimeOfDay()) {
      String shown = Double.toString(seconds).replaceFirst("\\.0$", "");
      throw CalendarError.MOMENT_VALUE_RANGE.error(
          "time field value",
          String.format(Locale.ROOT, "%d:%02d:%s", hour, minute, Strings.padStart(shown, 2, '0')));
    }
    return clock.total();
  }

  private static LocalDateTime timestamp(Object[] parts) {
    return Timeline.checked(date(parts).atStartOfDay().plus(time(parts, 3), ChronoUnit.MICROS));
  }

  private static ZoneId zone(String name) {
    if (!name.isEmpty() && Token.isDigit(name.charAt(0))) {
      throw CalendarError.UNSIGNED_ZONE
          .error(name)
          .withHint("Numeric time zones must have \"-\" or \"+\" as first character.");
    }
    if (!SIGNED_OFFSET.matcher(name).matches()) {
      return TimeZones.named(name);
    }
    try {
      return DateInput.in(ZoneOffset.UTC).timeWithOffset("00:00" + name).getOffset();
    } catch (SqlException _) {
      throw CalendarError.NUMERIC_ZONE_RANGE.error(name);
    }
  }

  /** PostgreSQL 15 does not check the sums, and gives an interval that has wrapped around. */
  private static Interval interval(Object[] parts) {
    double seconds = (Double) parts[6];
    if (!Double.isFinite(seconds)) {
      throw IntervalArithmetic.outOfRange();
    }
    double time = Math.rint(seconds * Timeline.SECOND);
    try {
      return new Interval(
          Math.toIntExact((Long) parts[0] * 12 + (Long) parts[1]),
          Math.toIntExact((Long) parts[2] * 7 + (Long) parts[3]),
          Math.addExact(
              Math.multiplyExact((Long) parts[4] * 60 + (Long) parts[5], Timeline.MINUTE),
              DoubleMath.roundToLong(time, RoundingMode.UNNECESSARY)));
    } catch (ArithmeticException _) {
      throw GeneralError.UNSUPPORTED.error("a make_interval that overflows an interval's fields");
    }
  }

  /** Counts from 2000, as PostgreSQL does, since that decides how a fraction rounds. */
  private static Instant ofEpoch(double seconds) {
    if (Double.isNaN(seconds)) {
      throw CalendarError.TIMESTAMP_OF_NAN.error();
    }
    if (Double.isInfinite(seconds)) {
      return Timeline.infiniteInstant((int) Math.signum(seconds));
    }
    long microseconds =
        (long)
            Math.rint((seconds - (double) Timeline.YEAR_2000 / Timeline.SECOND) * Timeline.SECOND);
    return TimeZones.instant(
        Timeline.reading(Timeline.YEAR_2000).plus(microseconds, ChronoUnit.MICROS), ZoneOffset.UTC);
  }

  private static Object atZone(Object value, ZoneId zone) {
    return switch (value) {
      case Instant instant -> TimeZones.reading(instant, zone);
      case OffsetTime time -> time.withOffsetSameInstant(zone.getRules().getOffset(Instant.now()));
      default -> TimeZones.instant((LocalDateTime) value, zone);
    };
  }
}
