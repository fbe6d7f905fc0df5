package io.tarn.syntax.token;

import io.tarn.syntax.tree.Expression.Binary.Operator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the lexer and the query grammar need to know of a dialect. All words are in lower case.
 *
 * @param reserved words that are names only in quotes
 * @param statementWords words that open a statement
 * @param clauseWords further words that are an alias only after AS; {@code log+errors} is one only
 *     before that second word
 * @param operators the infix operators on values
 * @param scanner the dialect's own rules for tokens, if it has them
 */
public record Vocabulary(
    Set<Trait> traits,
    Set<String> reserved,
    Set<String> statementWords,
    Set<String> clauseWords,
    Map<String, Infix> operators,
    @Nullable Scanner scanner) {
  /** A vocabulary for the shared lexer. */
  public Vocabulary(
      Set<Trait> traits,
      Set<String> reserved,
      Set<String> statementWords,
      Set<String> clauseWords,
      Map<String, Infix> operators) {
    this(traits, reserved, statementWords, clauseWords, operators, null);
  }

  /** Reads the token that starts at an offset, where no blank or comment does. */
  @FunctionalInterface
  public interface Scanner {
    Token scan(String text, int start);
  }

  /** An operator; one of higher precedence binds more tightly. */
  public record Infix(Operator operator, int precedence) {
    public static final int CONCATENATION = 1;
    public static final int ADDITION = 2;
    public static final int MULTIPLICATION = 3;
    public static final int TIGHTEST = 4;
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** The words of a text, which blanks and line ends separate. */
  public static Set<String> words(String text) {
    return Set.of(text.strip().replace('\n', ' ').split(" "));
  }
}
