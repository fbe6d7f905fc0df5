package io.tarn.ir.text;

import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.stream.LongStream;

/**
 * Writes what {@link PostgresText#write} gives, and for the commonest values makes no string on the
 * way.
 */
public final class TextOutput {
  private static final int MOST_DIGITS = 18;
  private static final int LAST_PLAIN_YEAR = 9999;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(MOST_DIGITS + 1).toArray();

  private TextOutput() {}

  public static ValueWriter of(Type type, ZoneId zone) {
    return (value, out) -> {
      switch (value) {
        case String text -> out.text(text);
        case Long number when number != Long.MIN_VALUE -> integer(number, out);
        case BigDecimal number when isShort(number) -> decimal(number, out);
        case LocalDate date when isPlain(date) -> date(date, out);
        case LocalDateTime reading when isPlain(reading.toLocalDate()) -> timestamp(reading, out);
        default -> out.text(PostgresText.write(value, type, zone));
      }
    };
  }

  private static void integer(long number, ByteBuilder out) {
    if (number < 0) {
      out.int8('-');
    }
    long size = Math.abs(number);
    int count = 1;
    while (count <= MOST_DIGITS && size >= POWERS[count]) {
      count++;
    }
    out.digits(size, count);
  }

  private static boolean isShort(BigDecimal number) {
    return number.scale() > 0 && number.scale() <= MOST_DIGITS && number.precision() <= MOST_DIGITS;
  }

  private static void decimal(BigDecimal number, ByteBuilder out) {
    int scale = number.scale();
    long unscaled = Math.abs(number.scaleByPowerOfTen(scale).longValue());
    if (number.signum() < 0) {
      out.int8('-');
    }
    integer(unscaled / POWERS[scale], out);
    out.int8('.');
    out.digits(unscaled, scale);
  }

  private static boolean isPlain(LocalDate date) {
    return date.getYear() > 0 && date.getYear() <= LAST_PLAIN_YEAR;
  }

  private static void date(LocalDate date, ByteBuilder out) {
    out.digits(date.getYear(), 4);
    pair('-', date.getMonthValue(), out);
    pair('-', date.getDayOfMonth(), out);
  }

  private static void timestamp(LocalDateTime reading, ByteBuilder out) {
    date(reading.toLocalDate(), out);
    pair(' ', reading.getHour(), out);
    pair(':', reading.getMinute(), out);
    pair(':', reading.getSecond(), out);
    int fraction = reading.getNano() / 1000;
    if (fraction != 0) {
      int count = 6;
      for (; fraction % 10 == 0; fraction /= 10) {
        count--;
      }
      out.int8('.');
      out.digits(fraction, count);
    }
  }

  private static void pair(char before, int number, ByteBuilder out) {
    out.int8(before);
    out.digits(number, 2);
  }
}
