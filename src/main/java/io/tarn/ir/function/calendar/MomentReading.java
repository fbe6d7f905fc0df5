package io.tarn.ir.function.calendar;

import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The cast from text to a date or time, under the connection's settings. */
public final class MomentReading {
  /** (text, the instant that 'now' means, the order of a date's parts, zone). */
  public static final ScalarFunction READ =
      Cast.of("read_moment", MomentReading::reader, MomentReading::sql).failing();

  private MomentReading() {}

  public static boolean reads(Type type) {
    return TypeIdentity.category(type) == 'D';
  }

  private static Body reader(Expr.Call call) {
    ZoneId zone = TimeZones.ofCall(call);
    return a ->
        new DateInput(zone, (String) a[2], () -> (Instant) a[1]).read((String) a[0], call.type());
  }

  /**
   * DuckDB reads more than PostgreSQL does, so it is trusted only with text that it also writes.
   */
  private static @Nullable String sql(Expr.Call call) {
    boolean isDate = call.type() == Type.Simple.DATE;
    if (!isDate
        && !call.type().equals(new Type.Timestamp(6))
        && !(call.type().equals(new Type.Instant(6)) && CalendarSql.isInUtc(call))) {
      return null;
    }
    String value = "TRY_CAST({0} AS " + (isDate ? "DATE)" : "TIMESTAMP)");
    String compact = "try_strptime({0}, '%Y%m%d')";
    return "CASE WHEN CAST(%1$s AS VARCHAR) = {0} AND NOT (%2$s) THEN %1$s WHEN strftime(%3$s, '%%Y%%m%%d') = {0} AND NOT (%4$s) THEN CAST(%3$s AS %5$s) ELSE {java} END"
        .formatted(
            value,
            CalendarSql.isUnusual(value),
            compact,
            CalendarSql.isUnusual(compact),
            isDate ? "DATE" : "TIMESTAMP");
  }
}
