package io.tarn.syntax.token;

import java.util.Locale;

/**
 * One unit of SQL text, from offset {@code start} up to {@code end}.
 *
 * @param text the value of a string or quoted name, and otherwise the token as written
 * @param key what grammars match: a word in lower case, a symbol, or else the empty string
 */
public record Token(Kind kind, String text, String key, int start, int end) {
  public enum Kind {
    WORD,
    QUOTED_NAME,
    /** A name or a string, as the dialect and its settings say. */
    DOUBLE_QUOTED,
    VARIABLE,
    STRING,
    NATIONAL_STRING,
    INTEGER,
    DECIMAL,
    FLOAT,
    MONEY,
    BINARY,
    /** The quoted program after the word LPSQL. */
    EMBEDDED,
    SYMBOL,
    /** A token that breaks its own rules; the text says how. */
    MALFORMED,
    UNCLOSED_QUOTE,
    UNCLOSED_COMMENT,
    END
  }

  public boolean is(Kind wanted) {
    return kind == wanted;
  }

  public boolean is(String wanted) {
    return key.equals(wanted);
  }

  public String lowerCase() {
    return kind == Kind.WORD ? key : text.toLowerCase(Locale.ROOT);
  }

  public String upperCase() {
    return text.toUpperCase(Locale.ROOT);
  }

  public boolean isNumber() {
    return kind == Kind.INTEGER || kind == Kind.DECIMAL || kind == Kind.FLOAT || kind == Kind.MONEY;
  }

  /** Whether the text ends with this token, properly or not. */
  public boolean isLast() {
    return kind == Kind.END || kind == Kind.UNCLOSED_QUOTE || kind == Kind.UNCLOSED_COMMENT;
  }
}
