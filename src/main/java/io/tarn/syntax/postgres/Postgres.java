package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.Language;
import io.tarn.syntax.grammar.Phrases;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL's SQL, with Greenplum's additions. */
public final class Postgres implements Language {

  @Override
  public Vocabulary vocabulary() {
    return Keywords.VOCABULARY;
  }

  @Override
  public Phrases phrases(Grammar grammar) {
    return new PostgresPhrases(grammar);
  }

  @Override
  public List<Statement> batch(Grammar grammar) {
    Tokens tokens = grammar.tokens();
    PostgresStatements statements = new PostgresStatements(grammar);
    List<Statement> batch = new ArrayList<>();
    while (!tokens.atEnd()) {
      if (!tokens.accept(";")) {
        batch.add(statements.statement());
        if (!tokens.atEnd()) {
          tokens.expect(";");
        }
      }
    }
    return List.copyOf(batch);
  }

  @Override
  public Statement change(Grammar grammar, List<Query.CommonTable> with, Position position) {
    return new ChangeStatements(grammar).change(with, position);
  }

  @Override
  public Statement statement(Grammar grammar) {
    return new PostgresStatements(grammar).statement();
  }

  @Override
  public ParameterDefinition parameter(Grammar grammar) {
    Position position = grammar.tokens().position();
    String number = grammar.tokens().expect(Token.Kind.VARIABLE, "a parameter such as $1").text();
    return new ParameterDefinition(
        number, null, ParameterDefinition.Mode.IN, null, false, position);
  }
}
