package io.tarn.ir.function.jsonpath;

import io.tarn.ir.error.JsonPathError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.jsonb.JsonInput;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tokens of a jsonpath. Keywords are words, and match in any case. */
final class PathTokens {
  private static final String SPECIAL = "?%$.\\[\\]{}()|&!=<>@#,*:\\-+/\\\\\"\\s";
  private static final String WORD = "(?:[^" + SPECIAL + "]++|\\\\u\\{\\w*}|\\\\.)++";
  private static final String STRING = "\"(?:[^\"\\\\]++|\\\\.)*+\"";
  private static final Pattern BLANKS = Pattern.compile("(?s)(?:\\s++|/\\*.*?\\*/)*+");
  private static final Pattern ESCAPE =
      Pattern.compile(
          "(?s)\\\\(?:x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|u\\{(\\p{XDigit}{1,6})}|(.))");

  enum Kind {
    NUMBER("(?:(?:0|[1-9]\\d*)(?:\\.\\d*)?|\\.\\d+)(?:[eE][+-]?\\d+)?"),
    VARIABLE("\\$(?:" + PathTokens.STRING + "|[^" + SPECIAL + "]++)"),
    STRING(PathTokens.STRING),
    WORD(PathTokens.WORD),
    SYMBOL("&&|\\|\\||\\*\\*|[<>=!]=|<>|."),
    END("\\z");

    private final Pattern shape;

    Kind(String shape) {
      this.shape = Pattern.compile(shape, Pattern.DOTALL);
    }
  }

  private final String path;
  private Kind kind = Kind.END;
  private String text = "";
  private int end;

  PathTokens(String path) {
    this.path = path;
    advance();
  }

  boolean at(Kind expected) {
    return kind == expected;
  }

  boolean at(String expected) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(expected);
  }

  boolean accept(String expected) {
    boolean found = at(expected);
    if (found) {
      advance();
    }
    return found;
  }

  /** Null if none of them comes next. */
  @Nullable String acceptAny(String... choices) {
    return Stream.of(choices).filter(this::accept).findFirst().orElse(null);
  }

  void expect(String expected) {
    if (!accept(expected)) {
      throw unexpected();
    }
  }

  /** The content of the next token, without its quotes, escapes or dollar sign. */
  String take(Kind expected) {
    if (kind != expected) {
      throw unexpected();
    }
    String written = kind == Kind.VARIABLE ? text.substring(1) : text;
    String content =
        written.startsWith("\"") ? written.substring(1, written.length() - 1) : written;
    String unescaped =
        JsonInput.checkedString(
            ESCAPE
                .matcher(content)
                .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape))));
    advance();
    return unescaped;
  }

  SqlException unexpected() {
    return JsonPathError.PATH_SYNTAX.error(
        kind == Kind.END ? "at end" : "at or near \"" + text + "\"");
  }

  private String unescaped(MatchResult escape) {
    String digits =
        Stream.of(1, 2, 3).map(escape::group).filter(Objects::nonNull).findFirst().orElse(null);
    if (digits == null
        ? "xu".contains(escape.group(4))
        : Integer.parseInt(digits, 16) > Character.MAX_CODE_POINT) {
      throw unexpected();
    }
    if (digits != null) {
      return Character.toString(Integer.parseInt(digits, 16));
    }
    int named = "bfnrtv".indexOf(escape.group(4));
    return named < 0 ? escape.group(4) : "\b\f\n\r\t\013".substring(named, named + 1);
  }

  private void advance() {
    Matcher token = BLANKS.matcher(path).region(end, path.length());
    int start = token.lookingAt() ? token.end() : end;
    boolean touchesNumber = kind == Kind.NUMBER && start == end;
    for (Kind each : Kind.values()) {
      if (token.usePattern(each.shape).region(start, path.length()).lookingAt()) {
        kind = each;
        text = token.group();
        end = token.end();
        break;
      }
    }
    if (touchesNumber && kind == Kind.WORD) {
      throw unexpected();
    }
  }
}
