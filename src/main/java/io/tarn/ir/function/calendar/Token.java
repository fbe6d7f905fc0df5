package io.tarn.ir.function.calendar;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A piece of the text of a date, time or interval, in lower case. Its shape decides its kind. */
record Token(Kind kind, String text) {
  private static final int MOST = 25;

  enum Kind {
    /** Digits, perhaps with one point. */
    NUMBER,
    /** Letters, perhaps after a sign. */
    WORD,
    /** Parts with dashes, slashes or points between them: a date, or the name of a zone. */
    JOINED,
    /** Digits with colons. */
    CLOCK,
    /** A sign and digits: an offset, or an amount in an interval. */
    SIGNED
  }

  /** Returns no tokens for text that has a character which cannot be part of any. */
  static List<Token> split(String text) {
    return new Splitting(text.toLowerCase(Locale.ROOT)).all();
  }

  static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  static boolean isLetter(int character) {
    return character >= 'a' && character <= 'z';
  }

  private static final class Splitting {
    private final String text;
    private int at;

    Splitting(String text) {
      this.text = text;
    }

    List<Token> all() {
      List<Token> tokens = new ArrayList<>();
      while (at < text.length()) {
        char first = next();
        int start = at;
        if (first == '+' || first == '-') {
          Token signed = signed();
          if (signed == null) {
            return List.of();
          }
          tokens.add(signed);
        } else if (isDigit(first) || isLetter(first) || first == '.') {
          Kind kind = isLetter(first) ? word() : first == '.' ? fraction() : number();
          tokens.add(new Token(kind, text.substring(start, at)));
        } else if (Character.isWhitespace(first) || (first > ' ' && first < 0x7F)) {
          at++;
        } else {
          return List.of();
        }
      }
      return tokens.size() > MOST ? List.of() : tokens;
    }

    private @Nullable Token signed() {
      char sign = text.charAt(at++);
      skip(Character::isWhitespace);
      int start = at;
      Kind kind = isDigit(next()) ? Kind.SIGNED : Kind.WORD;
      skip(
          kind == Kind.WORD
              ? Token::isLetter
              : c -> isDigit(c) || c == ':' || c == '.' || c == '-');
      return at == start ? null : new Token(kind, sign + text.substring(start, at));
    }

    private Kind fraction() {
      at++;
      skip(Token::isDigit);
      return Kind.NUMBER;
    }

    private Kind number() {
      skip(Token::isDigit);
      char separator = next();
      if (separator == ':') {
        skip(c -> isDigit(c) || c == ':' || c == '.');
        return Kind.CLOCK;
      }
      if (!joins(separator)) {
        return Kind.NUMBER;
      }
      at++;
      if (!isDigit(next())) {
        skip(c -> isDigit(c) || isLetter(c) || c == separator);
        return Kind.JOINED;
      }
      skip(Token::isDigit);
      if (next() != separator) {
        return separator == '.' ? Kind.NUMBER : Kind.JOINED;
      }
      skip(c -> isDigit(c) || c == separator);
      return Kind.JOINED;
    }

    private Kind word() {
      int start = at;
      skip(Token::isLetter);
      boolean runsOn =
          (next() == '+' || isDigit(next())) && !DateWords.isKeyword(text.substring(start, at));
      if (!joins(next()) && !runsOn) {
        return Kind.WORD;
      }
      skip(c -> isDigit(c) || isLetter(c) || "+-/_.:".indexOf(c) >= 0);
      return Kind.JOINED;
    }

    private static boolean joins(char character) {
      return character == '-' || character == '/' || character == '.';
    }

    private char next() {
      return at < text.length() ? text.charAt(at) : 0;
    }

    private void skip(IntPredicate test) {
      while (at < text.length() && test.test(text.charAt(at))) {
        at++;
      }
    }
  }
}
