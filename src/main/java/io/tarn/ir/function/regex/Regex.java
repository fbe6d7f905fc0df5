package io.tarn.ir.function.regex;

import io.tarn.ir.error.TextError;
import io.tarn.ir.function.regex.RegexNode.Preference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled regular expression. Most are chains: sets of characters in a row, all greedy or all
 * lazy, with no choice and no repeated group. Of two ways to match a chain, taking the later of
 * each boundary is a way too, so the first match that a library finds is the one that POSIX asks
 * for. The others are left to {@link PosixSearch}.
 */
final class Regex {
  /** RE2 refuses counts whose product is greater. */
  private static final int MOST_ENGINE_REPEATS = 1000;

  private final RegexNode root;
  private final int groups;
  private final boolean ignoresCase;
  private final boolean global;
  private final @Nullable Pattern chain;

  /** Finds matches in one text. */
  interface Search {
    @Nullable RegexMatch find(int from);
  }

  Regex(String pattern, String flags) {
    RegexFlags options = RegexFlags.DEFAULT;
    for (int i = 0; i < flags.length(); i++) {
      options = flags.charAt(i) == 'g' ? options : options.with(flags.charAt(i));
      if (options == null) {
        throw TextError.REGEX_OPTION.error(Character.toString(flags.codePointAt(i)));
      }
    }
    RegexParser parser = new RegexParser(pattern, options);
    this.root = parser.parse();
    this.groups = parser.groups();
    this.ignoresCase = parser.options().ignoresCase();
    this.global = flags.contains("g");
    this.chain =
        staysInChain(root, root.preference())
            ? Pattern.compile(written(root, false), CharacterSet.flags(ignoresCase))
            : null;
  }

  int groups() {
    return groups;
  }

  boolean isGlobal() {
    return global;
  }

  Search in(String text) {
    if (chain == null) {
      return new PosixSearch(root, groups, ignoresCase, text);
    }
    Matcher matcher = chain.matcher(text);
    return from -> {
      if (!matcher.find(from)) {
        return null;
      }
      int[] bounds = new int[2 * groups + 2];
      Arrays.setAll(bounds, i -> i % 2 == 0 ? matcher.start(i / 2) : matcher.end(i / 2));
      return new RegexMatch(text, bounds);
    };
  }

  /**
   * Up to so many matches from a place on. The search moves on by a character after an empty one.
   */
  List<RegexMatch> matches(String text, int from, long most) {
    List<RegexMatch> matches = new ArrayList<>();
    Search search = in(text);
    for (int at = from; at <= text.length() && matches.size() < most; ) {
      RegexMatch match = search.find(at);
      if (match == null) {
        break;
      }
      matches.add(match);
      at = match.end(0);
      if (at == match.start(0)) {
        at += at < text.length() ? Character.charCount(text.codePointAt(at)) : 1;
      }
    }
    return matches;
  }

  /** An expression of RE2 that matches the same texts; null if there is none. */
  @Nullable String inRe2() {
    boolean beyond =
        root.has(node ->
            node instanceof RegexNode.Look
                || node instanceof RegexNode.BackReference
                || (node instanceof CharacterSet set && set.isNested()));
    return beyond || size(root) > MOST_ENGINE_REPEATS
        ? null
        : (ignoresCase ? "(?i)" : "") + written(root, true);
  }

  /** One that also picks the same match and groups, and whose match is never empty. */
  @Nullable String exactlyInRe2() {
    boolean takesText =
        root.has(node ->
            node instanceof RegexNode.Repeat repeat ? repeat.fewest() > 0 : hasBareSet(node));
    return chain != null && (takesText || root instanceof CharacterSet) ? inRe2() : null;
  }

  private static boolean hasBareSet(RegexNode node) {
    return node.children().stream().anyMatch(CharacterSet.class::isInstance);
  }

  /** Roughly how many sets an engine must write out. A class of Unicode counts for many. */
  private static long size(RegexNode node) {
    long own = node instanceof CharacterSet set ? (set.written().contains("\\p") ? 20 : 1) : 0;
    long inner = own + node.children().stream().mapToLong(Regex::size).sum();
    return node instanceof RegexNode.Repeat repeat
        ? Math.min(
            Math.max(inner, 1)
                * Math.max(
                    repeat.most() == RegexNode.UNBOUNDED ? repeat.fewest() : repeat.most(), 1),
            Integer.MAX_VALUE)
        : inner;
  }

  private static boolean staysInChain(RegexNode node, Preference preference) {
    return switch (node) {
      case CharacterSet _, RegexNode.Anchor _ -> true;
      case RegexNode.Choice _, RegexNode.BackReference _ -> false;
      case RegexNode.Look look -> isOfFixedLength(look.body(), look.ahead());
      case RegexNode.Repeat repeat ->
          repeat.body() instanceof CharacterSet
              && (repeat.own() == Preference.NONE || repeat.own() == preference);
      case RegexNode.Sequence _, RegexNode.Group _ ->
          node.children().stream().allMatch(child -> staysInChain(child, preference));
    };
  }

  /**
   * Looking behind, Java miscounts characters beyond the basic plane, so the text there is one set.
   */
  private static boolean isOfFixedLength(RegexNode body, boolean ahead) {
    return ahead
        && !body.has(node ->
            node instanceof RegexNode.Repeat
                || (node instanceof RegexNode.Look inner
                    && !isOfFixedLength(inner.body(), inner.ahead())));
  }

  private static String written(RegexNode node, boolean re2) {
    Function<List<RegexNode>, Stream<String>> each =
        nodes -> nodes.stream().map(child -> written(child, re2));
    return switch (node) {
      case CharacterSet set -> set.written();
      case RegexNode.Anchor.START -> "\\A";
      case RegexNode.Anchor.END -> "\\z";
      case RegexNode.Anchor.LINE_START -> re2 ? "(?m:^)" : "(?:\\A|(?<=\\n))";
      case RegexNode.Anchor.LINE_END -> re2 ? "(?m:$)" : "(?![^\\n])";
      case RegexNode.Look look ->
          (look.positive() ? "(?=" : "(?!") + written(look.body(), re2) + ")";
      case RegexNode.Sequence(List<RegexNode> parts) ->
          each.apply(parts).collect(Collectors.joining());
      case RegexNode.Choice(List<RegexNode> branches) ->
          each.apply(branches).collect(Collectors.joining("|", "(?:", ")"));
      case RegexNode.Group group -> "(" + written(group.body(), re2) + ")";
      case RegexNode.BackReference _ ->
          throw new IllegalArgumentException("no library is given a back reference");
      case RegexNode.Repeat(RegexNode body, int fewest, int most, Preference own) ->
          (body instanceof CharacterSet set ? set.written() : "(?:" + written(body, re2) + ")")
              + "{"
              + fewest
              + ","
              + (most == RegexNode.UNBOUNDED ? "" : most)
              + (own == Preference.SHORTEST ? "}?" : "}");
    };
  }
}
