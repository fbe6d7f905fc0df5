package io.tarn.ir.function.regex;

import com.google.common.base.Strings;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.text.CodePoints;
import io.tarn.ir.plan.Expr;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Oracle's functions of regular expressions. Each takes a text, a pattern and flags, and all but
 * the first then a start.
 */
public final class PerlRegexes {
  public static final ScalarFunction FINDS =
      entry("perl_finds", (pattern, a) -> pattern.in((String) a[0]).find())
          .duckDb(call -> sql(call, (_, literal) -> "regexp_matches({0}, " + literal + ")"));

  public static final ScalarFunction COUNT =
      entry("perl_count", (pattern, a) -> matches(pattern, a).count())
          .duckDb(call ->
              sql(
                  call,
                  (pattern, literal) ->
                      pattern.matchesNothing()
                          ? null
                          : "CAST(len(regexp_extract_all({0}, " + literal + ")) AS INTEGER)"));

  /** Takes which match, and which group. */
  public static final ScalarFunction PART =
      entry(
              "perl_part",
              (pattern, a) ->
                  numbered(pattern, a)
                      .map(match -> Strings.emptyToNull(match.group(group(a))))
                      .orElse(null))
          .duckDb(PerlRegexes::partSql);

  /** Takes which match, which group, and 0 for its start or any more for its end. */
  public static final ScalarFunction POSITION = entry("perl_position", PerlRegexes::position);

  /** Takes which match (0 for all), and a replacement. */
  public static final ScalarFunction REPLACE =
      entry("perl_replace", PerlRegexes::replace).duckDb(PerlRegexes::replaceSql);

  private PerlRegexes() {}

  private static ScalarFunction entry(
      String name, BiFunction<PerlPattern, Object[], @Nullable Object> answer) {
    return ScalarFunction.specialised(
        name,
        _ -> {
          Function<List<Object>, PerlPattern> patterns =
              Recent.remembering(
                  key -> new PerlPattern((String) key.getFirst(), (String) key.getLast()));
          return a -> {
            try {
              return answer.apply(patterns.apply(List.of(a[1], a[2])), a);
            } catch (StackOverflowError _) {
              throw GeneralError.UNSUPPORTED.error(
                  "a regular expression whose group repeats this often");
            }
          };
        });
  }

  private static Stream<MatchResult> matches(PerlPattern pattern, Object[] arguments) {
    String text = (String) arguments[0];
    long skipped = atLeast(1, arguments[3]) - 1;
    return skipped > CodePoints.length(text)
        ? Stream.of()
        : pattern
            .in(text)
            .region(text.offsetByCodePoints(0, (int) skipped), text.length())
            .results();
  }

  private static Optional<MatchResult> numbered(PerlPattern pattern, Object[] arguments) {
    return matches(pattern, arguments)
        .skip(atLeast(1, arguments[4]) - 1)
        .findFirst()
        .filter(match -> group(arguments) <= match.groupCount());
  }

  private static int group(Object[] arguments) {
    return (int) atLeast(0, arguments[5]);
  }

  private static Object position(PerlPattern pattern, Object[] arguments) {
    boolean atEnd = atLeast(0, arguments[6]) > 0;
    int place =
        numbered(pattern, arguments)
            .map(match -> atEnd ? match.end(group(arguments)) : match.start(group(arguments)))
            .orElse(-1);
    return place < 0 ? 0 : ((String) arguments[0]).codePointCount(0, place) + 1L;
  }

  private static @Nullable Object replace(PerlPattern pattern, Object[] arguments) {
    String text = (String) arguments[0];
    long number = atLeast(0, arguments[4]);
    Stream<MatchResult> all = matches(pattern, arguments);
    StringBuilder result = new StringBuilder();
    int done = 0;
    for (MatchResult match : (number == 0 ? all : all.skip(number - 1).limit(1)).toList()) {
      result.append(text, done, match.start());
      result.append(
          expanded(
              (String) arguments[5],
              "\\",
              group -> group > match.groupCount() ? "" : Strings.nullToEmpty(match.group(group))));
      done = match.end();
    }
    return Strings.emptyToNull(result.append(text, done, text.length()).toString());
  }

  /** In a replacement, \1 to \9 are groups, and two backslashes are one. */
  private static String expanded(String replacement, String backslash, IntFunction<String> groups) {
    StringBuilder result = new StringBuilder();
    for (int i = 0; i < replacement.length(); i++) {
      char character = replacement.charAt(i);
      int meaning =
          character == '\\' && i + 1 < replacement.length()
              ? "\\123456789".indexOf(replacement.charAt(i + 1))
              : -1;
      result.append(
          meaning > 0
              ? groups.apply(meaning)
              : character == '\\' ? backslash : String.valueOf(character));
      i += meaning < 0 ? 0 : 1;
    }
    return result.toString();
  }

  private static long atLeast(long least, Object value) {
    if ((Long) value < least) {
      throw OracleError.ARGUMENT_OUT_OF_RANGE.error(value);
    }
    return (Long) value;
  }

  private static @Nullable String partSql(Expr.Call call) {
    if (!(Templates.constant(call, 4) instanceof Long number
        && number > 0
        && Templates.constant(call, 5) instanceof Long group)) {
      return null;
    }
    return sql(
        call,
        (pattern, literal) ->
            group < 0
                    || group > Math.min(9, pattern.groups())
                    || (number > 1 && pattern.matchesNothing())
                ? null
                : Templates.unlessEmpty(
                    (number == 1
                            ? "regexp_extract({0}, %s, %d)"
                            : "regexp_extract_all({0}, %s, %d)[%d]")
                        .formatted(literal, group, number)));
  }

  private static @Nullable String replaceSql(Expr.Call call) {
    if (!(Templates.constant(call, 4) instanceof Long number
        && (number == 0 || number == 1)
        && Templates.constant(call, 5) instanceof String replacement)) {
      return null;
    }
    return sql(
        call,
        (pattern, literal) ->
            !pattern.matchesNothing()
                    && Templates.literal(
                            expanded(
                                replacement,
                                "\\\\",
                                group -> group > pattern.groups() ? "" : "\\" + group))
                        instanceof String written
                ? Templates.unlessEmpty(
                    "regexp_replace({0}, "
                        + literal
                        + ", "
                        + written
                        + (number == 0 ? ", 'g')" : ")"))
                : null);
  }

  private static @Nullable String sql(
      Expr.Call call, BiFunction<PerlPattern, String, @Nullable String> use) {
    boolean fromStart =
        call.arguments().size() < 4 || Objects.equals(Templates.constant(call, 3), 1L);
    if (!(fromStart
        && Templates.constant(call, 1) instanceof String source
        && Templates.constant(call, 2) instanceof String flags)) {
      return null;
    }
    try {
      PerlPattern pattern = new PerlPattern(source, flags);
      return pattern.inRe2() instanceof String literal ? use.apply(pattern, literal) : null;
    } catch (SqlException _) {
      return null;
    }
  }
}
