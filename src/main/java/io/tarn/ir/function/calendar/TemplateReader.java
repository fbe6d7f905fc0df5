package io.tarn.ir.function.calendar;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import io.tarn.ir.error.CalendarError;
import io.tarn.ir.function.calendar.DateTemplate.Field;
import io.tarn.ir.function.calendar.DateTemplate.Keyword;
import io.tarn.ir.function.calendar.DateTemplate.Literal;
import java.util.List;

/**
 * Picks the fields of a date out of text. Unless the template says FX, any separator matches any
 * other, or none.
 */
final class TemplateReader {
  private static final List<String> ROMAN_LONGEST_FIRST = DateWords.ROMAN_MONTHS.reversed();

  private final List<DateTemplate.Item> items;
  private final String text;
  private final TemplateValues values;
  private int at;
  private boolean exact;

  /** How many more characters have been passed over than the template has accounted for. */
  private int surplus;

  private TemplateReader(DateTemplate template, String text) {
    this.items = template.items();
    this.text = text;
    this.values = new TemplateValues(text);
  }

  static TemplateValues read(DateTemplate template, String text) {
    TemplateReader reader = new TemplateReader(template, text);
    for (int i = 0; i < reader.items.size() && reader.at < text.length(); i++) {
      reader.item(i);
    }
    return reader.values;
  }

  private void item(int index) {
    DateTemplate.Item item = items.get(index);
    exact |= item instanceof Keyword key && key.field() == Field.EXACT;
    if (!exact && (index == 0 || item instanceof Keyword)) {
      surplus += skipBlanks();
    }
    switch (item) {
      case Literal literal -> literal(literal);
      case Keyword key -> {
        values.countIn(key.field().weeks(), key);
        field(key, !key.isPadded() || !key.suffix().isEmpty() || !digitFollows(index));
        if (key.field().startsWithDigit()
            && key.field() != Field.OFFSET_MINUTES
            && !key.suffix().isEmpty()) {
          skipCharacter();
          skipCharacter();
        }
        surplus = exact ? surplus : skipBlanks();
      }
    }
  }

  private void literal(Literal literal) {
    if (exact) {
      skipCharacter();
    } else if (!literal.quoted() && isSeparator(literal.character())) {
      if (isSeparator(next())) {
        at++;
      } else {
        surplus--;
      }
    } else if (surplus > 0) {
      surplus--;
    } else {
      skipCharacter();
    }
  }

  /** A free number takes all the digits there are; any other takes as many as its field is wide. */
  private void field(Keyword key, boolean free) {
    Field field = key.field();
    int width = key.spelling().length();
    boolean dotted = width == 4;
    switch (field) {
      case EXACT -> {}
      case ZONE, OFFSET -> throw CalendarError.PATTERN_ONLY_WRITES.error(key.spelling());
      case ERA ->
          values.set(
              field, oneOf(key, dotted ? List.of("a.d.", "b.c.") : List.of("ad", "bc"), true), key);
      case MERIDIEM ->
          values.set(
              field, oneOf(key, dotted ? List.of("a.m.", "p.m.") : List.of("am", "pm"), true), key);
      case MONTH_NAME ->
          values.set(Field.MONTH, oneOf(key, DateWords.MONTHS, key.isFullName()) + 1, key);
      case ROMAN_MONTH -> values.set(Field.MONTH, 12 - oneOf(key, ROMAN_LONGEST_FIRST, true), key);
      case WEEKDAY_NAME ->
          values.set(Field.WEEKDAY, oneOf(key, DateWords.WEEKDAYS, key.isFullName()) + 1, key);
      case ISO_WEEKDAY -> values.set(Field.WEEKDAY, Math.min(number(key, 1, free), 7) % 7 + 1, key);
      case QUARTER -> number(key, 1, free);
      case HOUR, HOUR_OF_TWELVE -> values.set(Field.HOUR, number(key, 2, free), key);
      case ISO_DAY_OF_YEAR -> values.set(Field.DAY_OF_YEAR, number(key, 3, free), key);
      case ISO_WEEK -> values.set(Field.WEEK, number(key, 2, free), key);
      case OFFSET_MINUTES -> values.set(field, number(key, 2, free), key);
      case OFFSET_HOURS -> offsetHours(key, free);
      case FRACTION -> fraction(key, free);
      case YEAR, ISO_YEAR -> year(key, free);
      case GROUPED_YEAR -> {
        int thousands = number(key, 1, true);
        skipCharacter();
        values.set(Field.YEAR, thousands * 1000 + number(key, 3, false), key);
      }
      default -> values.set(field, number(key, width, free), key);
    }
  }

  /** A short year is the one nearest to 2020. */
  private void year(Keyword key, boolean free) {
    int start = at;
    int year = number(key, key.spelling().length(), free);
    if (key.spelling().length() < 4 && at - start < 4) {
      year += year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : 1000;
    }
    values.set(Field.YEAR, year, key);
  }

  private void fraction(Keyword key, boolean free) {
    int start = at;
    int digits = number(key, key.digits(), free);
    int most = key.spelling().equalsIgnoreCase("MS") ? 3 : 6;
    values.addFraction(digits * LongMath.pow(10, 6 - Math.min(at - start, most)), key);
  }

  /** A minus sign may have been taken for a separator already. */
  private void offsetHours(Keyword key, boolean free) {
    boolean signed = next() == '+' || next() == '-' || next() == ' ';
    boolean west = signed ? text.charAt(at++) == '-' : surplus > 0 && text.charAt(at - 1) == '-';
    values.set(Field.OFFSET, west ? -1 : 1, key);
    values.set(Field.OFFSET_HOURS, number(key, 2, free), key);
  }

  private int number(Keyword key, int width, boolean free) {
    skipBlanks();
    int start = at;
    int limit = Math.min(start + width, text.length());
    if (!free && limit - start < width) {
      throw CalendarError.PATTERN_SOURCE_SHORT.error(key.spelling());
    }
    int first = next() == '+' || next() == '-' ? ++at : at;
    while ((free || at < limit) && Token.isDigit(next())) {
      at++;
    }
    if (at == first || (!free && at < limit)) {
      throw CalendarError.PATTERN_VALUE.error(text.substring(start, limit), key.spelling());
    }
    try {
      return Integer.parseInt(text, start, at, 10);
    } catch (NumberFormatException _) {
      throw CalendarError.PATTERN_VALUE_RANGE.error(key.spelling());
    }
  }

  private int oneOf(Keyword key, List<String> words, boolean whole) {
    for (int i = 0; i < words.size(); i++) {
      int length = whole ? words.get(i).length() : 3;
      if (text.regionMatches(true, at, words.get(i), 0, length)) {
        at += length;
        return i;
      }
    }
    String found = Splitter.on(CharMatcher.whitespace()).splitToList(text.substring(at)).getFirst();
    throw CalendarError.PATTERN_VALUE.error(found, key.spelling());
  }

  private boolean digitFollows(int index) {
    return index + 1 < items.size()
        && switch (items.get(index + 1)) {
          case Keyword key -> key.field().startsWithDigit();
          case Literal literal -> Token.isDigit(literal.character());
        };
  }

  private static boolean isSeparator(int character) {
    return character > 0 && character < 0x7F && !Character.isLetterOrDigit(character);
  }

  private int skipBlanks() {
    int start = at;
    while (Character.isWhitespace(next())) {
      at++;
    }
    return at - start;
  }

  private void skipCharacter() {
    at = at < text.length() ? text.offsetByCodePoints(at, 1) : at;
  }

  private char next() {
    return at < text.length() ? text.charAt(at) : 0;
  }
}
