package io.tarn.ir.function.regex;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.TextError;
import io.tarn.ir.function.regex.RegexNode.Preference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the syntax that PostgreSQL calls advanced regular expressions. */
final class RegexParser {
  private static final int DEEPEST = 200;
  private static final int MOST_REPEATS = 255;
  private static final Pattern EMBEDDED_OPTIONS = Pattern.compile("\\(\\?([a-zA-Z]+)(\\))?");
  private static final Pattern BOUNDS =
      Pattern.compile("\\{\\s*(\\d{1,9})\\s*(,\\s*(\\d{1,9})?\\s*)?\\}");
  private static final String BAD_ESCAPE = "invalid escape \\ sequence";

  private final String pattern;
  private final BitSet closedGroups = new BitSet();
  private RegexFlags options;
  private int at;
  private int groups;
  private int depth;
  private int looks;

  RegexParser(String pattern, RegexFlags options) {
    this.pattern = pattern;
    this.options = options;
  }

  RegexNode parse() {
    if (!options.literal()) {
      prefixes();
    }
    if (options.literal()) {
      return new RegexNode.Sequence(
          pattern.substring(at).codePoints().mapToObj(this::letter).toList());
    }
    RegexNode root = choice();
    require(at == pattern.length(), "parentheses () not balanced");
    return root;
  }

  /** This and the next are known once the pattern is parsed. */
  RegexFlags options() {
    return options;
  }

  int groups() {
    return groups;
  }

  private void prefixes() {
    if (take("***=")) {
      option('q');
      return;
    }
    take("***:");
    Matcher embedded = EMBEDDED_OPTIONS.matcher(pattern).region(at, pattern.length());
    if (embedded.lookingAt()) {
      require(embedded.group(2) != null, "invalid embedded option");
      embedded.group(1).chars().forEach(flag -> option((char) flag));
      at = embedded.end();
    }
  }

  private void option(char flag) {
    RegexFlags changed = options.with(flag);
    if (changed == null) {
      throw TextError.REGEX_SYNTAX.error("invalid embedded option");
    }
    options = changed;
  }

  private RegexNode choice() {
    List<RegexNode> branches = new ArrayList<>();
    do {
      List<RegexNode> parts = new ArrayList<>();
      for (skipIgnored(); at < pattern.length() && next() != '|' && next() != ')'; skipIgnored()) {
        RegexNode constraint = constraint();
        parts.add(constraint != null ? constraint : quantified(atom()));
      }
      branches.add(
          parts.size() == 1 ? parts.getFirst() : new RegexNode.Sequence(List.copyOf(parts)));
    } while (take("|"));
    return branches.size() == 1 ? branches.getFirst() : new RegexNode.Choice(List.copyOf(branches));
  }

  private @Nullable RegexNode constraint() {
    if (take("^")) {
      return options.anchorsLines() ? RegexNode.Anchor.LINE_START : RegexNode.Anchor.START;
    } else if (take("$")) {
      return options.anchorsLines() ? RegexNode.Anchor.LINE_END : RegexNode.Anchor.END;
    } else if (take("\\A")) {
      return RegexNode.Anchor.START;
    } else if (take("\\Z")) {
      return RegexNode.Anchor.END;
    } else if (take("\\m") || take("[[:<:]]")) {
      return between(false, true);
    } else if (take("\\M") || take("[[:>:]]")) {
      return between(true, false);
    } else if (take("\\y")) {
      return either(between(false, true), between(true, false));
    } else if (take("\\Y")) {
      return either(between(true, true), between(false, false));
    }
    for (String opening : List.of("(?=", "(?!", "(?<=", "(?<!")) {
      if (take(opening)) {
        looks++;
        RegexNode body = enclosed();
        looks--;
        return new RegexNode.Look(body, !opening.contains("<"), opening.endsWith("="));
      }
    }
    return null;
  }

