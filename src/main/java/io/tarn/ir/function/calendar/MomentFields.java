package io.tarn.ir.function.calendar;

import io.tarn.ir.error.CalendarError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes moments and intervals apart by a unit that is named in text. */
public final class MomentFields {
  private static final Map<Unit, String> FIELDS_IN_SQL =
      Map.of(
          Unit.MINUTE, "minute",
          Unit.HOUR, "hour",
          Unit.DAY, "day",
          Unit.WEEK, "weekofyear",
          Unit.MONTH, "month",
          Unit.QUARTER, "quarter",
          Unit.YEAR, "year",
          Unit.DAY_OF_WEEK, "dayofweek",
          Unit.ISO_DAY_OF_WEEK, "isodow",
          Unit.DAY_OF_YEAR, "dayofyear");

  /** (unit, value, zone), as a DOUBLE or exactly, by the call's type. */
  public static final ScalarFunction EXTRACT =
      ScalarFunction.specialised("extract_field", MomentFields::extractor)
          .duckDb(MomentFields::extractSql);

  /** (unit, value, zone). */
  public static final ScalarFunction TRUNCATE =
      ScalarFunction.specialised(
              "truncate_moment",
              call -> {
                ZoneId zone = TimeZones.ofCall(call);
                Function<String, Unit> units = truncationUnits(call.type());
                return a ->
                    switch (a[1]) {
                      case Instant instant ->
                          Truncation.instant(instant, units.apply((String) a[0]), zone);
                      case Interval interval ->
                          Truncation.interval(interval, units.apply((String) a[0]));
                      default ->
                          Truncation.reading((LocalDateTime) a[1], units.apply((String) a[0]));
                    };
              })
          .duckDb(MomentFields::truncateSql);

  /** (unit, instant, the name of a zone). */
  public static final ScalarFunction TRUNCATE_IN_ZONE =
      ScalarFunction.specialised(
          "truncate_in_zone",
          call -> {
            Function<String, Unit> units = truncationUnits(call.type());
            Function<String, ZoneId> zones = Recent.remembering(TimeZones::named);
            return a ->
                Truncation.instant(
                    (Instant) a[1], units.apply((String) a[0]), zones.apply((String) a[2]));
          });

  /** (stride, timestamp or instant, origin). */
  public static final ScalarFunction BIN =
      ScalarFunction.of(
          "date_bin",
          a -> {
            LocalDateTime start =
                Truncation.bin(
                    (Interval) a[0],
                    MomentArithmetic.reading(a[1], ZoneOffset.UTC),
                    MomentArithmetic.reading(a[2], ZoneOffset.UTC));
            return a[1] instanceof Instant ? TimeZones.instant(start, ZoneOffset.UTC) : start;
          });

  private MomentFields() {}

  /** The narrowest exact type of a field of a type's values. */
  public static Type exactType(@Nullable Object unitName, Type type) {
    Unit unit = unitName instanceof String name ? Unit.find(name) : null;
    if (unit == null || (unit == Unit.JULIAN && type != Type.Simple.DATE)) {
      return Type.Simple.NUMBER;
    }
    int scale = Extraction.scale(unit, type);
    return new Type.Decimal(unit == Unit.EPOCH ? 16 + scale : 10, scale);
  }

  private static Function<String, Unit> units(
      Type type, Predicate<Unit> known, Predicate<Unit> suitable) {
    return Recent.remembering(name -> {
      Unit unit = Unit.find(name);
      if (unit == null || !suitable.test(unit)) {
        CalendarError error =
            unit != null && known.test(unit)
                ? CalendarError.UNSUITABLE_UNIT
                : CalendarError.UNKNOWN_UNIT;
        throw error.error(name.toLowerCase(Locale.ROOT), TypeIdentity.name(type));
      }
      return unit;
    });
  }

  private static Function<String, Unit> truncationUnits(Type type) {
    return units(
        type,
        unit -> unit.isAtMost(Unit.TIMEZONE_MINUTE),
        unit -> unit.isAtMost(Unit.MILLENNIUM) && Extraction.suits(unit, type));
  }

