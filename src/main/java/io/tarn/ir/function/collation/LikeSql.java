package io.tarn.ir.function.collation;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.collation.LikePattern.Letter;
import io.tarn.ir.function.collation.LikePattern.OneOf;
import io.tarn.ir.function.collation.LikePattern.Part;
import io.tarn.ir.function.collation.LikePattern.Wildcard;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A constant pattern for an engine: as SQL's own LIKE if possible, else as a regular expression.
 */
public final class LikeSql {
  private final LikePattern pattern;
  private final List<Part> parts;

  LikeSql(LikePattern pattern) {
    this.pattern = pattern;
    this.parts = pattern.parts();
  }

  @Nullable String duckDb() {
    UnaryOperator<String> fold = text -> needsLowerCase() ? "lower(" + text + ")" : text;
    String like = asLike();
    String sql;
    if (like == null) {
      sql = "regexp_full_match(" + fold.apply("{0}") + ", '" + asExpression() + "')";
    } else if (Templates.literal(like) instanceof String literal) {
      String text = fold.apply(ignoresPadding() ? Templates.withoutTrailingBlanks("{0}") : "{0}");
      sql = "(" + text + " LIKE " + literal + (like.contains("\\") ? " ESCAPE '\\')" : ")");
    } else {
      return null;
    }
    return needsAscii() ? Templates.when("strlen({0}) = length({0})", sql) : sql;
  }

  public boolean needsLowerCase() {
    return pattern.collation().ignoresCase() && parts.stream().anyMatch(LikeSql::mayHaveCase);
  }

  /** Whether both forms hold only for text of ASCII. */
  public boolean needsAscii() {
    return hasClass()
        || pattern.collation().ignoresAccents()
        || CollationKeys.ignoresWidth(pattern.collation());
  }

  /** Whether {@link #asLike} must be given the text without its trailing blanks. */
  public boolean ignoresPadding() {
    return pattern.ignoresPadding() && (parts.isEmpty() || parts.getLast() != Wildcard.ANY);
  }

  private boolean hasClass() {
    return parts.stream().anyMatch(OneOf.class::isInstance);
  }

  private static boolean mayHaveCase(Part part) {
    return part instanceof Letter(int letter)
        ? letter >= 0x80 || Character.isLetter(letter)
        : part instanceof OneOf;
  }

  /** A pattern of LIKE whose escape is a backslash; null if there is none. */
  public @Nullable String asLike() {
    boolean mayEndInBlank = !parts.isEmpty() && LikePattern.accepts(parts.getLast(), ' ');
    if (hasClass() || (ignoresPadding() && mayEndInBlank)) {
      return null;
    }
    StringBuilder written = new StringBuilder();
    for (Part part : parts) {
      if (part instanceof Letter(int letter)) {
        boolean special = letter == '%' || letter == '_' || letter == '\\';
        written.append(special ? "\\" : "").appendCodePoint(letter);
      } else {
        written.append(part == Wildcard.ANY ? '%' : '_');
      }
    }
    return written.toString();
  }

  /** A regular expression for the whole text, in which a class lists only its ASCII members. */
  public String asExpression() {
    StringBuilder written = new StringBuilder("(?s)");
    for (Part part : parts) {
      written.append(
          switch (part) {
            case Letter(int letter) -> escaped(letter);
            case Wildcard wildcard -> wildcard == Wildcard.ANY ? ".*" : ".";
            case OneOf(var members) ->
                IntStream.rangeClosed(0, 0x80)
                    .filter(character -> character == 0x80 || members.test(character))
                    .mapToObj(LikeSql::escaped)
                    .collect(Collectors.joining("", "[", "]"));
          });
    }
    return written + (ignoresPadding() ? " *" : "");
  }

  private static String escaped(int character) {
    return character > 0xFF
        ? Character.toString(character)
        : "\\x{" + Integer.toHexString(character) + "}";
  }
}
