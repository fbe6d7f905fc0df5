package io.tarn.ir.function.calendar;

import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The units of intervals, and the fields that EXTRACT takes, with their spellings. */
public enum Unit {
  MICROSECOND("us usec usecs usecond useconds microsecond"),
  MILLISECOND("ms msec msecs msecond mseconds millisecond"),
  SECOND("s sec secs second seconds"),
  MINUTE("m mm min mins minute minutes"),
  HOUR("h hr hrs hour hours"),
  DAY("d day days"),
  WEEK("w week weeks"),
  MONTH("mon mons month months"),
  QUARTER("qtr quarter"),
  YEAR("y yr yrs year years"),
  DECADE("dec decs decade decades"),
  CENTURY("c cent century centuries"),
  MILLENNIUM("mil mils millennia millennium"),
  TIMEZONE("timezone"),
  TIMEZONE_HOUR("timezone_hour"),
  TIMEZONE_MINUTE("timezone_minute"),
  DAY_OF_WEEK("dow"),
  ISO_DAY_OF_WEEK("isodow"),
  DAY_OF_YEAR("doy"),
  ISO_YEAR("isoyear"),
  JULIAN("j jd julian"),
  EPOCH("epoch");

  /** PostgreSQL compares no more letters than these, which is why the longer plurals work. */
  private static final int SIGNIFICANT_LETTERS = 10;

  private static final Map<String, Unit> BY_SPELLING = new HashMap<>();

  static {
    for (Unit unit : values()) {
      Splitter.on(' ')
          .split(unit.spellings)
          .forEach(word -> BY_SPELLING.put(significant(word), unit));
    }
  }

  private final String spellings;

  Unit(String spellings) {
    this.spellings = spellings;
  }

  public static @Nullable Unit find(String word) {
    return BY_SPELLING.get(significant(word.toLowerCase(Locale.ROOT)));
  }

  /** Whether this is no longer than another unit of time. */
  public boolean isAtMost(Unit other) {
    return compareTo(other) <= 0;
  }

  private static String significant(String word) {
    return word.substring(0, Math.min(word.length(), SIGNIFICANT_LETTERS));
  }
}
