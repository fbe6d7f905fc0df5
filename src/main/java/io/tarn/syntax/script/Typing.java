package io.tarn.syntax.script;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.SyntaxError;
import io.tarn.syntax.Parser;
import io.tarn.syntax.plsql.PlsqlScript;
import io.tarn.syntax.postgres.PostgresScript;
import io.tarn.syntax.token.Lexer;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** What an interactive shell needs to know about the text that is being typed. */
public final class Typing {
  private Typing() {}

  /**
   * Whether a text should be run now: it ends with GO, or with a semicolon that is inside no
   * string, comment or block. A mistake before that semicolon completes it too, so that it is
   * reported.
   */
  public static boolean isComplete(Dialect dialect, String text) {
    return switch (dialect) {
      case TSQL, LPSQL -> endsOutsideBlocks(dialect, text);
      case POSTGRES -> PostgresScript.isComplete(text);
      case PLSQL ->
          isCommand(text) ? !text.stripTrailing().endsWith("-") : PlsqlScript.isComplete(text);
    };
  }

  private static boolean isCommand(String text) {
    return new SqlPlusFile(new Source("", text)).next() instanceof SqlPlusFile.Piece piece
        && piece.command() != null;
  }

  private static boolean endsOutsideBlocks(Dialect dialect, String text) {
    Lexer lexer = new Lexer(text, 0, Parser.vocabulary(dialect));
    String beforeLast = "";
    String last = null;
    for (Token token = lexer.next(); !token.is(Token.Kind.END); token = lexer.next()) {
      beforeLast = Objects.requireNonNullElse(last, "");
      last = token.key();
    }
    if (last == null || endsWithDirective(dialect, text)) {
      return true;
    }
    return last.equals(";") && !awaitsMore(dialect, text, beforeLast.equals("end"));
  }

  private static boolean endsWithDirective(Dialect dialect, String text) {
    ScriptFile file = new ScriptFile(new Source("", text));
    boolean directive = false;
    while (dialect == Dialect.TSQL) {
      ScriptFile.Piece piece = file.next();
      if (piece.directive() == null) {
        return directive && !piece.hasSql();
      }
      directive = true;
    }
    return false;
  }

  private static boolean awaitsMore(Dialect dialect, String text, boolean afterEnd) {
    try {
      List<Statement> batch = Parser.batch(dialect, new Source("", text), Set.of());
      // A procedure or trigger with no block runs on to the end of its batch.
      return !afterEnd
          && !batch.isEmpty()
          && (batch.getLast() instanceof Ddl.CreateProcedure
              || batch.getLast() instanceof Ddl.CreateTrigger)
          && dialect == Dialect.TSQL;
    } catch (SqlException e) {
      return e.condition() == SyntaxError.SYNTAX_AT_END;
    }
  }

  /** A name as a script must spell it so that it keeps its characters and their case. */
  public static String name(Dialect dialect, String name) {
    Vocabulary vocabulary = Parser.vocabulary(dialect);
    String lower = name.toLowerCase(Locale.ROOT);
    boolean isPlain =
        name.matches("[A-Za-z_][A-Za-z0-9_]*")
            && Stream.of(
                    vocabulary.reserved(), vocabulary.statementWords(), vocabulary.clauseWords())
                .noneMatch(words -> words.contains(lower));
    return switch (dialect) {
      case TSQL -> isPlain ? name : "[" + name.replace("]", "]]") + "]";
      case LPSQL -> isPlain ? name : "`" + name.replace("`", "``") + "`";
      case PLSQL -> isPlain ? name : '"' + name + '"';
      case POSTGRES ->
          isPlain && name.equals(lower) ? name : '"' + name.replace("\"", "\"\"") + '"';
    };
  }

  /** A dialect's keywords, in upper case and in order. */
  public static List<String> keywords(Dialect dialect) {
    Vocabulary vocabulary = Parser.vocabulary(dialect);
    return Stream.of(vocabulary.reserved(), vocabulary.statementWords(), vocabulary.clauseWords())
        .flatMap(Set::stream)
        .filter(word -> !word.contains("+"))
        .map(word -> word.toUpperCase(Locale.ROOT))
        .distinct()
        .sorted()
        .toList();
  }
}
