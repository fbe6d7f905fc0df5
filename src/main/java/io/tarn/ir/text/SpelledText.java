package io.tarn.ir.text;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns input into the one text in which a value of a {@link Type.Spelled} type is held. */
public final class SpelledText {
  private static final Pattern AMOUNT =
      Pattern.compile(
          "\\s*+\\$?\\s*+([-+(]?)\\s*+\\$?\\s*+([0-9,]*+)(?:\\.([0-9]*+))?([-+)$\\s]*+)");
  private static final int CENT_DIGITS = 2;
  private static final int HEX_BITS = 4;

  private SpelledText() {}

  static String read(String text, Type.Spelled type, DateInput dates) {
    return switch (type) {
      case Type.Bits bits -> fit(bits(text), bits, false);
      case Type.Network network -> Address.read(text, network).write(network);
      case Type.Range range -> Span.read(text, range, dates).held();
      case Type.Cash _ -> readCash(text);
      case Type.Lexemes _ -> LexemeText.read(text);
    };
  }

  /**
   * Brings bits to a type's length.
   *
   * @param cuts whether they may be cut or padded, as an explicit cast allows
   */
  public static String fit(String bits, Type.Bits type, boolean cuts) {
    int length = type.length();
    if (length == Type.UNLIMITED
        || bits.length() == length
        || (type.varying() && bits.length() < length)) {
      return bits;
    }
    if (!cuts) {
      throw type.varying()
          ? ValueError.BITS_TOO_LONG.error(length)
          : ValueError.BITS_LENGTH.error(
              "bit string length " + bits.length() + " does not match type bit(" + length + ")");
    }
    return bits.length() > length
        ? bits.substring(0, length)
        : bits + "0".repeat(length - bits.length());
  }

  /** The amount that a value of money is. */
  public static BigDecimal amount(Object cash) {
    return new BigDecimal(((String) cash).replace("$", "").replace(",", ""));
  }

  /** An amount as a value of money, in the C locale. */
  public static String cash(BigDecimal amount) {
    BigDecimal rounded = amount.setScale(CENT_DIGITS, RoundingMode.HALF_UP);
    if (rounded.unscaledValue().bitLength() >= Long.SIZE) {
      throw ValueError.TYPE_RANGE.error("money");
    }
    return new DecimalFormat("$#,##0.00", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(rounded);
  }

  private static String readCash(String text) {
    Matcher parts = AMOUNT.matcher(text);
    if (!parts.matches()) {
      throw ValueError.INPUT_SYNTAX.error("money", text);
    }
    boolean negative =
        parts.group(1).equals("(") || (parts.group(1) + parts.group(4)).contains("-");
    BigDecimal size =
        NumberText.numeric(
            "0"
                + parts.group(2).replace(",", "")
                + "."
                + Objects.requireNonNullElse(parts.group(3), ""));
    try {
      return cash(negative ? size.negate() : size);
    } catch (SqlException _) {
      throw ValueError.INPUT_RANGE.error("money", text);
    }
  }

  /** Binary digits, or after an {@code x} hexadecimal ones. */
  private static String bits(String text) {
    char mark = text.isEmpty() ? 0 : Character.toLowerCase(text.charAt(0));
    boolean hex = mark == 'x';
    StringBuilder bits = new StringBuilder();
    text.substring(hex || mark == 'b' ? 1 : 0)
        .codePoints()
        .forEach(digit -> {
          if (hex ? !HexFormat.isHexDigit(digit) : digit != '0' && digit != '1') {
            throw ValueError.BIT_DIGIT.error(
                Character.toString(digit), hex ? "hexadecimal" : "binary");
          }
          bits.append(
              hex
                  ? Integer.toBinaryString(HexFormat.fromHexDigit(digit) | 1 << HEX_BITS)
                      .substring(1)
                  : Character.toString(digit));
        });
    return bits.toString();
  }
}
