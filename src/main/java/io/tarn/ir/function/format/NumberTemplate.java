package io.tarn.ir.function.format;

import io.tarn.ir.error.TextError;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A template of PostgreSQL's to_char and to_number, read and checked once. */
final class NumberTemplate {
  /** What stands at one place of a template. Of two that start alike, the longer comes first. */
  enum Mark {
    DIGIT("9"),
    ZERO("0"),
    POINT(".", "D"),
    GROUP(",", "G"),
    EXPONENT("EEEE"),
    COMPACT("FM"),
    CURRENCY("L"),
    MINUS("MI"),
    PLUS("PL"),
    BRACKETS("PR"),
    ROMAN("RN"),
    EITHER_SIGN("SG"),
    WITHOUT_EFFECT("SP", "B", "C"),
    ANCHORED_SIGN("S"),
    ORDINAL("TH"),
    SHIFT("V"),
    LITERAL;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> spellings;

    Mark(String... spellings) {
      this.spellings = List.of(spellings);
    }
  }

  record Item(Mark mark, String text) {
    /** Gives a word in capitals the case of this item. */
    String cased(String word) {
      return Character.isLowerCase(text.charAt(0)) ? word.toLowerCase(Locale.ROOT) : word;
    }
  }

  private final List<Item> items = new ArrayList<>();
  private final Set<Mark> marks = EnumSet.noneOf(Mark.class);
  private int wholeDigits;
  private int fractionDigits;
  private int shiftDigits;
  private int firstZero = -1;
  private int lastZeroEnd;
  private int digitsBeforeSign = -1;

  NumberTemplate(String template) {
    int at = 0;
    while (at < template.length()) {
      Item item = keyword(template, at);
      if (item == null) {
        StringBuilder text = new StringBuilder();
        at = TemplateText.literal(template, at, text);
        text.codePoints()
            .forEach(character -> items.add(new Item(Mark.LITERAL, Character.toString(character))));
      } else {
        check(item);
        count(item.mark());
        marks.add(item.mark());
        items.add(item);
        at += item.text().length();
      }
    }
  }

  List<Item> items() {
    return items;
  }

  boolean has(Mark mark) {
    return marks.contains(mark);
  }

  /** Whether the sign has a place of its own, and does not stand next to the digits. */
  boolean placesMinus() {
    return has(Mark.MINUS) || has(Mark.EITHER_SIGN);
  }

  int wholeDigits() {
    return wholeDigits + shiftDigits;
  }

  int fractionDigits() {
    return fractionDigits;
  }

  /** The power of ten by which V multiplies. */
  int shiftDigits() {
    return shiftDigits;
  }

  /**
   * The index of the first 0 before the point, from which on zeros are shown; negative if there is
   * none.
   */
  int firstZero() {
    return firstZero;
  }

  /** How many digits there are up to and including the last 0. */
  int lastZeroEnd() {
    return lastZeroEnd;
  }

  /** Whether S stands before the point. */
  boolean hasEarlySign() {
    return digitsBeforeSign >= 0;
  }

  /** Whether S stands before a digit of the whole part. */
  boolean hasLeadingSign() {
    return hasEarlySign() && digitsBeforeSign != wholeDigits();
  }

  private static @Nullable Item keyword(String template, int at) {
    for (Mark mark : Mark.values()) {
      for (String spelling : mark.spellings) {
        if (template.startsWith(spelling, at)
            || template.startsWith(spelling.toLowerCase(Locale.ROOT), at)) {
          return new Item(mark, template.substring(at, at + spelling.length()));
        }
      }
    }
    return null;
  }

  private void count(Mark mark) {
    boolean afterPoint = has(Mark.POINT);
    if (mark == Mark.ANCHORED_SIGN && !afterPoint) {
      digitsBeforeSign = wholeDigits;
    } else if (mark == Mark.DIGIT && has(Mark.SHIFT)) {
      shiftDigits++;
    } else if (mark == Mark.DIGIT || mark == Mark.ZERO) {
      firstZero = mark == Mark.ZERO && firstZero < 0 && !afterPoint ? wholeDigits : firstZero;
      wholeDigits += afterPoint ? 0 : 1;
      fractionDigits += afterPoint ? 1 : 0;
      lastZeroEnd = mark == Mark.ZERO ? wholeDigits + fractionDigits : lastZeroEnd;
    }
  }

  private void check(Item item) {
    String name = item.text().toUpperCase(Locale.ROOT);
    if (has(Mark.EXPONENT)) {
      throw item.mark() == Mark.EXPONENT
          ? TextError.NUMBER_TEMPLATE_TWICE.error(name)
          : TextError.NUMBER_TEMPLATE_AFTER_EXPONENT.error();
    }
    boolean placesSign = placesMinus() || has(Mark.PLUS);
    boolean anchored = has(Mark.ANCHORED_SIGN);
    switch (item.mark()) {
      case DIGIT, ZERO ->
          reject(has(Mark.BRACKETS), TextError.NUMBER_TEMPLATE_AFTER_BRACKETS, name);
      case POINT -> {
        reject(has(Mark.POINT), TextError.NUMBER_TEMPLATE_POINTS);
        reject(has(Mark.SHIFT), TextError.NUMBER_TEMPLATE_CLASH, "\"V\"", "decimal point");
      }
      case SHIFT ->
          reject(has(Mark.POINT), TextError.NUMBER_TEMPLATE_CLASH, "\"V\"", "decimal point");
      case ANCHORED_SIGN -> {
        reject(anchored, TextError.NUMBER_TEMPLATE_TWICE, name);
        reject(
            placesSign || has(Mark.BRACKETS),
            TextError.NUMBER_TEMPLATE_CLASH,
            "\"S\"",
            "\"PL\"/\"MI\"/\"SG\"/\"PR\"");
      }
      case MINUS, PLUS, EITHER_SIGN ->
          reject(anchored, TextError.NUMBER_TEMPLATE_CLASH, "\"S\"", '"' + name + '"');
      case BRACKETS ->
          reject(
              anchored || placesSign,
              TextError.NUMBER_TEMPLATE_CLASH,
              "\"PR\"",
              "\"S\"/\"PL\"/\"MI\"/\"SG\"");
      case EXPONENT ->
          reject(
              anchored
                  || placesSign
                  || Stream.of(Mark.COMPACT, Mark.BRACKETS, Mark.ROMAN, Mark.SHIFT)
                      .anyMatch(this::has),
              TextError.NUMBER_TEMPLATE_EXPONENT);
      default -> {}
    }
  }

  private static void reject(boolean wrong, TextError error, Object... arguments) {
    if (wrong) {
      throw error.error(arguments);
    }
  }
}
