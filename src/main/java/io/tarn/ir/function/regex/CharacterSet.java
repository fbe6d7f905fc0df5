package io.tarn.ir.function.regex;

import com.google.common.base.Suppliers;
import java.util.BitSet;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Matches one character. It is written in the syntax of java.util.regex, which also decides its
 * members.
 */
final class CharacterSet implements RegexNode {
  static final String WORD = "\\p{L}\\p{Nd}_";
  static final String DIGIT = "0-9";
  static final String SPACE =
      "\\t-\\r \\x{85}\\x{1680}\\x{2000}-\\x{2006}\\x{2008}-\\x{200A}\\x{2028}\\x{2029}\\x{205F}\\x{3000}";
  private static final String GRAPHIC = "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}";
  private static final int ASCII = 0x80;
  private static final Pattern BEYOND_ASCII =
      Pattern.compile("[.^]|\\\\p|\\{(?![0-7]?\\p{XDigit}})");

  static final Map<String, String> CLASSES =
      Map.ofEntries(
          Map.entry("alnum", "\\p{L}\\p{Nd}"),
          Map.entry("alpha", "\\p{L}"),
          Map.entry("ascii", "\\x00-\\x7F"),
          Map.entry("blank", "\\t "),
          Map.entry("cntrl", "\\p{Cc}"),
          Map.entry("digit", DIGIT),
          Map.entry("graph", GRAPHIC),
          Map.entry("lower", "\\p{Ll}"),
          Map.entry("print", GRAPHIC + "\\p{Zs}"),
          Map.entry("punct", "\\p{P}\\p{S}"),
          Map.entry("space", SPACE),
          Map.entry("upper", "\\p{Lu}"),
          Map.entry("word", WORD),
          Map.entry("xdigit", "0-9A-Fa-f"));

  private final String written;
  private final Supplier<Members> members;

  private record Members(Pattern pattern, BitSet ascii) {}

  CharacterSet(String written, boolean ignoresCase) {
    this.written = written;
    this.members = Suppliers.memoize(() -> members(Pattern.compile(written, flags(ignoresCase))));
  }

  static int flags(boolean ignoresCase) {
    return ignoresCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0;
  }

  /** A character as it may stand inside or outside brackets. */
  static String escaped(int character) {
    return character < ASCII && Character.isLetterOrDigit(character)
        ? Character.toString(character)
        : "\\x{" + Integer.toHexString(character) + "}";
  }

  String written() {
    return written;
  }

  /** Whether brackets stand within brackets, which RE2 lacks. */
  boolean isNested() {
    return written.indexOf('[', 1) > 0;
  }

  /** The members within ASCII, and one more bit if there may be others. */
  BitSet outline() {
    BitSet outline = (BitSet) members.get().ascii().clone();
    outline.set(ASCII, BEYOND_ASCII.matcher(written).find());
    return outline;
  }

  boolean contains(int character) {
    Members known = members.get();
    return character < ASCII
        ? known.ascii().get(character)
        : known.pattern().matcher(Character.toString(character)).matches();
  }

  private static Members members(Pattern pattern) {
    BitSet ascii = new BitSet();
    IntStream.range(0, ASCII)
        .filter(character -> pattern.matcher(Character.toString(character)).matches())
        .forEach(ascii::set);
    return new Members(pattern, ascii);
  }
}
