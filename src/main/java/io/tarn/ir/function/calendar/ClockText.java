package io.tarn.ir.function.calendar;

import com.google.common.primitives.Longs;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hours, minutes and seconds with colons between them, in a time or an interval. */
record ClockText(long hours, long minutes, long seconds, long microseconds) {
  private static final Pattern SHAPE = Pattern.compile("(\\d+):(\\d*)(?::(\\d*))?(\\.\\d*)?");

  /**
   * Null for text of another shape. Two numbers are minutes and seconds if they have a fraction.
   *
   * @param endsInSeconds whether two numbers are minutes and seconds even without one
   */
  static @Nullable ClockText read(String text, boolean endsInSeconds) {
    Matcher parts = SHAPE.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    long first = number(parts.group(1));
    long second = number(parts.group(2));
    long fraction = parts.group(4) == null ? 0 : fraction(parts.group(4));
    if (parts.group(3) != null) {
      return new ClockText(first, second, number(parts.group(3)), fraction);
    }
    return endsInSeconds || parts.group(4) != null
        ? new ClockText(0, first, second, fraction)
        : new ClockText(first, second, 0, 0);
  }

  /** The microseconds of a point and the digits after it. */
  static long fraction(String text) {
    return (long) Math.rint(Double.parseDouble("0" + text) * Timeline.SECOND);
  }

  /** A leap second is allowed, and runs over into the next minute. */
  boolean hasValidParts() {
    return minutes < 60 && seconds <= 60;
  }

  boolean isTimeOfDay() {
    return hasValidParts() && hours <= 24 && total() <= Timeline.DAY;
  }

  long total() {
    return Math.addExact(
        Math.multiplyExact(hours, Timeline.HOUR),
        minutes * Timeline.MINUTE + seconds * Timeline.SECOND + microseconds);
  }

  private static long number(String digits) {
    return digits.isEmpty()
        ? 0
        : Objects.requireNonNullElse(Longs.tryParse(digits), Long.MAX_VALUE);
  }
}
