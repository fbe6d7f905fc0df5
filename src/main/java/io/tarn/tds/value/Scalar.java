package io.tarn.tds.value;

import io.tarn.ir.type.Type;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.UUID;

/** The types that take no arguments, and have one id that allows NULL and one that does not. */
enum Scalar implements Measured {
  TINYINT(0x26, 0x30, 1, Type.Int.UINT8),
  SMALLINT(0x26, 0x34, 2, Type.Int.INT16),
  INT(0x26, 0x38, 4, Type.Int.INT32),
  BIGINT(0x26, 0x7F, 8, Type.Int.INT64),
  BIT(0x68, 0x32, 1, Type.Simple.BIT),
  REAL(0x6D, 0x3B, 4, Type.Simple.REAL),
  FLOAT(0x6D, 0x3E, 8, Type.Simple.DOUBLE),
  SMALLMONEY(0x6E, 0x7A, 4, Type.Money.SMALL_MONEY),
  MONEY(0x6E, 0x3C, 8, Type.Money.MONEY),
  SMALLDATETIME(0x6F, 0x3A, 4, Type.Simple.SMALL_DATETIME),
  DATETIME(0x6F, 0x3D, 8, Type.Simple.DATETIME),
  UNIQUEIDENTIFIER(0x24, 0x24, 16, Type.Simple.UUID);

  static final List<Scalar> ALL = List.of(values());

  private static final int MONEY_SCALE = 4;
  private static final long DAY_ZERO = LocalDate.of(1900, 1, 1).toEpochDay();
  private static final long FIRST_DAY = LocalDate.of(1753, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final int MINUTES_IN_DAY = 24 * 60;
  private static final int TICKS_IN_DAY = MINUTES_IN_DAY * 60 * 300;
  private static final long NANOS_IN_MILLI = 1_000_000;

  private final int id;
  private final int bareId;
  private final int size;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Type type;

  Scalar(int id, int bareId, int size, Type type) {
    this.id = id;
    this.bareId = bareId;
    this.size = size;
    this.type = type;
  }

  int id() {
    return id;
  }

  @Override
  public int bareId() {
    return bareId;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Type type() {
    return type;
  }

  @Override
  public void describe(MessageWriter out) {
    out.int8(id);
    out.int8(size);
  }

  @Override
  public void encode(MessageWriter out, Object value) {
    switch (this) {
      case TINYINT, SMALLINT, INT, BIGINT -> out.integer((Long) value, size);
      case BIT -> out.int8((Boolean) value ? 1 : 0);
      case REAL -> out.int32(Float.floatToRawIntBits((Float) value));
      case FLOAT -> out.int64(Double.doubleToRawLongBits((Double) value));
      case SMALLMONEY -> out.integer(units(value), size);
      // The high half comes first.
      case MONEY -> out.int64(Long.rotateLeft(units(value), Integer.SIZE));
      case SMALLDATETIME, DATETIME -> encodeMoment(out, (LocalDateTime) value);
      case UNIQUEIDENTIFIER -> {
        long high = ((UUID) value).getMostSignificantBits();
        out.integer(high >>> Integer.SIZE, Integer.BYTES);
        out.integer(high >>> Short.SIZE, Short.BYTES);
        out.integer(high, Short.BYTES);
        out.int64(Long.reverseBytes(((UUID) value).getLeastSignificantBits()));
      }
    }
  }

  private static long units(Object money) {
    return ((BigDecimal) money).scaleByPowerOfTen(MONEY_SCALE).longValueExact();
  }

  private void encodeMoment(MessageWriter out, LocalDateTime moment) {
    long millis = moment.toLocalTime().toNanoOfDay() / NANOS_IN_MILLI;
    out.integer(moment.toLocalDate().toEpochDay() - DAY_ZERO, size / 2);
    out.integer(this == DATETIME ? (millis * 3 + 5) / 10 : millis / 60_000, size / 2);
  }

  @Override
  public Object decode(MessageReader in, int length) {
    requireSize(length);
    return switch (this) {
      case TINYINT -> (long) in.unsigned8();
      case SMALLINT -> (long) (short) in.unsigned16();
      case INT -> (long) in.int32();
      case BIGINT -> in.int64();
      case BIT -> in.unsigned8() != 0;
      case REAL -> finite(Float.intBitsToFloat(in.int32()));
      case FLOAT -> finite(Double.longBitsToDouble(in.int64()));
      case SMALLMONEY -> BigDecimal.valueOf(in.int32(), MONEY_SCALE);
      case MONEY -> BigDecimal.valueOf(Long.rotateLeft(in.int64(), Integer.SIZE), MONEY_SCALE);
      case SMALLDATETIME -> smallMoment(in.unsigned16(), in.unsigned16());
      case DATETIME -> moment(in.int32(), in.int32());
      case UNIQUEIDENTIFIER ->
          new UUID(
              in.unsigned(Integer.BYTES) << Integer.SIZE
                  | in.unsigned(Short.BYTES) << Short.SIZE
                  | in.unsigned(Short.BYTES),
              Long.reverseBytes(in.int64()));
    };
  }

  private Number finite(Number value) {
    if (!Double.isFinite(value.doubleValue())) {
      throw outOfRange(value);
    }
    return value;
  }

  private LocalDateTime smallMoment(int days, int minutes) {
    if (minutes >= MINUTES_IN_DAY) {
      throw outOfRange("minute " + minutes);
    }
    return LocalDate.ofEpochDay(DAY_ZERO + days).atTime(minutes / 60, minutes % 60);
  }

  /** Some drivers round the last instants of a day up to a whole day of ticks. */
  private LocalDateTime moment(int days, int ticks) {
    long day = DAY_ZERO + days + ticks / TICKS_IN_DAY;
    if (day < FIRST_DAY || day > LAST_DAY || ticks < 0 || ticks > TICKS_IN_DAY) {
      throw outOfRange("day " + days + ", tick " + ticks);
    }
    long millis = (ticks % TICKS_IN_DAY * 10L + 1) / 3;
    return LocalDate.ofEpochDay(day).atTime(LocalTime.ofNanoOfDay(millis * NANOS_IN_MILLI));
  }
}
