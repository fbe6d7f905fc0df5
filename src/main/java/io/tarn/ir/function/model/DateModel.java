package io.tarn.ir.function.model;

import com.google.common.base.Splitter;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.function.text.CodePoints;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A date's format model, read once. */
record DateModel(List<Item> items) {
  /** Each has its spellings, and the digits that it writes; 0 for one that is not a number. */
  enum Field {
    ERA("A.D. AD B.C. BC", 0),
    MERIDIAN("A.M. AM P.M. PM", 0),
    CENTURY("SCC CC", 2),
    WEEKDAY_NAME("DAY DY", 0),
    DAY_OF_YEAR("DDD", 3),
    DAY("DD", 2),
    WEEKDAY("D", 1),
    FRACTION("FF1 FF2 FF3 FF4 FF5 FF6 FF7 FF8 FF9 FF", 0),
    HOUR("HH24", 2),
    HOUR_OF_TWELVE("HH12 HH", 2),
    ISO_WEEK("IW", 2),
    ISO_YEAR("IYYY IYY IY I", 4),
    JULIAN("J", 7),
    MINUTE("MI", 2),
    MONTH("MM", 2),
    MONTH_NAME("MONTH MON", 0),
    QUARTER("Q", 1),
    ROMAN_MONTH("RM", 0),
    ROUND_YEAR("RRRR RR", 4),
    SECOND_OF_DAY("SSSSS", 5),
    SECOND("SS", 2),
    ZONE_ABBREVIATION("TZD", 0),
    ZONE_HOURS("TZH", 0),
    ZONE_MINUTES("TZM", 0),
    ZONE("TZR", 0),
    WEEK("WW", 2),
    WEEK_OF_MONTH("W", 1),
    RADIX("X", 0),
    YEAR_IN_WORDS("SYEAR YEAR", 0),
    GROUPED_YEAR("Y,YYY", 0),
    YEAR("SYYYY YYYY YYY YY Y", 4);

    private final String spellings;
    private final int digits;

    Field(String spellings, int digits) {
      this.spellings = spellings;
      this.digits = digits;
    }

    boolean isOfZone() {
      return compareTo(ZONE_ABBREVIATION) >= 0 && compareTo(ZONE) <= 0;
    }

    /** Whether a text may end before it. */
    boolean isOfTime() {
      return switch (this) {
        case MERIDIAN, FRACTION, HOUR, HOUR_OF_TWELVE, MINUTE, SECOND_OF_DAY, SECOND, RADIX -> true;
        default -> isOfZone();
      };
    }
  }

  sealed interface Item {}

  record Literal(String text, boolean quoted, boolean exact) implements Item {}

  /**
   * @param name the spelling in capitals
   * @param written the spelling with its suffix as the model has them, whose case words take
   * @param compact whether FM is in force
   * @param exact whether FX is
   */
  record Element(
      Field field,
      String name,
      String written,
      boolean ordinal,
      boolean spelled,
      boolean compact,
      boolean exact)
      implements Item {
    boolean isSigned() {
      return name.startsWith("S") && !name.startsWith("SS");
    }

    int digits() {
      return field.digits == 4 ? Math.min(name.length(), 4) : field.digits;
    }

    /** Gives words in capitals the case of the spelling. */
    String cased(String words) {
      String letters = written.replace(".", "");
      if (Character.isLowerCase(letters.charAt(0))) {
        return words.toLowerCase(Locale.ROOT);
      } else if (letters.length() < 2
          || !Character.isLowerCase(letters.charAt(1))
          || field == Field.MERIDIAN) {
        return words;
      }
      return CodePoints.capitalised(words);
    }
  }

  static DateModel of(String text) {
    List<Item> items = new ArrayList<>();
    boolean compact = false;
    boolean exact = false;
    for (int at = 0; at < text.length(); ) {
      if (has(text, at, "FM") || has(text, at, "FX")) {
        compact ^= has(text, at, "FM");
        exact ^= has(text, at, "FX");
        at += 2;
      } else if (abbreviated(text, at) instanceof String whole) {
        items.addAll(of(whole).items());
        at += 2;
      } else if (text.charAt(at) == '"') {
        int end = text.indexOf('"', at + 1) < 0 ? text.length() : text.indexOf('"', at + 1);
        items.add(new Literal(text.substring(at + 1, end), true, exact));
        at = end + 1;
      } else if (!Character.isLetterOrDigit(text.charAt(at))) {
        items.add(new Literal(text.substring(at, ++at), false, exact));
      } else {
        Element element = element(text, at, compact, exact);
        items.add(element);
        at += element.written().length();
      }
    }
    return new DateModel(List.copyOf(items));
  }

  /** The long date, the short date and the short time, as America has them. */
  private static @Nullable String abbreviated(String text, int at) {
    return has(text, at, "DL")
        ? "fmDay, Month dd, yyyy"
        : has(text, at, "DS") ? "fmMM/DD/RRRR" : has(text, at, "TS") ? "fmHHfm:MI:SS AM" : null;
  }

  private static Element element(String text, int at, boolean compact, boolean exact) {
    for (Field field : Field.values()) {
      for (String name : Splitter.on(' ').split(field.spellings)) {
        if (has(text, at, name)) {
          int end = at + name.length();
          String suffix =
              Stream.of("SPTH", "THSP", "SP", "TH")
                  .filter(each -> field.digits > 0 && has(text, end, each))
                  .findFirst()
                  .orElse("");
          return new Element(
              field,
              name,
              text.substring(at, end + suffix.length()),
              suffix.contains("TH"),
              suffix.contains("SP"),
              compact,
              exact);
        }
      }
    }
    throw OracleError.INVALID_DATE_MODEL.error();
  }

  private static boolean has(String text, int at, String word) {
    return text.regionMatches(true, at, word, 0, word.length());
  }

  Stream<Element> elements() {
    return items.stream().filter(Element.class::isInstance).map(Element.class::cast);
  }

  /** Whether a date that is read takes its century, its year or its month from today. */
  boolean needsToday() {
    List<String> names = elements().map(Element::name).toList();
    return !names.contains("J")
        && (Collections.disjoint(names, List.of("YYYY", "SYYYY", "Y,YYY"))
            || Collections.disjoint(names, List.of("MM", "MON", "MONTH", "RM", "DDD")));
  }

  /** Refuses the elements that values of the type have no part for. */
  DateModel checkedFor(Type type) {
    boolean isDate = type.equals(Type.DATE_WITH_TIME);
    if (elements()
        .map(Element::field)
        .anyMatch(field -> (isDate && (field == Field.FRACTION || field.isOfZone())))) {
      throw OracleError.INVALID_DATE_MODEL.error();
    }
    return this;
  }
}
