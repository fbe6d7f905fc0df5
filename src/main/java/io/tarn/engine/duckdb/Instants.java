package io.tarn.engine.duckdb;

import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.function.calendar.TimeZones;
import io.tarn.ir.function.calendar.Timeline;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;

/** Points in time as the numbers that DuckDB holds. */
final class Instants {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final BigInteger OFFSET_SPAN = BigInteger.valueOf(10_000);
  private static final int OFFSET_BIAS = 1000;

  private Instants() {}

  static long micros(LocalDateTime moment) {
    if (!Timeline.isFinite(moment)) {
      return Timeline.infinity(moment) * Long.MAX_VALUE;
    }
    return moment.toEpochSecond(ZoneOffset.UTC) * MICROS_PER_SECOND
        + moment.get(ChronoField.MICRO_OF_SECOND);
  }

  static LocalDateTime ofMicros(long micros) {
    if (Math.abs(micros) == Long.MAX_VALUE) {
      return Timeline.infiniteReading(Long.signum(micros));
    }
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(micros, MICROS_PER_SECOND),
        (int) Math.floorMod(micros, MICROS_PER_SECOND) * 1000,
        ZoneOffset.UTC);
  }

  /** One number that sorts by the instant and still holds the offset. */
  static BigDecimal pack(OffsetDateTime instant) {
    long micros = micros(instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime());
    int minutes = instant.getOffset().getTotalSeconds() / 60;
    return new BigDecimal(
        BigInteger.valueOf(micros)
            .multiply(OFFSET_SPAN)
            .add(BigInteger.valueOf(minutes + (long) OFFSET_BIAS)));
  }

  /** SQL that turns a packed instant into a TIMESTAMPTZ. */
  static String withoutOffset(String packed) {
    return "make_timestamptz(CAST((%1$s - ((%1$s %% %2$s) + %2$s) %% %2$s) // %2$s AS BIGINT))"
        .formatted("CAST(" + packed + " AS HUGEINT)", OFFSET_SPAN);
  }

  static OffsetDateTime unpack(BigDecimal packed) {
    BigInteger whole = packed.toBigInteger();
    BigInteger offset = whole.mod(OFFSET_SPAN);
    return ofMicros(whole.subtract(offset).divide(OFFSET_SPAN).longValueExact())
        .atOffset(ZoneOffset.UTC)
        .withOffsetSameInstant(ZoneOffset.ofTotalSeconds((offset.intValue() - OFFSET_BIAS) * 60));
  }

  static LocalDateTime inUtc(Instant instant) {
    return TimeZones.reading(instant, ZoneOffset.UTC);
  }

  static Instant ofUtc(LocalDateTime reading) {
    return TimeZones.instant(reading, ZoneOffset.UTC);
  }

  /** DuckDB's infinite dates are the furthest days that it can count. */
  static LocalDate held(LocalDate date) {
    return Timeline.isFinite(date)
        ? date
        : LocalDate.ofEpochDay((long) Timeline.infinity(date) * Integer.MAX_VALUE);
  }

  static LocalDate ofHeld(LocalDate date) {
    long day = date.toEpochDay();
    return Math.abs(day) == Integer.MAX_VALUE ? Timeline.infiniteDate(Long.signum(day)) : date;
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
            ? inUtc(instant)
            : value instanceof LocalDate date ? ofHeld(date) : value;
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
