package io.tarn.ir.function.collation;

import io.tarn.ir.type.Collation;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A pattern of LIKE, read once. It matches in time proportional to its length times the text's. */
public final class LikePattern {
  /** What one position of a pattern matches. */
  sealed interface Part {}

  record Letter(int codePoint) implements Part {}

  record OneOf(IntPredicate members) implements Part {}

  enum Wildcard implements Part {
    ONE,
    ANY
  }

  private static final Part NOTHING = new OneOf(_ -> false);

  private final Type.Text type;
  private final Collation collation;
  private final Part[] parts;
  private final long leadingWildcards;

  /**
   * @param escape the escape character, or -1 for none
   * @param classes whether square brackets enclose a class of characters
   * @param type the type of the text that is matched, which has the collation
   */
  public LikePattern(String pattern, int escape, boolean classes, Type.Text type) {
    this.type = type;
    this.collation = CollationKeys.collationOf(type);
    int[] written = pattern.codePoints().toArray();
    int[] folded = CollationKeys.fold(pattern, collation).codePoints().toArray();
    List<Part> read = new ArrayList<>();
    for (int i = 0; i < written.length; i++) {
      if (written[i] == escape) {
        read.add(++i < written.length ? new Letter(folded[i]) : NOTHING);
      } else if (written[i] == '[' && classes) {
        int start = i + 1;
        while (i < written.length && written[i] != ']') {
          i += written[i] == escape ? 2 : 1;
        }
        read.add(i < written.length ? oneOf(written, start, i, escape) : NOTHING);
      } else {
        read.add(
            switch (written[i]) {
              case '%' -> Wildcard.ANY;
              case '_' -> Wildcard.ONE;
              default -> new Letter(folded[i]);
            });
      }
    }
    parts = read.toArray(Part[]::new);
    leadingWildcards = read.stream().takeWhile(Wildcard.ANY::equals).count();
  }

  public boolean matches(String text) {
    return start(text) >= 0;
  }

  /** The index at which the match begins, after the leading wildcards; -1 if there is no match. */
  int start(String text) {
    String folded = CollationKeys.fold(text, collation);
    int mustReach = ignoresPadding() ? CollationKeys.trimBlanks(folded).length() : folded.length();
    int part = 0;
    int at = 0;
    int retryPart = -1;
    int retryAt = 0;
    int start = 0;
    while (part < parts.length || at < mustReach) {
      if (part < parts.length && parts[part] == Wildcard.ANY) {
        retryPart = ++part;
        retryAt = at;
        if (part == parts.length) {
          return start;
        }
      } else if (part < parts.length
          && at < folded.length()
          && accepts(parts[part], folded.codePointAt(at))) {
        part++;
        at += Character.charCount(folded.codePointAt(at));
      } else if (retryPart >= 0 && retryAt < folded.length()) {
        retryAt += Character.charCount(folded.codePointAt(retryAt));
        at = retryAt;
        start = retryPart == leadingWildcards ? at : start;
        part = retryPart;
      } else {
        return -1;
      }
    }
    return start;
  }

  /** What each text that matches starts with, once it is folded. */
  String prefix() {
    StringBuilder prefix = new StringBuilder();
    for (int i = 0; i < parts.length && parts[i] instanceof Letter(int codePoint); i++) {
      prefix.appendCodePoint(codePoint);
    }
    return prefix.toString();
  }

  List<Part> parts() {
    return List.of(parts);
  }

  Collation collation() {
    return collation;
  }

  /** Whether blanks at the end of the text need not be matched. In national text they must. */
  boolean ignoresPadding() {
    return collation.ignoresTrailingBlanks() && !type.national();
  }

  static boolean accepts(Part part, int character) {
    return switch (part) {
      case Letter(int codePoint) -> codePoint == character;
      case OneOf(IntPredicate members) -> members.test(character);
      case Wildcard _ -> true;
    };
  }

  private Part oneOf(int[] written, int start, int end, int escape) {
    boolean negated = start < end && written[start] == '^';
    List<Range> ranges = new ArrayList<>();
    for (int i = negated ? start + 1 : start; i < end; i++) {
      int low = written[i] == escape ? written[++i] : written[i];
      int high = low;
      if (i + 2 < end && written[i + 1] == '-') {
        i += 2;
        high = written[i] == escape ? written[++i] : written[i];
      }
      ranges.add(new Range(weight(low), weight(high)));
    }
    IntPredicate members =
        character -> {
          String weight = weight(character);
          return negated != ranges.stream().anyMatch(range -> range.holds(weight));
        };
    BitSet ascii = new BitSet();
    IntStream.range(0, 0x80).filter(members).forEach(ascii::set);
    return new OneOf(
        character -> character < 0x80 ? ascii.get(character) : members.test(character));
  }

  /**
   * A range follows the collation's order. The letter that is added keeps a blank from being cut.
   */
  private String weight(int character) {
    String text = Character.toString(character);
    if (!collation.linguistic()) {
      return CollationKeys.fold(text, collation);
    }
    return DictionaryOrder.of(type).key(character == ' ' ? " a" : text);
  }

  private record Range(String low, String high) {
    boolean holds(String weight) {
      return Values.compare(low, weight) <= 0 && Values.compare(weight, high) <= 0;
    }
  }
}