  /** A place that has, or lacks, a character of a word on each side. */
  private RegexNode between(boolean wordBefore, boolean wordAfter) {
    RegexNode word = set("[" + CharacterSet.WORD + "]");
    return new RegexNode.Sequence(
        List.of(
            new RegexNode.Look(word, false, wordBefore),
            new RegexNode.Look(word, true, wordAfter)));
  }

  /** A bare choice would prefer the longest match, which a constraint must not. */
  private static RegexNode either(RegexNode first, RegexNode second) {
    return new RegexNode.Look(new RegexNode.Choice(List.of(first, second)), true, true);
  }

  private RegexNode atom() {
    require(!startsQuantifier(), "quantifier operand invalid");
    if (take("(?:") || (looks > 0 && take("("))) {
      return enclosed();
    } else if (take("(")) {
      int number = ++groups;
      RegexNode body = enclosed();
      closedGroups.set(number);
      return new RegexNode.Group(number, body);
    } else if (take(".")) {
      return set(options.stopsAtNewline() ? "[^\\n]" : "(?s:.)");
    } else if (take("[")) {
      return brackets();
    } else if (!take("\\")) {
      return letter(character());
    }
    String shorthand = shorthand();
    if (shorthand != null) {
      return set(shorthand.startsWith("[") ? shorthand : "[" + shorthand + "]");
    }
    RegexNode reference = backReference();
    return reference != null ? reference : letter(escape());
  }

  private RegexNode enclosed() {
    require(++depth <= DEEPEST, "regular expression is too complex");
    RegexNode body = choice();
    require(take(")"), "parentheses () not balanced");
    depth--;
    return body;
  }

  private boolean startsQuantifier() {
    return next() == '*'
        || next() == '+'
        || next() == '?'
        || (next() == '{'
            && at + 1 < pattern.length()
            && Character.digit(pattern.charAt(at + 1), 10) >= 0);
  }

  private RegexNode quantified(RegexNode atom) {
    skipIgnored();
    if (!startsQuantifier()) {
      return atom;
    }
    if (next() != '{') {
      int symbol = character();
      return new RegexNode.Repeat(
          atom, symbol == '+' ? 1 : 0, symbol == '?' ? 1 : RegexNode.UNBOUNDED, greed());
    }
    Matcher bounds = BOUNDS.matcher(pattern).region(at, pattern.length());
    require(
        bounds.lookingAt(),
        pattern.substring(at + 1).matches("[\\d,]*")
            ? "braces {} not balanced"
            : "invalid repetition count(s)");
    at = bounds.end();
    int fewest = Integer.parseInt(bounds.group(1));
    int stated = bounds.group(3) == null ? fewest : Integer.parseInt(bounds.group(3));
    require(fewest <= stated && stated <= MOST_REPEATS, "invalid repetition count(s)");
    Preference greed = greed();
    return bounds.group(2) == null
        ? new RegexNode.Repeat(atom, fewest, fewest, Preference.NONE)
        : new RegexNode.Repeat(
            atom, fewest, bounds.group(3) == null ? RegexNode.UNBOUNDED : stated, greed);
  }

  private Preference greed() {
    return take("?") ? Preference.SHORTEST : Preference.LONGEST;
  }

  private RegexNode brackets() {
    StringBuilder members =
        new StringBuilder(!take("^") ? "[" : options.stopsAtNewline() ? "[^\\n" : "[^");
    do {
      String whole = namedClass();
      int low = whole == null ? member() : -1;
      members.append(whole == null ? CharacterSet.escaped(low) : whole);
      if (startsRange()) {
        at++;
        require(whole == null && namedClass() == null, "invalid character range");
        int high = member();
        require(low <= high && !startsRange(), "invalid character range");
        members.append('-').append(CharacterSet.escaped(high));
      }
    } while (!take("]"));
    return set(members + "]");
  }

  private boolean startsRange() {
    return next() == '-' && !pattern.startsWith("-]", at);
  }

  private @Nullable String namedClass() {
    if (take("[:")) {
      String name = until(":]");
      boolean cased = name.equals("lower") || name.equals("upper");
      String members = CharacterSet.CLASSES.get(cased && options.ignoresCase() ? "alpha" : name);
      require(members != null, "invalid character class");
      return members;
    }
    if (!take("\\")) {
      return null;
    }
    String shorthand = shorthand();
    at -= shorthand == null ? 1 : 0;
    return shorthand;
  }

