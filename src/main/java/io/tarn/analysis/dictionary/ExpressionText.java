package io.tarn.analysis.dictionary;

import com.google.common.primitives.Doubles;
import io.tarn.ir.schema.Code;

/** How the catalog shows a default, a check or a computed column. */
public final class ExpressionText {
  private ExpressionText() {}

  /** The text as it was written, in parentheses; a number gets two pairs, as in SQL Server. */
  public static String of(Code code) {
    String text = bare(code.text());
    return Doubles.tryParse(text) != null && Character.isDigit(text.charAt(text.length() - 1))
        ? "((" + text + "))"
        : "(" + text + ")";
  }

  /** An expression without any parentheses around the whole. */
  public static String bare(String expression) {
    String text = expression.strip();
    while (isEnclosed(text)) {
      text = text.substring(1, text.length() - 1).strip();
    }
    return text;
  }

  /**
   * Whether the first parenthesis closes at the end. Those in strings and bracketed names do not
   * count.
   */
  private static boolean isEnclosed(String text) {
    int depth = 0;
    char closer = 0;
    for (int i = 0; text.startsWith("(") && i < text.length(); i++) {
      char next = text.charAt(i);
      if (closer != 0) {
        closer = next == closer ? 0 : closer;
      } else if (next == '\'' || next == '"' || next == '[') {
        closer = next == '[' ? ']' : next;
      } else if (next == '(') {
        depth++;
      } else if (next == ')' && --depth == 0) {
        return i == text.length() - 1;
      }
    }
    return false;
  }
}
