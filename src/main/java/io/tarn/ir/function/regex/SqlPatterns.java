package io.tarn.ir.function.regex;

import com.google.common.base.CharMatcher;
import io.tarn.ir.error.TextError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.collation.LikePattern;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Collation;
import io.tarn.ir.type.Type;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The standard's patterns, LIKE and SIMILAR TO, in which a backslash escapes unless another
 * character is named.
 */
public final class SqlPatterns {
  /** (text, pattern). */
  public static final ScalarFunction LIKE =
      ScalarFunction.specialised("like_with_backslash", _ -> like()).duckDb(SqlPatterns::likeSql);

  /** (pattern, escape): the same pattern of LIKE, with backslashes for its escapes. */
  public static final ScalarFunction WITH_BACKSLASH =
      ScalarFunction.of("like_escape", a -> withBackslash((String) a[0], escape((String) a[1])));

  /** (pattern, escape): the regular expression for a pattern of SIMILAR TO. */
  public static final ScalarFunction SIMILAR =
      ScalarFunction.of("similar_to_regex", a -> similar((String) a[0], escape((String) a[1])));

  private static final int NO_ESCAPE = -1;

  private SqlPatterns() {}

  /** A backslash at the end of the pattern is an error only for text that gets that far. */
  private static Body like() {
    Function<String, Predicate<String>> tests =
        Recent.remembering(written -> {
          if (!endsInEscape(written)) {
            return new LikePattern(
                    written, '\\', false, Type.STRING.withCollation(Collation.CODE_POINTS))
                ::matches;
          }
          LikePattern reaching =
              new LikePattern(
                  written.substring(0, written.length() - 1) + "_%",
                  '\\',
                  false,
                  Type.STRING.withCollation(Collation.CODE_POINTS));
          return text -> {
            if (reaching.matches(text)) {
              throw TextError.LIKE_ENDS_IN_ESCAPE.error();
            }
            return false;
          };
        });
    return a -> tests.apply((String) a[1]).test((String) a[0]);
  }

  private static @Nullable String likeSql(Expr.Call call) {
    if (!(Templates.constant(call, 1) instanceof String pattern)) {
      return Templates.unless("contains({1}, '\\')", "({0} LIKE {1})");
    }
    return endsInEscape(pattern)
        ? null
        : pattern.contains("\\") ? "({0} LIKE {1} ESCAPE '\\')" : "({0} LIKE {1})";
  }

  private static boolean endsInEscape(String pattern) {
    return (pattern.length() - CharMatcher.is('\\').trimTrailingFrom(pattern).length()) % 2 == 1;
  }

  private static int escape(String written) {
    if (written.codePointCount(0, written.length()) > 1) {
      throw TextError.ESCAPE_STRING
          .error()
          .withHint("Escape string must be empty or one character.");
    }
    return written.isEmpty() ? NO_ESCAPE : written.codePointAt(0);
  }

  private static String withBackslash(String pattern, int escape) {
    StringBuilder result = new StringBuilder();
    boolean escaped = false;
    for (int character : pattern.codePoints().toArray()) {
      boolean escapes = character == escape && !escaped;
      result
          .append(character == '\\' && !escaped && !escapes ? "\\" : "")
          .appendCodePoint(escapes ? '\\' : character);
      escaped = escapes;
    }
    return result.toString();
  }

  /**
   * Escaped double quotes enclose the part that SUBSTRING gives, before which as little as possible
   * is matched.
   */
  private static String similar(String pattern, int escape) {
    StringBuilder regex = new StringBuilder("^(?:");
    Iterator<String> separators = List.of("){1,1}?(", "){1,1}(?:").iterator();
    boolean escaped = false;
    int brackets = 0;
    int firstMember = 0;
    for (int character : pattern.codePoints().toArray()) {
      if (escaped && character == '"' && brackets == 0) {
        if (!separators.hasNext()) {
          throw TextError.SIMILAR_SEPARATORS.error();
        }
        regex.append(separators.next());
      } else if (escaped) {
        regex.append('\\').appendCodePoint(character);
      } else if (character != escape && brackets == 0) {
        regex.append(outsideBrackets(character));
        brackets = character == '[' ? 1 : 0;
        firstMember = regex.length();
      } else if (character != escape) {
        boolean isFirst = regex.length() == firstMember;
        brackets += character == '[' ? 1 : character == ']' && !isFirst ? -1 : 0;
        firstMember += isFirst && character == '^' && regex.charAt(firstMember - 1) == '[' ? 1 : 0;
        regex.append(character == '\\' ? "\\" : "").appendCodePoint(character);
      }
      escaped = !escaped && character == escape;
    }
    return regex.append(")$").toString();
  }

  private static String outsideBrackets(int character) {
    return switch (character) {
      case '%' -> ".*";
      case '_' -> ".";
      case '(' -> "(?:";
      case '\\', '.', '^', '$' -> "\\" + (char) character;
      default -> Character.toString(character);
    };
  }
}
