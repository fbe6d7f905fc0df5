package io.tarn.ir.function.calendar;

import com.google.common.base.Splitter;
import io.tarn.ir.function.format.TemplateText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A template of to_char, to_date and to_timestamp, read once. */
record DateTemplate(List<Item> items) {
  /** The weeks in which a field counts. A template that is read may use only one kind. */
  enum Weeks {
    ANY,
    GREGORIAN,
    ISO
  }

  /** Of two spellings that start alike, the longer comes first. */
  enum Field {
    ERA("A.D. AD B.C. BC"),
    MERIDIEM("A.M. AM P.M. PM"),
    CENTURY("CC"),
    WEEKDAY_NAME("DAY DY"),
    DAY_OF_YEAR("DDD"),
    DAY("DD"),
    WEEKDAY("D"),
    FRACTION("FF1 FF2 FF3 FF4 FF5 FF6 MS US"),
    EXACT("FX"),
    HOUR("HH24"),
    HOUR_OF_TWELVE("HH12 HH"),
    ISO_DAY_OF_YEAR("IDDD"),
    ISO_WEEKDAY("ID"),
    ISO_WEEK("IW"),
    ISO_YEAR("IYYY IYY IY I"),
    JULIAN("J"),
    MINUTE("MI"),
    MONTH("MM"),
    MONTH_NAME("MONTH MON"),
    OFFSET("OF"),
    QUARTER("Q"),
    ROMAN_MONTH("RM"),
    SECOND_OF_DAY("SSSSS SSSS"),
    SECOND("SS"),
    OFFSET_HOURS("TZH"),
    OFFSET_MINUTES("TZM"),
    ZONE("TZ"),
    WEEK("WW"),
    WEEK_OF_MONTH("W"),
    GROUPED_YEAR("Y,YYY"),
    YEAR("YYYY YYY YY Y");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> spellings;

    Field(String spellings) {
      this.spellings = Splitter.on(' ').splitToList(spellings);
    }

    boolean startsWithDigit() {
      return switch (this) {
        case ERA,
            MERIDIEM,
            WEEKDAY_NAME,
            MONTH_NAME,
            ROMAN_MONTH,
            EXACT,
            OFFSET,
            OFFSET_HOURS,
            ZONE ->
            false;
        default -> true;
      };
    }

    Weeks weeks() {
      return switch (this) {
        case ISO_DAY_OF_YEAR, ISO_WEEKDAY, ISO_WEEK, ISO_YEAR -> Weeks.ISO;
        case DAY_OF_YEAR,
            DAY,
            WEEKDAY,
            MONTH,
            MONTH_NAME,
            ROMAN_MONTH,
            WEEK,
            WEEK_OF_MONTH,
            GROUPED_YEAR,
            YEAR ->
            Weeks.GREGORIAN;
        default -> Weeks.ANY;
      };
    }
  }

  sealed interface Item {}

  /** One character. */
  record Literal(int character, boolean quoted) implements Item {}

  /**
   * @param prefix FM, TM or nothing
   * @param suffix TH, th or nothing
   */
  record Keyword(Field field, String spelling, String prefix, String suffix) implements Item {
    boolean isPadded() {
      return !prefix.equals("FM");
    }

    /** The digits of a second's fraction. */
    int digits() {
      return spelling.length() == 3
          ? spelling.charAt(2) - '0'
          : spelling.equalsIgnoreCase("MS") ? 3 : 6;
    }

    /** Whether the spelling asks for a whole name, and not for its first three letters. */
    boolean isFullName() {
      return spelling.length() == (field == Field.MONTH_NAME ? "MONTH" : "DAY").length();
    }

    /** Gives a word the case of the spelling. */
    String cased(String word) {
      return Character.isLowerCase(spelling.charAt(0))
          ? word.toLowerCase(Locale.ROOT)
          : Character.isLowerCase(spelling.charAt(1)) ? word : word.toUpperCase(Locale.ROOT);
    }
  }

  static DateTemplate of(String template) {
    List<Item> items = new ArrayList<>();
    int at = 0;
    while (at < template.length()) {
      String prefix = first(template, at, "FM", "fm", "TM", "tm").toUpperCase(Locale.ROOT);
      at += prefix.length();
      Keyword keyword = keyword(template, at, prefix);
      if (keyword != null) {
        items.add(keyword);
        at += keyword.spelling().length();
        at += first(template, at, "TH", "th", "SP").length();
      } else if (at < template.length()) {
        boolean quoted = template.charAt(at) == '"';
        StringBuilder text = new StringBuilder();
        at = TemplateText.literal(template, at, text);
        text.codePoints().forEach(character -> items.add(new Literal(character, quoted)));
      }
    }
    return new DateTemplate(List.copyOf(items));
  }

  private static @Nullable Keyword keyword(String template, int at, String prefix) {
    for (Field field : Field.values()) {
      for (String upper : field.spellings) {
        String lower = upper.toLowerCase(Locale.ROOT);
        boolean isName = field == Field.MONTH_NAME || field == Field.WEEKDAY_NAME;
        String spelling =
            first(
                template, at, upper, lower, isName ? upper.charAt(0) + lower.substring(1) : upper);
        if (!spelling.isEmpty()) {
          return new Keyword(
              field, spelling, prefix, first(template, at + spelling.length(), "TH", "th"));
        }
      }
    }
    return null;
  }

  private static String first(String template, int at, String... choices) {
    return Stream.of(choices)
        .filter(choice -> template.startsWith(choice, at))
        .findFirst()
        .orElse("");
  }
}
