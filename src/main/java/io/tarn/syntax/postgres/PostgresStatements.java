package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.ExplainGrammar;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Statement;
import java.util.List;

/** Hands each SQL statement to the parser of its subject. */
final class PostgresStatements {
  private final Grammar grammar;
  private final Tokens tokens;

  PostgresStatements(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  /** Reads one statement, without its semicolon. */
  Statement statement() {
    return grammar.statement(this::bySubject);
  }

  private Statement bySubject() {
    Position position = tokens.position();
    if (tokens.at("explain")) {
      return new ExplainGrammar(grammar).explain(this::statement);
    }
    if (new SessionGrammar(grammar).statement() instanceof Statement session) {
      return session;
    }
    return new Statement.Select(grammar.queries().query(), null, List.of(), position);
  }
}
