package io.tarn.ir.function.regex;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.TextError;
import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The entries for regular expressions. Each takes a text, a pattern and flags, and then arguments
 * of its own.
 */
public final class Regexes {
  public static final ScalarFunction FINDS =
      entry("regex_finds", (regex, a) -> first(regex, a, "regexp_like") != null)
          .duckDb(call ->
              sql(
                  call,
                  regex -> regex.isGlobal() ? null : regex.inRe2(),
                  (_, pattern) -> "regexp_matches({0}, " + pattern + ")"));

  /** The first group of the first match, or all of it if there are no groups. */
  public static final ScalarFunction FIRST_PART =
      entry(
              "regex_first_part",
              (regex, a) ->
                  first(regex, a, "substring") instanceof RegexMatch match
                      ? match.parts().getFirst()
                      : null)
          .duckDb(call ->
              sql(
                  call,
                  regex -> regex.setsAllGroups() ? regex.exactlyInRe2() : null,
                  (regex, pattern) ->
                      "CASE WHEN regexp_matches({0}, %1$s) THEN regexp_extract({0}, %1$s, %2$d) END"
                          .formatted(pattern, Math.min(regex.groups(), 1))));

  /** The groups of the first match, as an array. */
  public static final ScalarFunction PARTS =
      entry(
          "regex_parts",
          (regex, a) ->
              first(regex, a, "regexp_match") instanceof RegexMatch match ? match.parts() : null);

  /** The groups of the first match or, with the flag g, of each: an array of arrays. */
  public static final ScalarFunction ALL_PARTS =
      entry(
          "regex_all_parts",
          (regex, a) ->
              regex.matches((String) a[0], 0, regex.isGlobal() ? Long.MAX_VALUE : 1).stream()
                  .map(RegexMatch::parts)
                  .toList());

  public static final ScalarFunction SPLIT =
      entry(
          "regex_split",
          (regex, a) -> split(single(regex, "regexp_split_to_array"), (String) a[0]));

  /** Takes a start. */
  public static final ScalarFunction COUNT =
      entry(
          "regex_count",
          (regex, a) -> (long) from(single(regex, "regexp_count"), a, Long.MAX_VALUE).size());

  /** Takes a start, which match, and which group. */
  public static final ScalarFunction PART =
      entry(
          "regex_part",
          (regex, a) ->
              numbered(single(regex, "regexp_substr"), a) instanceof RegexMatch match
                  ? match.group(group(regex, a))
                  : null);

  /** Takes a start, which match, which group, and 0 for its start or 1 for its end. */
  public static final ScalarFunction POSITION =
      entry("regex_position", (regex, a) -> position(single(regex, "regexp_instr"), a));

  /**
   * Takes a start, which match (0 for all), and a replacement. If the match is left out, the flags
   * decide.
   */
  public static final ScalarFunction REPLACE =
      entry("regex_replace", Regexes::replace).duckDb(Regexes::replaceSql);

  private Regexes() {}

  /** Whether an expression matches any part of a text. */
  public static Predicate<String> finder(String pattern, String flags) {
    Regex regex = new Regex(pattern, flags);
    return text -> regex.in(text).find(0) != null;
  }

  private static ScalarFunction entry(
      String name, BiFunction<Regex, Object[], @Nullable Object> answer) {
    return ScalarFunction.specialised(
        name,
        _ -> {
          Function<String, Function<String, Regex>> compiled =
              Recent.remembering(flags -> Recent.remembering(pattern -> new Regex(pattern, flags)));
          return a -> answer.apply(compiled.apply((String) a[2]).apply((String) a[1]), a);
        });
  }

  private static @Nullable RegexMatch first(Regex regex, Object[] arguments, String function) {
    return single(regex, function).in((String) arguments[0]).find(0);
  }

  private static Regex single(Regex regex, String function) {
    if (regex.isGlobal()) {
      throw TextError.REGEX_NOT_GLOBAL.error(function);
    }
    return regex;
  }

  private static List<RegexMatch> from(Regex regex, Object[] arguments, long most) {
    String text = (String) arguments[0];
    long skipped = atLeast(1, arguments[3], "start") - 1;
    return skipped > text.codePointCount(0, text.length())
        ? List.of()
        : regex.matches(text, text.offsetByCodePoints(0, (int) skipped), most);
  }

  private static @Nullable RegexMatch numbered(Regex regex, Object[] arguments) {
    long number = atLeast(1, arguments[4], "n");
    atLeast(0, arguments[5], "subexpr");
    List<RegexMatch> matches = from(regex, arguments, number);
    return matches.size() < number ? null : matches.getLast();
  }

