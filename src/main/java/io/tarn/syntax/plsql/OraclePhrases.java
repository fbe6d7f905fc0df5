package io.tarn.syntax.plsql;

import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.Phrases;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.TypeName;
import org.jspecify.annotations.Nullable;

/** Oracle's values, types and tables, as the shared query grammar reaches them. */
final class OraclePhrases implements Phrases {
  private final Tokens tokens;
  private final OracleExpressions expressions;
  private final OracleSources sources;
  private final OracleClauses clauses;

  OraclePhrases(Grammar grammar) {
    tokens = grammar.tokens();
    expressions = new OracleExpressions(grammar);
    sources = new OracleSources(grammar);
    clauses = new OracleClauses(grammar);
  }

  @Override
  public Expression either() {
    return expressions.expression();
  }

  @Override
  public Expression operand() {
    return expressions.sum();
  }

  @Override
  public TypeName type() {
    return new OracleTypeNames(tokens).type();
  }

  @Override
  public FromItem table() {
    return sources.source();
  }

  @Override
  public @Nullable String columnAlias() {
    boolean last = tokens.peek(1).is(",") || tokens.peek(1).is("from");
    return tokens.accept("as") || tokens.atFreeName() || (last && tokens.atName())
        ? tokens.identifier()
        : null;
  }

  @Override
  public @Nullable FromItem pivot(FromItem input) {
    return tokens.at("pivot") || tokens.at("unpivot") ? clauses.pivot(input) : null;
  }

  @Override
  public QueryBody.@Nullable Hierarchy hierarchy() {
    return clauses.hierarchy();
  }

  @Override
  public Name newTable() {
    throw tokens.unexpected("FROM");
  }
}
