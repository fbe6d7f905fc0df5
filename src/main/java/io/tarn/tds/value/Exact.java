package io.tarn.tds.value;

import io.tarn.ir.error.ClientError;
import io.tarn.ir.type.Type;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;

/** decimal and numeric: a sign, then the digits as one integer. */
record Exact(int bareId, int precision, int scale) implements Measured {
  static final int DECIMAL = 0x6A;
  static final int NUMERIC = 0x6C;

  private static final int LONGEST = 17;
  private static final int DIGITS_IN_LONG = 18;

  static Exact read(int id, MessageReader in) {
    int precision = in.unsigned8();
    int scale = in.unsigned8();
    if (precision < 1 || precision > Type.Decimal.MAX_PRECISION || scale > precision) {
      throw ClientError.WIRE_DIGITS_INVALID.error(precision, scale);
    }
    return new Exact(id, precision, scale);
  }

  @Override
  public Type type() {
    return new Type.Decimal(precision, scale);
  }

  @Override
  public int size() {
    return precision <= 9 ? 5 : precision <= 19 ? 9 : precision <= 28 ? 13 : LONGEST;
  }

  @Override
  public void describe(MessageWriter out) {
    out.int8(bareId);
    out.int8(size());
    describeDigits(out);
  }

  @Override
  public void describeDigits(MessageWriter out) {
    out.int8(precision);
    out.int8(scale);
  }

  @Override
  public void encode(MessageWriter out, Object value) {
    if (!(value instanceof BigDecimal finite)) {
      throw outOfRange(value);
    }
    BigDecimal number = fitting(finite.setScale(scale, RoundingMode.HALF_UP));
    long low;
    long high = 0;
    if (number.precision() <= DIGITS_IN_LONG) {
      low = Math.abs(number.scaleByPowerOfTen(scale).longValue());
    } else {
      BigInteger digits = number.unscaledValue().abs();
      low = digits.longValue();
      high = digits.shiftRight(Long.SIZE).longValue();
    }
    int bytes = size() - 1;
    out.int8(number.signum() < 0 ? 0 : 1);
    out.integer(low, Math.min(bytes, Long.BYTES));
    out.integer(high, Math.max(0, bytes - Long.BYTES));
  }

  /** Drivers send as few bytes as the value needs, or as many as any could. */
  @Override
  public Object decode(MessageReader in, int length) {
    if (length < 1 || length > LONGEST) {
      requireSize(length);
    }
    int sign = in.unsigned8() == 0 ? -1 : 1;
    long low = in.unsigned(Math.min(length - 1, Long.BYTES));
    long high = in.unsigned(Math.max(0, length - 1 - Long.BYTES));
    if (high == 0 && low >= 0) {
      return fitting(BigDecimal.valueOf(sign * low, scale));
    }
    byte[] digits = ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
    return fitting(new BigDecimal(new BigInteger(sign, digits), scale));
  }

  private BigDecimal fitting(BigDecimal number) {
    if (number.precision() > precision) {
      throw outOfRange(number.toPlainString());
    }
    return number;
  }
}
