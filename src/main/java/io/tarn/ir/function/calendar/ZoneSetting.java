package io.tarn.ir.function.calendar;

import io.tarn.ir.error.SessionError;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** The values of the setting TimeZone. A bare number of hours, or an interval, counts east. */
public final class ZoneSetting {
  private static final Pattern HOURS = Pattern.compile("[+-]?\\d{1,3}(\\.\\d+)?");
  private static final String INTERVAL = "interval ";

  private ZoneSetting() {}

  /** The value as SHOW gives it. */
  public static String spelling(String value) {
    String lower = value.toLowerCase(Locale.ROOT);
    if (HOURS.matcher(value).matches()) {
      return posix(TimeZones.offset((long) (Double.parseDouble(value) * 3600)));
    }
    if (lower.startsWith(INTERVAL)) {
      return posix(TimeZones.offset(IntervalInput.read(value.substring(INTERVAL.length()))));
    }
    return value.equals("UTC")
        ? value
        : Objects.requireNonNullElse(TimeZones.regionName(lower), value.toUpperCase(Locale.ROOT));
  }

  public static ZoneId zone(String spelling) {
    ZoneId zone =
        spelling.equals("UTC")
            ? ZoneOffset.UTC
            : TimeZones.region(spelling.toLowerCase(Locale.ROOT));
    if (zone == null) {
      throw SessionError.BAD_SETTING.error("TimeZone", spelling);
    }
    return zone;
  }

  private static String posix(ZoneOffset offset) {
    String east = DateOutput.offset(offset);
    return "<" + east + ">" + (east.startsWith("-") ? "+" : "-") + east.substring(1);
  }
}
