package io.tarn.ir.function.regex;

import java.util.List;
import java.util.function.Predicate;

/** A part of a regular expression. */
sealed interface RegexNode
    permits CharacterSet,
        RegexNode.Anchor,
        RegexNode.Look,
        RegexNode.Sequence,
        RegexNode.Choice,
        RegexNode.Repeat,
        RegexNode.Group,
        RegexNode.BackReference {
  int UNBOUNDED = Integer.MAX_VALUE;

  /** Which of the stretches of text that a node could match it takes. */
  enum Preference {
    NONE,
    LONGEST,
    SHORTEST
  }

  /** A place between characters. */
  enum Anchor implements RegexNode {
    START,
    END,
    LINE_START,
    LINE_END
  }

  record Look(RegexNode body, boolean ahead, boolean positive) implements RegexNode {}

  record Sequence(List<RegexNode> parts) implements RegexNode {}

  record Choice(List<RegexNode> branches) implements RegexNode {}

  /** A count with no comma has no preference of its own. */
  record Repeat(RegexNode body, int fewest, int most, Preference own) implements RegexNode {}

  record Group(int number, RegexNode body) implements RegexNode {}

  record BackReference(int number) implements RegexNode {}

  default List<RegexNode> children() {
    return switch (this) {
      case Sequence sequence -> sequence.parts();
      case Choice choice -> choice.branches();
      case Repeat repeat -> List.of(repeat.body());
      case Group group -> List.of(group.body());
      case CharacterSet _, Anchor _, Look _, BackReference _ -> List.of();
    };
  }

  /** Whether this node, or one that takes part of its text, passes a test. */
  default boolean has(Predicate<RegexNode> test) {
    if (test.test(this)) {
      return true;
    }
    for (RegexNode child : children()) {
      if (child.has(test)) {
        return true;
      }
    }
    return false;
  }

  /** That of the first part that has one. */
  default Preference preference() {
    if (this instanceof Choice) {
      return Preference.LONGEST;
    }
    if (this instanceof Repeat repeat && repeat.own() != Preference.NONE) {
      return repeat.own();
    }
    for (RegexNode child : children()) {
      Preference preference = child.preference();
      if (preference != Preference.NONE) {
        return preference;
      }
    }
    return Preference.NONE;
  }
}
