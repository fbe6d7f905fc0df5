package io.tarn.syntax;

import io.tarn.ir.Dialect;
import io.tarn.syntax.token.Lexer;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.token.Vocabulary;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT of one row with its literals taken out, so that all inserts of that shape share a plan.
 *
 * @param text the statement with a variable in the place of each literal
 */
public record RowInsert(String text, List<String> variables, List<Token> literals) {
  private static final Set<Token.Kind> LIFTED =
      EnumSet.of(
          Token.Kind.INTEGER, Token.Kind.DECIMAL, Token.Kind.STRING, Token.Kind.NATIONAL_STRING);
  private static final Set<Token.Kind> OF_NAMES =
      EnumSet.of(Token.Kind.WORD, Token.Kind.QUOTED_NAME);
  private static final Set<String> IN_TARGET = Set.of(".", ",", "(", ")");
  private static final String PREFIX = "literal_";

  /**
   * Null unless the text is just {@code INSERT … VALUES (…)}. Only a literal that is a whole value
   * is taken out.
   */
  public static @Nullable RowInsert of(Dialect dialect, String sql) {
    Vocabulary vocabulary = Parser.vocabulary(dialect);
    Lexer lexer = new Lexer(sql, 0, vocabulary);
    if (!skipTarget(lexer)) {
      return null;
    }
    String prefix =
        vocabulary.has(Trait.NUMBERED_PARAMETERS)
            ? "$"
            : vocabulary.has(Trait.SIGNED_VARIABLES) ? "@" + PREFIX : PREFIX;
    StringBuilder text = new StringBuilder(sql.length() + 32);
    List<String> variables = new ArrayList<>();
    List<Token> literals = new ArrayList<>();
    int copied = 0;
    boolean startsValue = true;
    Token token = lexer.next();
    for (int depth = 0; depth > 0 || !token.is(")"); ) {
      if (token.isLast()
          || (token.is(Token.Kind.VARIABLE) && token.text().startsWith(prefix))
          || (token.text().contains(PREFIX) && !LIFTED.contains(token.kind()))) {
        return null;
      }
      Token next = lexer.next();
      if (startsValue && LIFTED.contains(token.kind()) && (next.is(",") || next.is(")"))) {
        literals.add(token);
        variables.add(prefix + literals.size());
        text.append(sql, copied, token.start()).append(' ').append(variables.getLast());
        copied = token.end();
      }
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      startsValue = depth == 0 && token.is(",");
      token = next;
    }
    Token rest = lexer.next();
    boolean ends = rest.is(Token.Kind.END) || (rest.is(";") && lexer.next().is(Token.Kind.END));
    return ends && !literals.isEmpty()
        ? new RowInsert(text.append(sql, copied, sql.length()).toString(), variables, literals)
        : null;
  }

  /** Reads up to the parenthesis that opens the row. */
  private static boolean skipTarget(Lexer lexer) {
    if (!lexer.next().is("insert")) {
      return false;
    }
    for (Token token = lexer.next(); !token.is("values"); token = lexer.next()) {
      if (token.is("select")
          || token.is("exec")
          || token.is("execute")
          || token.text().contains(PREFIX)
          || !(OF_NAMES.contains(token.kind()) || IN_TARGET.contains(token.key()))) {
        return false;
      }
    }
    return lexer.next().is("(");
  }
}
