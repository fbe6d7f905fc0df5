package io.tarn.ir.function.model;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.tarn.ir.error.OracleError;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A number's format model, read once.
 *
 * @param whole the digits and group separators before the point, as 9, 0 and a comma
 * @param fraction the digits after it
 * @param point the decimal character; empty if there is none
 * @param shift the digits after V
 * @param currencyWidth the room that is kept for the currency, whatever its length
 */
record NumberModel(
    Kind kind,
    boolean compact,
    boolean blankForZero,
    Sign sign,
    String whole,
    String point,
    String fraction,
    char group,
    int shift,
    String currency,
    int currencyWidth,
    boolean currencyLast) {
  enum Kind {
    FIXED,
    SCIENTIFIC,
    HEXADECIMAL,
    ROMAN,
    SHORTEST,
    SHORTEST_SCIENTIFIC
  }

  enum Sign {
    MINUS_FIRST,
    ALWAYS_FIRST,
    ALWAYS_LAST,
    MINUS_LAST,
    BRACKETS
  }

  private static final Pattern FORM =
      Pattern.compile(
          "(?<first>S?(?:FM)?S?)(?<before>[B$LCU]{0,2})(?<whole>[09][09,G$B]*+|)"
              + "(?:(?<point>[.DV])(?<fraction>[09]*+))?(?<exponent>EEEE)?(?<after>[$LCU]?)(?<last>S|MI|PR|)",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern SPECIAL =
      Pattern.compile("(FM)?(0*+X++|RN|TM[9E]?)", Pattern.CASE_INSENSITIVE);
  private static final int LOCAL_CURRENCY_WIDTH = 10;
  private static final int ISO_CURRENCY_WIDTH = 7;
  private static final int LONGEST = 63;

  static NumberModel of(String text, NumberSymbols symbols) {
    Matcher special = SPECIAL.matcher(text);
    if (special.matches()) {
      return special(special.group(1) != null, special.group(2), symbols);
    }
    String model = text.toUpperCase(Locale.ROOT);
    Matcher form = FORM.matcher(model);
    if (model.length() > LONGEST || !form.matches() || isMixed(model, form)) {
      throw OracleError.INVALID_NUMBER_MODEL.error();
    }
    String point = Strings.nullToEmpty(form.group("point"));
    String fraction = Strings.nullToEmpty(form.group("fraction"));
    String whole = CharMatcher.anyOf("$B").removeFrom(form.group("whole")).replace('G', ',');
    String symbol = CharMatcher.anyOf("$LCU").retainFrom(model);
    boolean shifts = point.equals("V");
    return new NumberModel(
        form.group("exponent") == null ? Kind.FIXED : Kind.SCIENTIFIC,
        model.contains("FM"),
        model.contains("B"),
        signOf(form),
        shifts ? whole + fraction : whole,
        shifts ? "" : point.replace('D', symbols.decimal()),
        shifts ? "" : fraction,
        model.contains("G") ? symbols.group() : ',',
        shifts ? fraction.length() : 0,
        symbol.equals("C")
            ? NumberSymbols.ISO_CURRENCY
            : symbol.equals("L") || symbol.equals("U") ? symbols.currency() : symbol,
        symbol.equals("C")
            ? ISO_CURRENCY_WIDTH
            : symbol.equals("L") || symbol.equals("U") ? LOCAL_CURRENCY_WIDTH : symbol.length(),
        !form.group("after").isEmpty() && !symbol.equals("$"));
  }

  /** The letters keep their case, which is that of the result. */
  private static NumberModel special(boolean compact, String letters, NumberSymbols symbols) {
    Kind kind =
        switch (letters.toUpperCase(Locale.ROOT)) {
          case "RN" -> Kind.ROMAN;
          case "TM", "TM9" -> Kind.SHORTEST;
          case "TME" -> Kind.SHORTEST_SCIENTIFIC;
          default -> Kind.HEXADECIMAL;
        };
    return new NumberModel(
        kind,
        compact,
        false,
        Sign.MINUS_FIRST,
        letters,
        String.valueOf(symbols.decimal()),
        "",
        ',',
        0,
        "",
        0,
        false);
  }

  private static boolean isMixed(String model, Matcher form) {
    return (CharMatcher.anyOf("GD").matchesAnyOf(model)
            && CharMatcher.anyOf(",.").matchesAnyOf(model))
        || CharMatcher.anyOf("$LCU").countIn(model) > 1
        || CharMatcher.is('S').countIn(form.group("first"))
                + Math.min(1, form.group("last").length())
            > 1;
  }

  private static Sign signOf(Matcher form) {
    return switch (form.group("last")) {
      case "S" -> Sign.ALWAYS_LAST;
      case "MI" -> Sign.MINUS_LAST;
      case "PR" -> Sign.BRACKETS;
      default -> form.group("first").contains("S") ? Sign.ALWAYS_FIRST : Sign.MINUS_FIRST;
    };
  }

  int wholeDigits() {
    return whole.length() - CharMatcher.is(',').countIn(whole);
  }

  /** The length of every text that the model writes without FM. */
  int width() {
    return (sign == Sign.BRACKETS ? 2 : 1)
        + currencyWidth
        + (kind == Kind.SCIENTIFIC ? "0E+000".length() : whole.length())
        + point.length()
        + fraction.length();
  }
}
