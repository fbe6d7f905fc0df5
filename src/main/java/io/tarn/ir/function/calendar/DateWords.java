package io.tarn.ir.function.calendar;

import io.tarn.ir.function.temporal.TemporalWriting;
import java.util.List;
import java.util.Set;

/** The English words in the text of dates. */
final class DateWords {
  static final List<String> MONTHS = TemporalWriting.MONTHS;
  static final List<String> WEEKDAYS =
      List.of("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday");
  static final List<String> ROMAN_MONTHS =
      List.of("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII");

  private static final Set<String> LONGER_ABBREVIATIONS =
      Set.of("sept", "tues", "weds", "thur", "thurs");
  private static final Set<String> OTHERS =
      Set.of(
          "ad", "am", "at", "bc", "d", "h", "j", "jd", "julian", "m", "mm", "on", "pm", "s", "t",
          "y");

  private DateWords() {}

  /** The number of a month from 1, or 0 if the word names none. */
  static int month(String word) {
    return indexIn(MONTHS, word) + 1;
  }

  static boolean isWeekday(String word) {
    return indexIn(WEEKDAYS, word) >= 0;
  }

  /**
   * Whether a digit after this word starts a new token, and does not make it the name of a zone.
   */
  static boolean isKeyword(String word) {
    return OTHERS.contains(word) || month(word) > 0 || isWeekday(word);
  }

  private static int indexIn(List<String> names, String word) {
    boolean isShort = word.length() == 3 || LONGER_ABBREVIATIONS.contains(word);
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (isShort ? name.regionMatches(true, 0, word, 0, 3) : name.equalsIgnoreCase(word)) {
        return i;
      }
    }
    return -1;
  }
}
