package io.tarn.syntax.postgres;

import io.tarn.syntax.grammar.AccessGrammar;
import io.tarn.syntax.grammar.EngineGrammar;
import io.tarn.syntax.grammar.ExplainGrammar;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.GrantGrammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Statement;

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
    if (tokens.at("explain")) {
      return new ExplainGrammar(grammar).explain(this::statement);
    }

    if (EngineGrammar.isAt(tokens)) {
      return new EngineGrammar(grammar).statement();
    }
    if (GrantGrammar.isAt(tokens)) {
      return new GrantGrammar(grammar, new RoutineGrammar(grammar)::reference).statement();
    }
    if (new TypeStatements(grammar).statement() instanceof Statement onType) {
      return onType;
    }
    if (new SessionGrammar(grammar).stored() instanceof Statement settings) {
      return settings;
    }
    if (AccessGrammar.atLoginOrKill(tokens) || AccessGrammar.atRole(tokens)) {
      return new AccessGrammar(grammar).statement();
    }
    if (new RoutineGrammar(grammar).statement() instanceof Statement routine) {
      return routine;
    }
    if (new TriggerGrammar(grammar).statement() instanceof Statement trigger) {
      return trigger;
    }
    if (new CursorGrammar(grammar).statement() instanceof Statement cursor) {
      return cursor;
    }
    if (new RelationStatements(grammar).statement() instanceof Statement definition) {
      return definition;
    }
    if (new SessionGrammar(grammar).statement() instanceof Statement session) {
      return session;
    }
    return new RelationStatements(grammar).unsupported() instanceof Statement refused
        ? refused
        : new ChangeStatements(grammar).queryOrChange();
  }
}