  private int member() {
    require(at < pattern.length(), "brackets [] not balanced");
    String element = take("[.") ? until(".]") : take("[=") ? until("=]") : null;
    if (element == null) {
      return take("\\") ? escape() : character();
    }
    require(!element.isEmpty(), "invalid collating element");
    if (element.codePointCount(0, element.length()) > 1) {
      throw GeneralError.UNSUPPORTED.error("names of characters in a regular expression");
    }
    return element.codePointAt(0);
  }

  private String until(String closing) {
    int end = pattern.indexOf(closing, at);
    require(end >= 0, "brackets [] not balanced");
    String enclosed = pattern.substring(at, end);
    at = end + closing.length();
    return enclosed;
  }

  /** The members of \d and its like, as they may stand in brackets. */
  private @Nullable String shorthand() {
    int index = "dswDSW".indexOf(next());
    if (index < 0) {
      return null;
    }
    at++;
    String members =
        List.of(CharacterSet.DIGIT, CharacterSet.SPACE, CharacterSet.WORD).get(index % 3);
    return index < 3 ? members : "[^" + members + "]";
  }

  /** Several digits are a character in octal, unless there are as many groups. */
  private @Nullable RegexNode backReference() {
    int start = at;
    if (next() < '1' || next() > '9') {
      return null;
    }
    int number = digits(10, 1, 4);
    if (at - start > 1 && number > groups) {
      at = start;
      return null;
    }
    require(looks == 0 && closedGroups.get(number), "invalid backreference number");
    return new RegexNode.BackReference(number);
  }

  private int escape() {
    require(at < pattern.length(), BAD_ESCAPE);
    if (next() >= '0' && next() <= '7') {
      int code = digits(8, 1, 3);
      at -= code > 0xFF ? 1 : 0;
      return code > 0xFF ? code >> 3 : code;
    }
    int letter = character();
    int control = "abBefnrtv".indexOf(letter);
    if (control >= 0) {
      return "\007\b\\\033\f\n\r\t\013".charAt(control);
    }
    require(
        "cuUx".indexOf(letter) >= 0
            ? at < pattern.length()
            : letter > 0x7F || !Character.isLetterOrDigit(letter),
        BAD_ESCAPE);
    return switch (letter) {
      case 'c' -> character() & 0x1F;
      case 'u' -> digits(16, 4, 4);
      case 'U' -> digits(16, 8, 8);
      case 'x' -> digits(16, 1, Integer.MAX_VALUE);
      default -> letter;
    };
  }

  private int digits(int radix, int fewest, int most) {
    int start = at;
    int value = 0;
    while (at - start < most && next() < 0x80 && Character.digit(next(), radix) >= 0) {
      value = value * radix + Character.digit(character(), radix);
      require(value <= Character.MAX_CODE_POINT, BAD_ESCAPE);
    }
    require(at - start >= fewest, BAD_ESCAPE);
    return value;
  }

  private void skipIgnored() {
    while (true) {
      String closing = take("(?#") ? ")" : options.expanded() && take("#") ? "\n" : null;
      if (closing != null) {
        int end = pattern.indexOf(closing, at);
        at = end < 0 ? pattern.length() : end + 1;
      } else if (options.expanded() && Character.isWhitespace(next())) {
        at++;
      } else {
        return;
      }
    }
  }

  private RegexNode letter(int character) {
    return set(CharacterSet.escaped(character));
  }

  private RegexNode set(String written) {
    return new CharacterSet(written, options.ignoresCase());
  }

  private int character() {
    int character = pattern.codePointAt(at);
    at += Character.charCount(character);
    return character;
  }

  private char next() {
    return at < pattern.length() ? pattern.charAt(at) : 0;
  }

  private boolean take(String text) {
    boolean found = pattern.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw TextError.REGEX_SYNTAX.error(fault);
    }
  }
}
