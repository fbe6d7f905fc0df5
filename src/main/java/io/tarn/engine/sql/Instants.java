package io.tarn.engine.sql;

import io.tarn.ir.function.calendar.TimeZones;
import io.tarn.ir.function.calendar.Timeline;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;

/** Points in time as the numbers that engines hold. */
public final class Instants {
  private static final long MICROS_PER_SECOND = 1_000_000;
  public static final BigInteger OFFSET_SPAN = BigInteger.valueOf(10_000);
  public static final int OFFSET_BIAS = 1000;

  private Instants() {}

  public static long micros(LocalDateTime moment) {
    if (!Timeline.isFinite(moment)) {
      return Timeline.infinity(moment) * Long.MAX_VALUE;
    }
    return moment.toEpochSecond(ZoneOffset.UTC) * MICROS_PER_SECOND
        + moment.get(ChronoField.MICRO_OF_SECOND);
  }

  public static LocalDateTime ofMicros(long micros) {
    if (Math.abs(micros) == Long.MAX_VALUE) {
      return Timeline.infiniteReading(Long.signum(micros));
    }
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(micros, MICROS_PER_SECOND),
        (int) Math.floorMod(micros, MICROS_PER_SECOND) * 1000,
        ZoneOffset.UTC);
  }

  /** One number that sorts by the instant and still holds the offset. */
  public static BigDecimal pack(OffsetDateTime instant) {
    long micros = micros(instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime());
    int minutes = instant.getOffset().getTotalSeconds() / 60;
    return new BigDecimal(
        BigInteger.valueOf(micros)
            .multiply(OFFSET_SPAN)
            .add(BigInteger.valueOf(minutes + (long) OFFSET_BIAS)));
  }

  public static OffsetDateTime unpack(BigDecimal packed) {
    BigInteger whole = packed.toBigInteger();
    BigInteger offset = whole.mod(OFFSET_SPAN);
    return ofMicros(whole.subtract(offset).divide(OFFSET_SPAN).longValueExact())
        .atOffset(ZoneOffset.UTC)
        .withOffsetSameInstant(ZoneOffset.ofTotalSeconds((offset.intValue() - OFFSET_BIAS) * 60));
  }

  public static LocalDateTime inUtc(Instant instant) {
    return TimeZones.reading(instant, ZoneOffset.UTC);
  }

  public static Instant ofUtc(LocalDateTime reading) {
    return TimeZones.instant(reading, ZoneOffset.UTC);
  }

  /** Infinite dates are the furthest days that an engine can count. */
  public static LocalDate held(LocalDate date) {
    return Timeline.isFinite(date)
        ? date
        : LocalDate.ofEpochDay((long) Timeline.infinity(date) * Integer.MAX_VALUE);
  }

  public static LocalDate ofHeld(LocalDate date) {
    long day = date.toEpochDay();
    return Math.abs(day) == Integer.MAX_VALUE ? Timeline.infiniteDate(Long.signum(day)) : date;
  }
}
