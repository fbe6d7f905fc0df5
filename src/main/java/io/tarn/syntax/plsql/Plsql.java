package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.Language;
import io.tarn.syntax.grammar.Phrases;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Oracle's SQL and PL/SQL. */
public final class Plsql implements Language {
  /** Whether a line's first word is one with which some statement starts. */
  public static boolean startsStatement(Source line) {
    Plsql language = new Plsql();
    Grammar grammar = new Grammar(language, line, 0, Set.of());
    try {
      var _ = language.statement(grammar);
      return true;
    } catch (SqlException e) {
      return !grammar.tokens().position().equals(line.at(0));
    }
  }

  @Override
  public Vocabulary vocabulary() {
    return Keywords.VOCABULARY;
  }

  @Override
  public Phrases phrases(Grammar grammar) {
    return new OraclePhrases(grammar);
  }

  @Override
  public List<Statement> batch(Grammar grammar) {
    Tokens tokens = grammar.tokens();
    List<Statement> batch = new ArrayList<>();
    while (!tokens.atEnd()) {
      if (!tokens.accept(";") && !acceptSlash(tokens)) {
        batch.add(grammar.statement(() -> statement(grammar)));
        if (!tokens.atEnd() && !tokens.previous().is(";") && !acceptSlash(tokens)) {
          tokens.expect(";");
        }
      }
    }
    return List.copyOf(batch);
  }

  @Override
  public Statement statement(Grammar grammar) {
    if (new OracleSessions(grammar).driversBegin() instanceof Statement begin) {
      return begin;
    }
    return UnitGrammar.statement(grammar) instanceof Statement unit
        ? unit
        : new OracleStatements(grammar).statement();
  }

  private static boolean acceptSlash(Tokens tokens) {
    return PlsqlScript.isSlashLine(tokens.source().text(), tokens.peek()) && tokens.accept("/");
  }

  @Override
  public ParameterDefinition parameter(Grammar grammar) {
    Position position = grammar.tokens().position();
    String name = grammar.tokens().expect(Token.Kind.VARIABLE, "a bind variable").text();
    return new ParameterDefinition(name, null, ParameterDefinition.Mode.IN, null, false, position);
  }
}
