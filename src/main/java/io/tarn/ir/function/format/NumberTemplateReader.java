package io.tarn.ir.function.format;

import io.tarn.ir.error.TextError;
import io.tarn.ir.function.format.NumberTemplate.Item;
import io.tarn.ir.function.format.NumberTemplate.Mark;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Picks a number out of text. Each place of the template takes one character, and ignores it unless
 * it fits.
 */
final class NumberTemplateReader {
  private static final int SHIFTED_SCALE = 16;

  private final NumberTemplate template;
  private final int[] text;
  private final StringBuilder digits = new StringBuilder();
  private int at;
  private int sign;
  private int wholeDigits;
  private int fractionDigits;
  private boolean afterPoint;

  NumberTemplateReader(NumberTemplate template, String text) {
    this.template = template;
    this.text = text.codePoints().toArray();
  }

  BigDecimal read() {
    if (template.has(Mark.EXPONENT) || template.has(Mark.ROMAN)) {
      throw TextError.NUMBER_TEMPLATE_ONLY_WRITES.error(template.has(Mark.ROMAN) ? "RN" : "EEEE");
    }
    template.items().forEach(this::item);
    if (wholeDigits + fractionDigits == 0) {
      throw TextError.NUMBER_TEMPLATE_NO_DIGITS.error(sign == 0 ? " " : sign < 0 ? "-" : "+");
    }
    BigDecimal number = new BigDecimal(digits.toString());
    if (number.signum() != 0 && number.precision() - number.scale() > template.wholeDigits()) {
      throw TextError.NUMBER_TEMPLATE_OVERFLOW.error();
    }
    if (template.has(Mark.SHIFT)) {
      number =
          number
              .movePointLeft(template.shiftDigits())
              .setScale(SHIFTED_SCALE, RoundingMode.HALF_UP);
    }
    return sign < 0 ? number.negate() : number;
  }

  private void item(Item item) {
    switch (item.mark()) {
      case DIGIT, ZERO, POINT -> place(item.mark());
      case LITERAL -> at++;
      case GROUP -> at += peek(0) == ',' && !template.has(Mark.COMPACT) ? 1 : 0;
      case CURRENCY -> skipOther(1);
      case ORDINAL -> skipOther(template.has(Mark.POINT) ? 0 : 2);
      case MINUS -> placedSign("-");
      case PLUS -> placedSign("+");
      case EITHER_SIGN -> placedSign("+-");
      default -> {}
    }
  }

  private void placedSign(String signs) {
    if (signs.indexOf(peek(0)) >= 0) {
      takeSign(0);
      at++;
    } else {
      skipOther(1);
    }
  }

  private void place(Mark mark) {
    at += peek(0) == ' ' ? 1 : 0;
    if (sign == 0 && mark != Mark.POINT && wholeDigits + fractionDigits == 0 && takeSign(0)) {
      at++;
    }
    boolean full = afterPoint && fractionDigits == template.fractionDigits();
    if (!(isDigit(peek(0)) && full)) {
      boolean taken = takeDigit();
      if (sign == 0 && wholeDigits + fractionDigits > 0) {
        trailingSign(taken);
      }
    }
    at++;
  }

  private boolean takeDigit() {
    if (isDigit(peek(0))) {
      wholeDigits += afterPoint ? 0 : 1;
      fractionDigits += afterPoint ? 1 : 0;
    } else if (peek(0) == '.' && !afterPoint && template.has(Mark.POINT)) {
      afterPoint = true;
    } else {
      return false;
    }
    digits.appendCodePoint(peek(0));
    return true;
  }

  private void trailingSign(boolean afterDigit) {
    if (template.has(Mark.ANCHORED_SIGN)) {
      at += afterDigit && takeSign(1) ? 1 : 0;
    } else if (!afterDigit && (template.placesMinus() || template.has(Mark.PLUS))) {
      takeSign(0);
    }
  }

  private boolean takeSign(int ahead) {
    int character = peek(ahead);
    int found =
        character == '+'
            ? 1
            : character == '-' || (character == '<' && template.has(Mark.BRACKETS)) ? -1 : 0;
    sign = found == 0 ? sign : found;
    return found != 0;
  }

  /** Passes over characters that cannot be part of a number. */
  private void skipOther(int count) {
    for (int i = 0; i < count && "0123456789.,+-".indexOf(peek(0)) < 0; i++) {
      at++;
    }
  }

  private static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  private int peek(int ahead) {
    return at + ahead < text.length ? text[at + ahead] : 0;
  }
}