  /** In an expression with no groups, the first stands for the whole. */
  private static int group(Regex regex, Object[] arguments) {
    int group = (int) Math.min((Long) arguments[5], regex.groups() + 2L);
    return group == 1 && regex.groups() == 0 ? 0 : group;
  }

  private static long position(Regex regex, Object[] arguments) {
    long side = (Long) arguments[6];
    if (side != 0 && side != 1) {
      throw TextError.REGEX_PARAMETER.error("endoption", side);
    }
    RegexMatch match = numbered(regex, arguments);
    int place =
        match == null
            ? -1
            : side == 0 ? match.start(group(regex, arguments)) : match.end(group(regex, arguments));
    return place < 0 ? 0 : ((String) arguments[0]).codePointCount(0, place) + 1L;
  }

  /** An empty match at either end, or just after another match, does not split. */
  private static List<String> split(Regex regex, String text) {
    List<String> parts = new ArrayList<>();
    int done = 0;
    for (RegexMatch match : regex.matches(text, 0, Long.MAX_VALUE)) {
      if (match.start(0) < text.length() && match.end(0) > done) {
        parts.add(text.substring(done, match.start(0)));
        done = match.end(0);
      }
    }
    parts.add(text.substring(done));
    return parts;
  }

  private static String replace(Regex regex, Object[] arguments) {
    String text = (String) arguments[0];
    long number = arguments.length > 5 ? atLeast(0, arguments[4], "n") : regex.isGlobal() ? 0 : 1;
    List<RegexMatch> matches = from(regex, arguments, number == 0 ? Long.MAX_VALUE : number);
    StringBuilder result = new StringBuilder();
    int done = 0;
    for (RegexMatch match :
        matches.subList((int) Math.clamp(number - 1, 0L, matches.size()), matches.size())) {
      result.append(text, done, match.start(0));
      expand(
          (String) arguments[arguments.length - 1],
          "\\",
          group -> Strings.nullToEmpty(match.group(group)),
          result);
      done = match.end(0);
    }
    return result.append(text, done, text.length()).toString();
  }

  /**
   * In a replacement, \1 to \9 are groups and \& is the match. A backslash before anything else
   * stays.
   */
  private static void expand(
      String replacement, String backslash, IntFunction<String> groups, StringBuilder result) {
    for (int i = 0; i < replacement.length(); i++) {
      if (replacement.charAt(i) != '\\') {
        result.append(replacement.charAt(i));
        continue;
      }
      int meaning =
          i + 1 < replacement.length() ? "&123456789\\".indexOf(replacement.charAt(i + 1)) : -1;
      result.append(meaning < 0 || meaning > 9 ? backslash : groups.apply(meaning));
      i += meaning < 0 ? 0 : 1;
    }
  }

  private static @Nullable String replaceSql(Expr.Call call) {
    if (call.arguments().size() > 5
        || !Long.valueOf(1).equals(Templates.constant(call, 3))
        || !(Templates.constant(call, 4) instanceof String replacement)) {
      return null;
    }
    return sql(
        call,
        Regex::exactlyInRe2,
        (regex, pattern) -> {
          StringBuilder rewritten = new StringBuilder();
          expand(
              replacement, "\\\\", group -> group > regex.groups() ? "" : "\\" + group, rewritten);
          String literal = Templates.literal(rewritten.toString());
          return literal == null
              ? null
              : "regexp_replace({0}, "
                  + pattern
                  + ", "
                  + literal
                  + (regex.isGlobal() ? ", 'g')" : ")");
        });
  }

  /**
   * Braces between quotes are no placeholders, and a translated pattern has no quote of its own.
   */
  private static @Nullable String sql(
      Expr.Call call,
      Function<Regex, @Nullable String> translation,
      BiFunction<Regex, String, @Nullable String> use) {
    if (!(Templates.constant(call, 1) instanceof String pattern
        && Templates.constant(call, 2) instanceof String flags)) {
      return null;
    }
    try {
      Regex regex = new Regex(pattern, flags);
      String translated = translation.apply(regex);
      return translated == null ? null : use.apply(regex, "'" + translated + "'");
    } catch (SqlException _) {
      return null;
    }
  }

  @CanIgnoreReturnValue
  private static long atLeast(long least, Object value, String parameter) {
    if ((Long) value < least) {
      throw TextError.REGEX_PARAMETER.error(parameter, value);
    }
    return (Long) value;
  }
}
