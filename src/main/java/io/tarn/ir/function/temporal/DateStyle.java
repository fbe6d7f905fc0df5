package io.tarn.ir.function.temporal;

import io.tarn.ir.error.GeneralError;
import org.jspecify.annotations.Nullable;

/**
 * One of CONVERT's numbered styles, as patterns for C's {@code strftime}.
 *
 * @param date empty if the style shows no date
 * @param clock empty if it shows no time. {@code %f} is a fraction with the mark before it, and
 *     {@code %l} and {@code %e} are an hour and a day that are padded with a blank.
 * @param order the order in which it reads the numbers of a date; null to follow the setting
 */
public record DateStyle(String date, String between, String clock, @Nullable String order) {
  private static final String SECONDS = "%H:%M:%S";

  /** Returns null for a number that is no style. */
  public static @Nullable DateStyle numbered(long number) {
    if (number == 130 || number == 131) {
      throw GeneralError.UNSUPPORTED.error("the Hijri calendar of style " + number);
    }
    String year = number >= 100 ? "%Y" : "%y";
    return switch ((int) number) {
      case 0, 100 -> new DateStyle("%b %e %Y", " ", "%l:%M%p", null);
      case 1, 101 -> ofDate("%m/%d/" + year, "mdy");
      case 2, 102 -> ofDate(year + ".%m.%d", "ymd");
      case 3, 103 -> ofDate("%d/%m/" + year, "dmy");
      case 4, 104 -> ofDate("%d.%m." + year, "dmy");
      case 5, 105 -> ofDate("%d-%m-" + year, "dmy");
      case 6, 106 -> ofDate("%d %b " + year, "dmy");
      case 7, 107 -> ofDate("%b %d, " + year, "mdy");
      case 8, 24, 108 -> new DateStyle("", "", SECONDS, null);
      case 9, 109 -> new DateStyle("%b %e %Y", " ", "%l:%M:%S%f%p", null);
      case 10, 110 -> ofDate("%m-%d-" + year, "mdy");
      case 11, 111 -> ofDate(year + "/%m/%d", "ymd");
      case 12, 112 -> ofDate(year + "%m%d", "ymd");
      case 13, 113 -> new DateStyle("%d %b %Y", " ", SECONDS + "%f", "dmy");
      case 14, 114 -> new DateStyle("", "", SECONDS + "%f", null);
      case 20, 120 -> new DateStyle("%Y-%m-%d", " ", SECONDS, "ymd");
      case 21, 25, 121 -> new DateStyle("%Y-%m-%d", " ", SECONDS + "%f", "ymd");
      case 22 -> new DateStyle("%m/%d/%y", " ", "%l:%M:%S %p", "mdy");
      case 23 -> ofDate("%Y-%m-%d", "ymd");
      case 126, 127 -> new DateStyle("%Y-%m-%d", "T", SECONDS + "%f", "ymd");
      default -> null;
    };
  }

  private static DateStyle ofDate(String date, String order) {
    return new DateStyle(date, "", "", order);
  }

  public boolean isIso() {
    return between.equals("T");
  }

  /** Whether the style reads a year of so many digits in a date that is all numbers. */
  boolean readsYearOf(int digits) {
    return order == null || (digits == 4) == date.contains("%Y");
  }
}
