package io.tarn.ir.function.regex;

import com.google.common.base.CharMatcher;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.OracleError;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * One of Oracle's regular expressions, in the syntax that Java and RE2 share. Like theirs, its
 * alternatives are tried in order.
 */
final class PerlPattern {
  private static final Map<String, String> CLASSES =
      Map.ofEntries(
          Map.entry("alpha", "\\p{L}"),
          Map.entry("alnum", "\\p{L}\\p{Nd}"),
          Map.entry("upper", "\\p{Lu}"),
          Map.entry("lower", "\\p{Ll}"),
          Map.entry("digit", "0-9"),
          Map.entry("xdigit", "0-9A-Fa-f"),
          Map.entry("space", "\\x{9}-\\x{d}\\x{20}"),
          Map.entry("blank", "\\x{9}\\x{20}"),
          Map.entry("cntrl", "\\p{Cc}"),
          Map.entry("punct", "\\p{P}\\p{S}"),
          Map.entry("graph", "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}"),
          Map.entry("print", "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Zs}"));
  private static final Pattern REPEAT = Pattern.compile("\\{\\d{1,3}(,\\d{0,3})?}");

  private final String source;
  private final String flags;
  private final StringBuilder shared = new StringBuilder();
  private final Pattern compiled;
  private boolean needsJava;
  private int at;

  PerlPattern(String source, String flags) {
    if (!CharMatcher.anyOf("icnmx").matchesAllOf(flags)) {
      throw OracleError.ILLEGAL_ARGUMENT.error();
    }
    this.source = source;
    this.flags = flags;
    shared.append(flags.lastIndexOf('i') > flags.lastIndexOf('c') ? "(?i)" : "");
    shared.append(flags.contains("n") ? "(?s)" : "").append(flags.contains("m") ? "(?m)" : "");
    while (at < source.length()) {
      shared.append(next());
    }
    try {
      compiled = Pattern.compile(shared.toString(), Pattern.UNIX_LINES | Pattern.UNICODE_CASE);
    } catch (PatternSyntaxException e) {
      throw OracleError.INVALID_PATTERN.error(e.getDescription());
    }
  }

  Matcher in(String text) {
    return compiled.matcher(new Rationed(text));
  }

  int groups() {
    return compiled.matcher("").groupCount();
  }

  /** Engines differ in where they go on after an empty match. */
  boolean matchesNothing() {
    return compiled.matcher("").find();
  }

  /** As a literal of SQL; null if RE2 lacks something in it. */
  @Nullable String inRe2() {
    return needsJava || flags.contains("m") ? null : "'" + shared + "'";
  }

  private String next() {
    Matcher repeat = REPEAT.matcher(source).region(at, source.length());
    if (repeat.lookingAt()) {
      at = repeat.end();
      return quantifier(repeat.group());
    }
    int character = take();
    return switch (character) {
      case '\\' -> escape();
      case '[' -> bracket();
      case '$' -> flags.contains("m") ? "$" : "\\z";
      case '*', '+', '?' -> quantifier(Character.toString(character));
      case '.', '^', '(', ')', '|' -> Character.toString(character);
      default -> flags.contains("x") && Character.isWhitespace(character) ? "" : literal(character);
    };
  }

  /**
   * One with nothing before it repeats nothing, where Java would read the start of a special group.
   */
  private String quantifier(String written) {
    boolean isLoose = shared.isEmpty() || "(|".indexOf(shared.charAt(shared.length() - 1)) >= 0;
    needsJava |= isLoose || (at < source.length() && "*+{".indexOf(source.charAt(at)) >= 0);
    return isLoose ? "(?:)" + written : written;
  }

  private int take() {
    if (at == source.length()) {
      throw OracleError.INVALID_PATTERN.error("it ends too early");
    }
    int character = source.codePointAt(at);
    at += Character.charCount(character);
    return character;
  }

  private String escape() {
    int character = take();
    needsJava |= character == 'Z' || (character >= '1' && character <= '9');
    return switch (character) {
      case 'd', 'D', 'A', 'z', 'Z' -> "\\" + (char) character;
      case '1', '2', '3', '4', '5', '6', '7', '8', '9' -> "(?:\\" + (char) character + ")";
      case 'w', 'W' -> (character == 'w' ? "[_" : "[^_") + CLASSES.get("alnum") + "]";
      case 's', 'S' -> (character == 's' ? "[" : "[^") + CLASSES.get("space") + "]";
      default -> literal(character);
    };
  }

  /** Inside brackets a backslash stands for itself. */
  private String bracket() {
    StringBuilder set = new StringBuilder("[");
    if (source.startsWith("^", at)) {
      set.appendCodePoint(take());
    }
    do {
      if (source.startsWith("[:", at)) {
        set.append(namedClass());
      } else if (source.startsWith("[=", at) || source.startsWith("[.", at)) {
        if (source.indexOf(source.charAt(at + 1) + "]", at + 2) > 0) {
          throw GeneralError.UNSUPPORTED.error(
              "equivalence classes and collating elements in a regular expression");
        }
        set.append(literal(take()));
      } else {
        set.append(literal(take()));
        if (source.startsWith("-", at)
            && !source.startsWith("-]", at)
            && !source.startsWith("-[:", at)) {
          set.appendCodePoint(take()).append(literal(take()));
        }
      }
    } while (!source.startsWith("]", at));
    return set.appendCodePoint(take()).toString();
  }

  private String namedClass() {
    int end = source.indexOf(":]", at + 2);
    String members = end < 0 ? null : CLASSES.get(source.substring(at + 2, end));
    if (members == null) {
      throw OracleError.INVALID_PATTERN.error("unknown character class");
    }
    at = end + 2;
    return members;
  }

  private static String literal(int character) {
    return Character.isLetterOrDigit(character)
        ? Character.toString(character)
        : "\\x{" + Integer.toHexString(character) + "}";
  }

  /** Text that may be read only so often, which ends a search that would backtrack for hours. */
  private static final class Rationed implements CharSequence {
    private static final long MOST_STEPS = 200_000_000;

    private final String text;
    private long steps;

    Rationed(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (++steps > MOST_STEPS) {
        throw GeneralError.LIMIT_EXCEEDED.error("the steps of one regular expression", MOST_STEPS);
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
