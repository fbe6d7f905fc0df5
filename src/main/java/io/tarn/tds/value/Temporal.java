package io.tarn.tds.value;

import com.google.common.math.LongMath;
import io.tarn.ir.error.ClientError;
import io.tarn.ir.type.Type;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/**
 * date, time, datetime2 and datetimeoffset. A value has those of three parts that its type has: the
 * time in units of its scale, the day, and the offset in minutes. With an offset the others are
 * UTC.
 */
record Temporal(int bareId, int scale, long nanosInUnit) implements Measured {
  static final int DATE = 0x28;
  static final int TIME = 0x29;
  static final int DATETIME2 = 0x2A;
  static final int DATETIMEOFFSET = 0x2B;

  private static final int FINEST_SCALE = 7;
  private static final int DAY_BYTES = 3;
  private static final int FURTHEST_OFFSET = 14 * 60;
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long NANOS_IN_DAY = 86_400_000_000_000L;
  private static final int NANOS_IN_MICRO = 1000;

  static Temporal of(int id, int scale) {
    int digits = Math.min(scale, FINEST_SCALE);
    return new Temporal(id, digits, LongMath.pow(10, 9 - digits));
  }

  static Temporal read(int id, MessageReader in) {
    int scale = id == DATE ? 0 : in.unsigned8();
    if (scale > FINEST_SCALE) {
      throw ClientError.WIRE_DIGITS_INVALID.error(0, scale);
    }
    return of(id, scale);
  }

  @Override
  public Type type() {
    return switch (bareId) {
      case DATE -> Type.Simple.DATE;
      case TIME -> new Type.Time(scale);
      case DATETIME2 -> new Type.Timestamp(scale);
      default -> new Type.TimestampWithOffset(scale);
    };
  }

  private int timeBytes() {
    return scale <= 2 ? 3 : scale <= 4 ? 4 : 5;
  }

  @Override
  public int size() {
    return switch (bareId) {
      case DATE -> DAY_BYTES;
      case TIME -> timeBytes();
      case DATETIME2 -> timeBytes() + DAY_BYTES;
      default -> timeBytes() + DAY_BYTES + Short.BYTES;
    };
  }

  @Override
  public void describe(MessageWriter out) {
    out.int8(bareId);
    describeDigits(out);
  }

  @Override
  public void describeDigits(MessageWriter out) {
    if (bareId != DATE) {
      out.int8(scale);
    }
  }

  @Override
  public void encode(MessageWriter out, Object value) {
    switch (bareId) {
      case DATE -> encodeDay(out, (LocalDate) value);
      case TIME -> encodeTime(out, (LocalTime) value);
      case DATETIME2 -> encodeMoment(out, (LocalDateTime) value);
      default -> {
        OffsetDateTime moment =
            value instanceof Instant instant ? universal(instant) : (OffsetDateTime) value;
        encodeMoment(out, moment.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime());
        out.int16(moment.getOffset().getTotalSeconds() / 60);
      }
    }
  }

  private OffsetDateTime universal(Instant instant) {
    if (instant.equals(Instant.MIN) || instant.equals(Instant.MAX)) {
      throw outOfRange("infinity");
    }
    return instant.atOffset(ZoneOffset.UTC);
  }

  private void encodeMoment(MessageWriter out, LocalDateTime moment) {
    encodeTime(out, moment.toLocalTime());
    encodeDay(out, moment.toLocalDate());
  }

  private void encodeTime(MessageWriter out, LocalTime time) {
    out.integer(time.toNanoOfDay() / nanosInUnit, timeBytes());
  }

  private void encodeDay(MessageWriter out, LocalDate date) {
    out.integer(inCalendar(date.toEpochDay()) - FIRST_DAY, DAY_BYTES);
  }

  @Override
  public Object decode(MessageReader in, int length) {
    requireSize(length);
    if (bareId == DATE) {
      return day(in);
    }
    LocalTime time = time(in);
    if (bareId == TIME) {
      return time;
    }
    LocalDateTime moment = day(in).atTime(time);
    return bareId == DATETIME2 ? moment : withOffset(moment, (short) in.unsigned16());
  }

  private LocalDate day(MessageReader in) {
    return LocalDate.ofEpochDay(inCalendar(FIRST_DAY + in.unsigned(DAY_BYTES)));
  }

  /** Tarn keeps microseconds, so a seventh digit is cut. */
  private LocalTime time(MessageReader in) {
    long nanos = in.unsigned(timeBytes()) * nanosInUnit;
    if (nanos >= NANOS_IN_DAY) {
      throw outOfRange(Duration.ofNanos(nanos));
    }
    return LocalTime.ofNanoOfDay(nanos - nanos % NANOS_IN_MICRO);
  }

  private OffsetDateTime withOffset(LocalDateTime universal, int minutes) {
    if (Math.abs(minutes) > FURTHEST_OFFSET) {
      throw outOfRange("an offset of " + minutes + " minutes");
    }
    LocalDateTime local = universal.plusMinutes(minutes);
    var _ = inCalendar(local.toLocalDate().toEpochDay());
    return local.atOffset(ZoneOffset.ofTotalSeconds(minutes * 60));
  }

  private long inCalendar(long day) {
    if (day < FIRST_DAY || day > LAST_DAY) {
      throw outOfRange(LocalDate.ofEpochDay(day));
    }
    return day;
  }
}
