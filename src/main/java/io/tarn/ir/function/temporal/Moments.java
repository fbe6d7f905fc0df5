package io.tarn.ir.function.temporal;

import com.google.common.math.LongMath;
import io.tarn.ir.type.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The ranges and accuracies of the date and time types. A tick is a three-hundredth of a second.
 */
public final class Moments {
  /** The day that DATETIME counts from, and that a time without a date falls on. */
  public static final LocalDate DAY_ZERO = LocalDate.of(1900, 1, 1);

  public static final long TICKS_PER_SECOND = 300;
  public static final long TICKS_PER_DAY = TICKS_PER_SECOND * 86_400;
  public static final long NANOS_PER_DAY = 86_400_000_000_000L;
  public static final int MOST_OFFSET_MINUTES = 14 * 60;

  private static final int KEPT_DIGITS = 6;
  private static final LocalDate LAST_SMALL_DAY = LocalDate.of(2079, 6, 6);

  private Moments() {}

  /** Whether the type is DATETIME or SMALL_DATETIME, which are also numbers of days. */
  public static boolean countsDays(Type type) {
    return type == Type.Simple.DATETIME || type == Type.Simple.SMALL_DATETIME;
  }

  public static boolean isTemporal(Type type) {
    return countsDays(type)
        || type == Type.Simple.DATE
        || type instanceof Type.Time
        || type instanceof Type.Timestamp
        || type instanceof Type.TimestampWithOffset;
  }

  /** The digits of a second's fraction that the type shows. */
  public static int scaleOf(Type type) {
    return switch (type) {
      case Type.Time(int scale) -> scale;
      case Type.Timestamp(int scale, _) -> scale;
      case Type.TimestampWithOffset(int scale) -> scale;
      default -> type == Type.Simple.DATETIME ? 3 : 0;
    };
  }

  public static long nanosPerUnit(int scale) {
    return LongMath.pow(10, 9 - scale);
  }

  /** Any date or time, with day zero, midnight or UTC for the parts that it lacks. */
  public static OffsetDateTime of(Object value) {
    return switch (value) {
      case LocalDateTime local -> local.atOffset(ZoneOffset.UTC);
      case LocalDate date -> OffsetDateTime.of(date, LocalTime.MIDNIGHT, ZoneOffset.UTC);
      case LocalTime time -> OffsetDateTime.of(DAY_ZERO, time, ZoneOffset.UTC);
      default -> (OffsetDateTime) value;
    };
  }

  public static LocalDateTime utc(OffsetDateTime moment) {
    return moment.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
  }

  /** Rounds to a value of the type, keeping the local time; null if that is out of its range. */
  public static @Nullable Object fit(OffsetDateTime moment, Type type) {
    LocalDateTime local = moment.toLocalDateTime();
    if (type instanceof Type.Time(int scale)) {
      return rounded(local, scale).toLocalTime();
    }
    if (!hasFourDigitYear(local)) {
      return null;
    }
    return switch (type) {
      case Type.Simple.DATE -> local.toLocalDate();
      case Type.Timestamp(int scale, _) -> rounded(local, scale);
      case Type.TimestampWithOffset(int scale) -> {
        OffsetDateTime result = rounded(local, scale).atOffset(moment.getOffset());
        yield hasFourDigitYear(utc(result)) ? result : null;
      }
      default -> ofTicks(ticksOf(local), type);
    };
  }

  /** The ticks since the start of day zero, rounded. */
  public static long ticksOf(LocalDateTime local) {
    return (local.toLocalDate().toEpochDay() - DAY_ZERO.toEpochDay()) * TICKS_PER_DAY
        + ticksOf(local.toLocalTime());
  }

  public static long ticksOf(LocalTime time) {
    return (time.toNanoOfDay() * 3 + 5_000_000) / 10_000_000;
  }

  /** The DATETIME or SMALL_DATETIME of a number of ticks; null if that is out of its range. */
  public static @Nullable LocalDateTime ofTicks(long ticks, Type type) {
    if (type == Type.Simple.SMALL_DATETIME) {
      long minute = 60 * TICKS_PER_SECOND;
      LocalDateTime result =
          DAY_ZERO.atStartOfDay().plusMinutes(Math.floorDiv(ticks + minute / 2, minute));
      return result.getYear() >= 1900 && !result.toLocalDate().isAfter(LAST_SMALL_DAY)
          ? result
          : null;
    }
    long millis = (Math.floorMod(ticks, TICKS_PER_DAY) * 10 + 1) / 3;
    LocalDate day = DAY_ZERO.plusDays(Math.floorDiv(ticks, TICKS_PER_DAY));
    return day.getYear() >= 1753 && day.getYear() <= 9999
        ? day.atTime(LocalTime.ofNanoOfDay(millis * 1_000_000))
        : null;
  }

  /** A DATETIME with the thirds of a millisecond that its ticks stand for. */
  static LocalDateTime unrounded(LocalDateTime datetime) {
    long micros = (ticksOf(datetime.toLocalTime()) * 10_000 + 1) / 3;
    return datetime.with(LocalTime.ofNanoOfDay(micros * 1000));
  }

  private static boolean hasFourDigitYear(LocalDateTime local) {
    return local.getYear() >= 1 && local.getYear() <= 9999;
  }

  /** A seventh digit is cut, and so is a fraction that would round past the last day. */
  private static LocalDateTime rounded(LocalDateTime local, int scale) {
    if (scale > KEPT_DIGITS) {
      LocalDateTime nearest = local.plusNanos(nanosPerUnit(scale) / 2);
      return (hasFourDigitYear(nearest) ? nearest : local).truncatedTo(ChronoUnit.MICROS);
    }
    long unit = nanosPerUnit(scale);
    long excess = local.get(ChronoField.NANO_OF_SECOND) % unit;
    LocalDateTime down = local.minusNanos(excess);
    if (excess * 2 < unit) {
      return down;
    }
    LocalDateTime up = down.plusNanos(unit);
    return hasFourDigitYear(up) ? up : down;
  }
}
