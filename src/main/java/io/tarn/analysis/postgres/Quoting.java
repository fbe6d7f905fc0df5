package io.tarn.analysis.postgres;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.tarn.ir.error.TextError;
import io.tarn.syntax.postgres.Keywords;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes names and text so that PostgreSQL's grammar reads them back. */
public final class Quoting {
  private static final CharMatcher PLAIN =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('0', '9'))
          .or(CharMatcher.is('_'))
          .precomputed();
  private static final Pattern NAME_PART =
      Pattern.compile(
          "\\s*(?:\"((?:[^\"]++|\"\")++)\"|([A-Za-z_\\P{ASCII}][\\w$\\P{ASCII}]*))\\s*(\\.)?");

  private Quoting() {}

  /** Adds quotes only where they are needed. */
  public static String identifier(String name) {
    boolean isPlain =
        !name.isEmpty()
            && !Character.isDigit(name.charAt(0))
            && PLAIN.matchesAllOf(name)
            && !Keywords.restricts(name);
    return isPlain ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String literal(@Nullable String text) {
    return text == null
        ? "NULL"
        : (text.contains("\\") ? "E'" : "'") + text.replace("'", "''").replace("\\", "\\\\") + "'";
  }

  /**
   * The parts of a qualified name.
   *
   * @param whole whether nothing may follow the name
   */
  public static List<String> parts(String text, boolean whole) {
    List<String> parts = new ArrayList<>();
    Matcher part = NAME_PART.matcher(text);
    for (int at = 0; part.region(at, text.length()).lookingAt(); at = part.end()) {
      parts.add(
          part.group(1) != null
              ? part.group(1).replace("\"\"", "\"")
              : Ascii.toLowerCase(part.group(2)));
      if (part.group(3) == null) {
        if (!whole || part.end() == text.length()) {
          return parts;
        }
        break;
      }
    }
    throw TextError.NOT_AN_IDENTIFIER.error(text);
  }
}
