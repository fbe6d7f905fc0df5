package io.tarn.ir.function.calendar;

import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.time.ZoneOffset;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the SQL of the calendar's entries shares. DuckDB is trusted with the years 1 to 9999, and
 * with instants only in UTC.
 */
public final class CalendarSql {
  private CalendarSql() {}

  static boolean isInUtc(Expr.Call call) {
    return TimeZones.ofCall(call).equals(ZoneOffset.UTC);
  }

  /**
   * Whether an argument is a date, a timestamp, or an instant whose reading is what DuckDB holds.
   */
  static boolean holdsReading(Expr.Call call, int index) {
    Type type = Templates.argumentType(call, index);
    return type == Type.Simple.DATE
        || type instanceof Type.Timestamp
        || (type instanceof Type.Instant && isInUtc(call));
  }

  /** Uses the SQL where these dates or timestamps are in the usual years. */
  public static String usually(String sql, String... moments) {
    return Templates.unless(
        Stream.of(moments).map(CalendarSql::isUnusual).collect(Collectors.joining(" OR ")), sql);
  }

  /**
   * Reads text by a literal for strptime, which is trusted for what it would write the same way.
   */
  public static String reading(String format, String type) {
    String read = "try_strptime({0}, " + format + ")";
    return Templates.when(
        "strftime(%1$s, %2$s) = {0} AND %1$s BETWEEN DATE '0001-01-01' AND DATE '9999-12-31'"
            .formatted(read, format),
        "CAST(" + read + " AS " + type + ")");
  }

  /** Whether any part of an interval is more than about a century. */
  static String isLong(String interval) {
    return "abs(year(%1$s)) > 100 OR abs(day(%1$s)) > 36525 OR abs(hour(%1$s)) > 876600"
        .formatted(interval);
  }

  static String isUnusual(String moment) {
    return moment + " NOT BETWEEN DATE '0001-01-08' AND DATE '9999-12-31'";
  }
}
