package io.tarn.ir.function.regex;

import io.tarn.ir.error.TextError;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Finds all the places in a text that a node can lead to from other places, forwards or backwards.
 * Sets of places are sorted arrays. Nothing is tried twice, so there is no backtracking. A back
 * reference is taken to match anything, and is checked later.
 */
final class Walker {
  private static final long STEPS_FOR_ANY_TEXT = 100_000_000;
  private static final long STEPS_PER_CHARACTER = 10_000;
  private static final RegexNode ANYTHING =
      new RegexNode.Repeat(
          new CharacterSet("(?s:.)", false), 0, RegexNode.UNBOUNDED, RegexNode.Preference.NONE);

  private final String text;
  private long stepsLeft;

  Walker(String text) {
    this.text = text;
    this.stepsLeft = STEPS_FOR_ANY_TEXT + STEPS_PER_CHARACTER * text.length();
  }

  /** Where a match that starts at a place can end, up to a limit. */
  int[] ends(RegexNode node, int start, int limit) {
    return walk(node, new int[] {start}, true, limit);
  }

  /** Where a match that ends at a place can start, down to a limit. */
  int[] starts(RegexNode node, int end, int limit) {
    return walk(node, new int[] {end}, false, limit);
  }

  /** Where any match starts. */
  int[] starts(RegexNode node) {
    return walk(node, walk(ANYTHING, new int[] {0}, true, text.length()), false, 0);
  }

  private int[] walk(RegexNode node, int[] places, boolean forwards, int limit) {
    if (places.length == 0) {
      return places;
    }
    stepsLeft -= places.length;
    if (stepsLeft < 0) {
      throw TextError.REGEX_SYNTAX.error("regular expression is too complex");
    }
    return switch (node) {
      case CharacterSet set -> step(set, places, forwards, limit);
      case RegexNode.Anchor anchor -> keep(places, place -> holds(anchor, place));
      case RegexNode.Look(RegexNode body, boolean ahead, boolean positive) ->
          keep(
              places,
              place ->
                  positive
                      == (walk(body, new int[] {place}, ahead, ahead ? text.length() : 0).length
                          > 0));
      case RegexNode.Group group -> walk(group.body(), places, forwards, limit);
      case RegexNode.BackReference _ -> walk(ANYTHING, places, forwards, limit);
      case RegexNode.Repeat repeat -> repeat(repeat, places, forwards, limit);
      case RegexNode.Sequence(List<RegexNode> parts) -> {
        int[] reached = places;
        for (RegexNode part : forwards ? parts : parts.reversed()) {
          reached = walk(part, reached, forwards, limit);
        }
        yield reached;
      }
      case RegexNode.Choice(List<RegexNode> branches) -> {
        Places reached = new Places(places, forwards);
        branches.forEach(branch -> reached.add(walk(branch, places, forwards, limit)));
        yield reached.sorted();
      }
    };
  }

  private int[] repeat(RegexNode.Repeat repeat, int[] places, boolean forwards, int limit) {
    Places reached = new Places(places, forwards);
    int[] front = places;
    for (int count = 0; front.length > 0; count++) {
      front = count < repeat.fewest() ? front : reached.add(front);
      if (count == repeat.most()) {
        break;
      }
      front = walk(repeat.body(), front, forwards, limit);
    }
    return reached.sorted();
  }

  private int[] step(CharacterSet set, int[] places, boolean forwards, int limit) {
    int[] reached = new int[places.length];
    int count = 0;
    for (int place : places) {
      if (place != limit) {
        int character = forwards ? text.codePointAt(place) : text.codePointBefore(place);
        if (set.contains(character)) {
          reached[count++] = place + (forwards ? 1 : -1) * Character.charCount(character);
        }
      }
    }
    return count == reached.length ? reached : Arrays.copyOf(reached, count);
  }

  private boolean holds(RegexNode.Anchor anchor, int place) {
    return switch (anchor) {
      case START -> place == 0;
      case END -> place == text.length();
      case LINE_START -> place == 0 || text.charAt(place - 1) == '\n';
      case LINE_END -> place == text.length() || text.charAt(place) == '\n';
    };
  }

  private static int[] keep(int[] places, IntPredicate test) {
    int[] kept = new int[places.length];
    int count = 0;
    for (int place : places) {
      if (test.test(place)) {
        kept[count++] = place;
      }
    }
    return count == kept.length ? kept : Arrays.copyOf(kept, count);
  }

  /**
   * A growing set of places, held by their distance from where the walk began so that it stays
   * small.
   */
  private static final class Places {
    private final BitSet distances = new BitSet();
    private final int origin;
    private final boolean forwards;

    Places(int[] from, boolean forwards) {
      this.origin = from[forwards ? 0 : from.length - 1];
      this.forwards = forwards;
    }

    /** Returns the places that are new. */
    int[] add(int[] places) {
      int[] added = keep(places, place -> !distances.get(Math.abs(place - origin)));
      for (int place : added) {
        distances.set(Math.abs(place - origin));
      }
      return added;
    }

    int[] sorted() {
      int[] places = new int[distances.cardinality()];
      for (int i = 0, distance = -1; i < places.length; i++) {
        distance = distances.nextSetBit(distance + 1);
        places[forwards ? i : places.length - 1 - i] =
            forwards ? origin + distance : origin - distance;
      }
      return places;
    }
  }
}
