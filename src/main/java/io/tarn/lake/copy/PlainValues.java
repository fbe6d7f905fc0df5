package io.tarn.lake.copy;

import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers and times straight from bytes, in the one spelling that nearly all files use. Any
 * other spelling, and any value that must be rounded or refused, is left to the type's own input.
 */
final class PlainValues {
  private static final int MOST_DIGITS = 18;
  private static final int DATE = "0000-00-00".length();
  private static final int SECONDS = "0000-00-00 00:00:00".length();
  private static final int OFFSET = "+00".length();
  private static final int MOST_OFFSET_HOURS = 15;
  private static final int NANO_DIGITS = 9;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(MOST_DIGITS + 1).toArray();

  /** Gives null for a field that it leaves alone. */
  @FunctionalInterface
  interface Reader {
    @Nullable Object read(byte[] bytes, int from, int to);
  }

  private PlainValues() {}

  /** Null for a type that has no such reader. */
  static @Nullable Reader of(Type type) {
    return switch (type) {
      case Type.Int range -> (bytes, from, to) -> integer(bytes, from, to, range);
      case Type.Decimal(int precision, int scale) when scale >= 0 && scale <= MOST_DIGITS ->
          (bytes, from, to) -> decimal(bytes, from, to, precision, scale);
      case Type.Simple.DATE -> (bytes, from, to) -> to - from == DATE ? date(bytes, from) : null;
      case Type.Timestamp(int scale, _) -> (bytes, from, to) -> timestamp(bytes, from, to, scale);
      case Type.Instant(int scale) -> (bytes, from, to) -> instant(bytes, from, to, scale);
      default -> null;
    };
  }

  /** Negative unless there are only digits, and they fit. */
  private static long digits(byte[] bytes, int from, int to) {
    long value = 0;
    int outside = to > from && to - from <= MOST_DIGITS ? 0 : -1;
    for (int i = from; i < to; i++) {
      int digit = bytes[i] - '0';
      outside |= digit | (9 - digit);
      value = value * 10 + digit;
    }
    return outside < 0 ? -1 : value;
  }

  private static @Nullable Long integer(byte[] bytes, int from, int to, Type.Int range) {
    boolean negative = to > from && bytes[from] == '-';
    long size = digits(bytes, negative ? from + 1 : from, to);
    return size >= 0 && size <= range.maximum() ? (Long) (negative ? -size : size) : null;
  }

  private static @Nullable BigDecimal decimal(
      byte[] bytes, int from, int to, int precision, int scale) {
    int start = to > from && bytes[from] == '-' ? from + 1 : from;
    int point = start;
    while (point < to && bytes[point] != '.') {
      point++;
    }
    int places = Math.max(0, to - point - 1);
    long whole = digits(bytes, start, point);
    long fraction = point == to ? 0 : digits(bytes, point + 1, to);
    if (whole < 0
        || fraction < 0
        || places > scale
        || point - start + scale > Math.min(precision, MOST_DIGITS)) {
      return null;
    }
    long size = whole * POWERS[scale] + fraction * POWERS[scale - places];
    return BigDecimal.valueOf(start > from ? -size : size, scale);
  }

  private static @Nullable LocalDate date(byte[] bytes, int from) {
    int year = (int) digits(bytes, from, from + 4);
    int month = (int) digits(bytes, from + 5, from + 7);
    int day = (int) digits(bytes, from + 8, from + DATE);
    boolean valid =
        bytes[from + 4] == '-'
            && bytes[from + 7] == '-'
            && year > 0
            && month >= 1
            && month <= 12
            && day >= 1;
    return valid && day <= Month.of(month).length(Year.isLeap(year))
        ? LocalDate.of(year, month, day)
        : null;
  }

  private static @Nullable LocalDateTime timestamp(byte[] bytes, int from, int to, int scale) {
    int places = to - from - SECONDS - 1;
    if (places < -1
        || places > scale
        || bytes[from + DATE] != ' '
        || bytes[from + 13] != ':'
        || bytes[from + 16] != ':') {
      return null;
    }
    long hour = digits(bytes, from + 11, from + 13);
    long minute = digits(bytes, from + 14, from + 16);
    long second = digits(bytes, from + 17, from + SECONDS);
    long fraction =
        places < 0 ? 0 : bytes[from + SECONDS] == '.' ? digits(bytes, to - places, to) : -1;
    return (hour | minute | second | fraction) >= 0
            && hour < 24
            && minute < 60
            && second < 60
            && date(bytes, from) instanceof LocalDate day
        ? day.atTime(
            (int) hour,
            (int) minute,
            (int) second,
            (int) (fraction * POWERS[NANO_DIGITS - Math.max(0, places)]))
        : null;
  }

  private static @Nullable Instant instant(byte[] bytes, int from, int to, int scale) {
    if (!(timestamp(bytes, from, to - OFFSET, scale) instanceof LocalDateTime reading)) {
      return null;
    }
    int sign = bytes[to - OFFSET] == '+' ? 1 : bytes[to - OFFSET] == '-' ? -1 : 0;
    int hours = (int) digits(bytes, to - 2, to);
    return sign != 0 && hours >= 0 && hours <= MOST_OFFSET_HOURS
        ? reading.toInstant(ZoneOffset.ofHours(sign * hours))
        : null;
  }
}