  private static Body extractor(Expr.Call call) {
    ZoneId zone = TimeZones.ofCall(call);
    Type type = Templates.argumentType(call, 1);
    Function<String, Unit> units = units(type, _ -> true, unit -> Extraction.suits(unit, type));
    boolean exact = call.type() != Type.Simple.DOUBLE;
    return a -> {
      Unit unit = units.apply((String) a[0]);
      if (Timeline.isFinite(a[1])) {
        BigDecimal field = Extraction.field(unit, a[1], zone);
        return exact ? field : (Object) floating(unit, field);
      }
      if (exact && Extraction.onlyGrows(unit)) {
        throw GeneralError.UNSUPPORTED
            .error("infinite values of type numeric")
            .withHint("date_part gives a double precision, which can be infinite.");
      }
      return Extraction.onlyGrows(unit)
          ? Double.valueOf(Timeline.infinity(a[1]) * Double.POSITIVE_INFINITY)
          : null;
    };
  }

  /**
   * PostgreSQL adds the fraction to the whole seconds, which may differ from the nearest double.
   */
  private static double floating(Unit unit, BigDecimal field) {
    if (unit != Unit.SECOND && unit != Unit.MILLISECOND) {
      return field.doubleValue();
    }
    long microseconds = field.unscaledValue().longValue();
    long fraction = microseconds % Timeline.SECOND;
    double size = unit == Unit.SECOND ? 1e6 : 1e3;
    return (microseconds - fraction) / size + fraction / size;
  }

  private static @Nullable Unit constantUnit(Expr.Call call) {
    return Templates.constant(call, 0) instanceof String name
            && Unit.find(name) instanceof Unit unit
            && CalendarSql.holdsReading(call, 1)
            && Extraction.suits(unit, Templates.argumentType(call, 1))
        ? unit
        : null;
  }

  /**
   * DuckDB counts a year as 360 days, so it is left only the seconds of an interval with no months.
   */
  private static @Nullable String extractFromIntervalSql(Expr.Call call, Unit unit) {
    if (unit == Unit.EPOCH) {
      String seconds =
          call.type() == Type.Simple.DOUBLE
              ? "CAST(epoch_us({1}) - day({1}) * 86400000000 AS DOUBLE) / 1e6 + day({1}) * 86400"
              : "CAST(epoch_us({1}) AS DECIMAL(24,0)) * 0.000001";
      return Templates.unless(
          "year({1}) <> 0 OR month({1}) <> 0 OR " + CalendarSql.isLong("{1}"),
          Templates.typed(call, seconds));
    }
    return EnumSet.of(Unit.MINUTE, Unit.HOUR, Unit.DAY, Unit.MONTH, Unit.YEAR).contains(unit)
        ? Templates.typed(call, FIELDS_IN_SQL.get(unit) + "({1})")
        : null;
  }

  private static @Nullable String extractSql(Expr.Call call) {
    if (Templates.argumentType(call, 1) == Type.Simple.INTERVAL
        && Templates.constant(call, 0) instanceof String name
        && Unit.find(name) instanceof Unit known) {
      return extractFromIntervalSql(call, known);
    }
    Unit unit = constantUnit(call);
    String field =
        unit == null
            ? null
            : unit == Unit.EPOCH
                ? "CAST(epoch_us({1}) AS DECIMAL(24,0)) * 0.000001"
                : FIELDS_IN_SQL.containsKey(unit) ? FIELDS_IN_SQL.get(unit) + "({1})" : null;
    if (unit == Unit.EPOCH && call.type() == Type.Simple.DOUBLE) {
      // Only so many microseconds are exact in a double.
      return Templates.unless(
          "{1} NOT BETWEEN DATE '1700-01-01' AND DATE '2250-01-01'",
          "CAST(epoch_us({1}) AS DOUBLE) / 1e6");
    }
    return field == null || call.type() == Type.Simple.NUMBER
        ? null
        : CalendarSql.usually(Templates.typed(call, field), "{1}");
  }

  private static @Nullable String truncateSql(Expr.Call call) {
    return constantUnit(call) instanceof Unit unit && unit.isAtMost(Unit.YEAR)
        ? CalendarSql.usually(
            "CAST(date_trunc('" + unit.name().toLowerCase(Locale.ROOT) + "', {1}) AS TIMESTAMP)",
            "{1}")
        : null;
  }
}
