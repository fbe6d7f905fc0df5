package io.tarn.ir.function.model;

import com.google.common.base.CharMatcher;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.function.numeric.Centesimals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads one number by a format model. Digits and group separators may be fewer than the model has.
 */
final class NumberModelReader {
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  private final NumberModel model;
  private String rest;

  private NumberModelReader(NumberModel model, String text) {
    this.model = model;
    this.rest = CharMatcher.is(' ').trimFrom(text);
  }

  /** Null for text that does not fit. */
  static @Nullable BigDecimal read(NumberModel model, String text) {
    NumberModelReader reader = new NumberModelReader(model, text);
    return switch (model.kind()) {
      case FIXED, SCIENTIFIC -> reader.signed();
      case HEXADECIMAL -> reader.hexadecimal();
      case ROMAN, SHORTEST, SHORTEST_SCIENTIFIC -> throw OracleError.INVALID_NUMBER_MODEL.error();
    };
  }

  private @Nullable BigDecimal hexadecimal() {
    return !rest.isEmpty()
            && rest.length() <= model.whole().length()
            && rest.chars().allMatch(HexFormat::isHexDigit)
        ? Centesimals.rounded(new BigDecimal(new BigInteger(rest, 16)))
        : null;
  }

  private @Nullable BigDecimal signed() {
    int sign =
        switch (model.sign()) {
          case MINUS_FIRST -> takes("-", true) ? -1 : 1;
          case ALWAYS_FIRST -> takes("-", true) ? -1 : takes("+", true) ? 1 : 0;
          case ALWAYS_LAST -> takes("-", false) ? -1 : takes("+", false) ? 1 : 0;
          case MINUS_LAST -> takes("-", false) ? -1 : 1;
          case BRACKETS -> !takes("<", true) ? 1 : takes(">", false) ? -1 : 0;
        };
    if (sign == 0 || !takes(model.currency(), !model.currencyLast())) {
      return null;
    }
    BigDecimal size = model.kind() == NumberModel.Kind.SCIENTIFIC ? scientific() : fixed();
    return size == null || sign > 0 ? size : size.negate();
  }

  private boolean takes(String symbol, boolean first) {
    if (first ? !rest.startsWith(symbol) : !rest.endsWith(symbol)) {
      return false;
    }
    rest =
        first
            ? rest.substring(symbol.length())
            : rest.substring(0, rest.length() - symbol.length());
    return true;
  }

  private @Nullable BigDecimal scientific() {
    return CharMatcher.anyOf("eE").matchesAnyOf(rest)
        ? PlainNumbers.read(rest, model.point().isEmpty() ? '.' : model.point().charAt(0))
        : null;
  }

  private @Nullable BigDecimal fixed() {
    int point = model.point().isEmpty() ? -1 : rest.indexOf(model.point());
    String whole = point < 0 ? rest : rest.substring(0, point);
    String fraction = point < 0 ? "" : rest.substring(point + 1);
    String digits = DIGIT.retainFrom(whole);
    if (!fits(whole)
        || !DIGIT.matchesAllOf(fraction)
        || fraction.length() > model.fraction().length()
        || (digits.isEmpty() && fraction.isEmpty())) {
      return null;
    }
    return Centesimals.rounded(
        new BigDecimal(new BigInteger(digits + fraction), fraction.length() + model.shift()));
  }

  private boolean fits(String whole) {
    String places = model.whole();
    int place = places.length();
    for (int i = whole.length() - 1; i >= 0; i--) {
      boolean isDigit = DIGIT.matches(whole.charAt(i));
      place -= isDigit && place > 0 && places.charAt(place - 1) == ',' ? 2 : 1;
      if (place < 0
          || (!isDigit && (places.charAt(place) != ',' || whole.charAt(i) != model.group()))) {
        return false;
      }
    }
    return true;
  }
}
