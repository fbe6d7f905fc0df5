package io.tarn.ir.function.regex;

import com.google.common.primitives.Ints;
import io.tarn.ir.function.regex.RegexNode.Preference;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a match as PostgreSQL does, which no library's order of trying gives: first the whole
 * match, by the preference of the whole expression, then each part's share of it from the left.
 */
final class PosixSearch implements Regex.Search {
  private final RegexNode root;
  private final String text;
  private final boolean ignoresCase;
  private final Walker walker;
  private final int[] starts;
  private final int[] bounds;

  PosixSearch(RegexNode root, int groups, boolean ignoresCase, String text) {
    this.root = root;
    this.text = text;
    this.ignoresCase = ignoresCase;
    this.walker = new Walker(text);
    this.starts = walker.starts(root);
    this.bounds = new int[2 * groups + 2];
  }

  @Override
  public @Nullable RegexMatch find(int from) {
    int found = Arrays.binarySearch(starts, from);
    for (int i = found < 0 ? -found - 1 : found; i < starts.length; i++) {
      for (int end : preferred(root, walker.ends(root, starts[i], text.length()))) {
        Arrays.fill(bounds, -1);
        if (share(new RegexNode.Group(0, root), starts[i], end)) {
          return new RegexMatch(text, bounds.clone());
        }
      }
    }
    return null;
  }

  /**
   * Sets the groups of a node that matches a stretch. It fails only on account of a back reference.
   */
  private boolean share(RegexNode node, int start, int end) {
    if (!needsSharing(node)) {
      return true;
    }
    return switch (node) {
      case RegexNode.Group(int number, RegexNode body) -> {
        bounds[2 * number] = start;
        bounds[2 * number + 1] = end;
        yield share(body, start, end);
      }
      case RegexNode.BackReference(int number) ->
          bounds[2 * number] >= 0
              && bounds[2 * number + 1] - bounds[2 * number] == end - start
              && text.regionMatches(ignoresCase, start, text, bounds[2 * number], end - start);
      case RegexNode.Choice(List<RegexNode> branches) ->
          branches.stream()
              .anyMatch(
                  branch -> spans(branch, start, end) && attempt(() -> share(branch, start, end)));
      case RegexNode.Sequence(List<RegexNode> parts) -> sequence(parts, start, end);
      case RegexNode.Repeat repeat -> repeat(repeat, start, end);
      case CharacterSet _, RegexNode.Anchor _, RegexNode.Look _ -> true;
    };
  }

  /** Neighbours that have no groups and do not differ in preference take their share together. */
  private boolean sequence(List<RegexNode> parts, int start, int end) {
    if (parts.size() == 1) {
      return share(parts.getFirst(), start, end);
    }
    int count = 0;
    for (Preference common = Preference.NONE; !needsSharing(parts.get(count)); count++) {
      Preference own = parts.get(count).preference();
      if (own != Preference.NONE && common != Preference.NONE && own != common) {
        break;
      }
      common = common == Preference.NONE ? own : common;
    }
    count = Math.max(count, 1);
    return split(
        new RegexNode.Sequence(parts.subList(0, count)),
        new RegexNode.Sequence(parts.subList(count, parts.size())),
        start,
        end,
        node -> node);
  }

  /** A group that is repeated keeps only what it matched last. */
  private boolean repeat(RegexNode.Repeat repeat, int start, int end) {
    RegexNode body = repeat.body();
    if (repeat.most() == 0) {
      return true;
    }
    if (repeat.fewest() > 0 && !body.has(RegexNode.BackReference.class::isInstance)) {
      return split(fewer(repeat), body, start, end, _ -> new RegexNode.Sequence(List.of()));
    }
    if (start == end) {
      boolean matchesOnce =
          (repeat.fewest() > 0 || body.preference() != Preference.SHORTEST)
              && spans(body, start, end)
              && attempt(() -> share(body, start, end));
      return matchesOnce || repeat.fewest() == 0;
    }
    return body.has(RegexNode.BackReference.class::isInstance)
        ? checkedRounds(repeat, start, end)
        : lastRound(repeat, start, end);
  }

  private boolean lastRound(RegexNode.Repeat repeat, int start, int end) {
    RegexNode.Repeat rest = fewer(repeat);
    int[] resumable = walker.starts(rest, end, start);
    for (int at = start; ; ) {
      int from = at;
      int[] allowed = resumable;
      at =
          Arrays.stream(preferred(repeat.body(), walker.ends(repeat.body(), from, end)))
              .filter(place -> place > from && Arrays.binarySearch(allowed, place) >= 0)
              .findFirst()
              .orElse(end);
      if (at == end) {
        return share(repeat.body(), from, end);
      }
      if (rest.most() != RegexNode.UNBOUNDED) {
        rest = fewer(rest);
        resumable = walker.starts(rest, end, at);
      }
    }
  }

  private boolean checkedRounds(RegexNode.Repeat repeat, int start, int end) {
    for (int middle : preferred(repeat.body(), walker.ends(repeat.body(), start, end))) {
      boolean last = middle == end && repeat.fewest() <= 1;
      if (middle > start
          && (last || repeat.most() > 1)
          && attempt(() ->
              share(repeat.body(), start, middle)
                  && (last || repeat(fewer(repeat), middle, end)))) {
        return true;
      }
    }
    return false;
  }

  /** Divides a stretch between two nodes, as the first prefers. */
  private boolean split(
      RegexNode first, RegexNode second, int start, int end, UnaryOperator<RegexNode> shared) {
    int[] resumable = walker.starts(second, end, start);
    for (int middle : preferred(first, walker.ends(first, start, end))) {
      if (Arrays.binarySearch(resumable, middle) >= 0
          && attempt(
              () -> share(shared.apply(first), start, middle) && share(second, middle, end))) {
        return true;
      }
    }
    return false;
  }

  /** Leaves the groups as they were if the attempt fails. */
  private boolean attempt(BooleanSupplier sharing) {
    int[] before = bounds.clone();
    if (sharing.getAsBoolean()) {
      return true;
    }
    System.arraycopy(before, 0, bounds, 0, bounds.length);
    return false;
  }

  private boolean spans(RegexNode node, int start, int end) {
    return Arrays.binarySearch(walker.ends(node, start, end), end) >= 0;
  }

  private static RegexNode.Repeat fewer(RegexNode.Repeat repeat) {
    int most = repeat.most() == RegexNode.UNBOUNDED ? RegexNode.UNBOUNDED : repeat.most() - 1;
    return new RegexNode.Repeat(
        repeat.body(), Math.max(repeat.fewest() - 1, 0), most, repeat.own());
  }

  private static int[] preferred(RegexNode node, int[] ends) {
    if (node.preference() != Preference.SHORTEST) {
      Ints.reverse(ends);
    }
    return ends;
  }

  private static boolean needsSharing(RegexNode node) {
    return node.has(
        part -> part instanceof RegexNode.Group || part instanceof RegexNode.BackReference);
  }
}
