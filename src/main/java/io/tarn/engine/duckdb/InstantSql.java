package io.tarn.engine.duckdb;

import io.tarn.engine.sql.Instants;
import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.function.calendar.Timeline;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** Points in time in DuckDB's SQL. */
final class InstantSql {
  private InstantSql() {}

  /** SQL that turns a packed instant into a TIMESTAMPTZ. */
  static String withoutOffset(String packed) {
    return "make_timestamptz(CAST((%1$s - ((%1$s %% %2$s) + %2$s) %% %2$s) // %2$s AS BIGINT))"
        .formatted("CAST(" + packed + " AS HUGEINT)", Instants.OFFSET_SPAN);
  }

  /** SQL that gives a TIMESTAMP's microseconds. DuckDB has none for an infinity. */
  static String microsSql(String timestamp) {
    return once(
        timestamp,
        "COALESCE(epoch_us(%1$s), CASE %1$s WHEN 'infinity' THEN %2$d WHEN '-infinity' THEN -%2$d END)");
  }

  static String timestampSql(String micros) {
    return once(
        micros,
        "CASE %1$s WHEN %2$d THEN TIMESTAMP 'infinity' WHEN -%2$d THEN TIMESTAMP '-infinity' ELSE make_timestamp(%1$s) END");
  }

  private static String once(String value, String format) {
    return value.indexOf('(') < 0 && value.indexOf('{') < 0
        ? format.formatted(value, Long.MAX_VALUE)
        : "invoke(lambda held: " + format.formatted("held", Long.MAX_VALUE) + ", " + value + ")";
  }

  /** The text that DuckDB casts to a date, a timestamp or an instant. */
  static String spelling(Object value) {
    Object local =
        value instanceof Instant instant
            ? Instants.inUtc(instant)
            : value instanceof LocalDate date ? Instants.ofHeld(date) : value;
    if (!Timeline.isFinite(local)) {
      return Timeline.infinity(local) > 0 ? "infinity" : "-infinity";
    }
    String text =
        local instanceof LocalDateTime moment
            ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment)
            : local.toString();
    return text.startsWith("+") ? text.substring(1) : text;
  }

  /** Reads the text to which DuckDB casts a date. */
  static LocalDate date(String text) {
    return DateInput.in(ZoneOffset.UTC).date(text.replace("(BC)", "BC"));
  }
}
