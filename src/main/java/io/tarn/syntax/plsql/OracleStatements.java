package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Statement;
import java.util.List;

/** Hands each SQL statement to the parser of its subject. */
final class OracleStatements {
  private final Grammar grammar;
  private final Tokens tokens;

  OracleStatements(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  /** Reads one statement of SQL, without its semicolon. */
  Statement statement() {
    Position position = tokens.position();
    return new Statement.Select(grammar.queries().query(), null, List.of(), position);
  }
}
