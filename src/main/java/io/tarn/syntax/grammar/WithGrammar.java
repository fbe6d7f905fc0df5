package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Ordering;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The WITH clause. */
final class WithGrammar {
  private static final Set<String> CHANGES = Set.of("insert", "update", "delete");

  private final Grammar grammar;
  private final Tokens tokens;
  private final boolean standard;

  WithGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
    this.standard = tokens.has(Trait.STANDARD_WITH);
  }

  /** Reads the clause if it comes next. */
  List<Query.CommonTable> clause() {
    Position position = tokens.position();
    if (!tokens.accept("with")) {
      return List.of();
    }
    if (!standard && tokens.accept("xmlnamespaces")) {
      grammar.refuse("WITH XMLNAMESPACES", position);
      tokens.skipParentheses();
      if (!tokens.accept(",")) {
        return List.of();
      }
    }
    // Outside the standard, an entry that names itself is recursive, with or without the word.
    boolean recursive = tokens.isName(tokens.peek(1)) && tokens.accept("recursive") && standard;
    return tokens.list(() -> entry(recursive));
  }

  private Query.CommonTable entry(boolean recursive) {
    Position position = tokens.position();
    String name = tokens.identifier();
    List<String> columns = tokens.optionalColumns();
    tokens.expect("as");
    if (!standard) {
      return new Query.CommonTable(
          name, columns, grammar.queries().subquery(), false, null, null, null, position);
    }
    Boolean materialized = materialized();
    Query query = tokens.parenthesized(this::queryOrChange);
    return new Query.CommonTable(
        name, columns, query, recursive, materialized, search(), cycle(), position);
  }

  private @Nullable Boolean materialized() {
    if (tokens.accept("not", "materialized")) {
      return false;
    }
    return tokens.accept("materialized") ? Boolean.TRUE : null;
  }

  private Query queryOrChange() {
    Position position = tokens.position();
    List<Query.CommonTable> with = clause();
    if (!tokens.atAny(CHANGES)) {
      return grammar.queries().query(with, position);
    }
    FromItem rows =
        switch (grammar.change(with, position)) {
          case Dml change -> new FromItem.Changed(change, null, position);
          case Statement.Unsupported(var feature, _) -> new FromItem.Unsupported(feature, position);
          default -> throw tokens.unexpected(position, "a query");
        };
    return Query.of(SelectGrammar.allOf(rows, position));
  }

  private Query.@Nullable Search search() {
    if (!tokens.accept("search")) {
      return null;
    }
    boolean depthFirst = tokens.expectAny("depth", "breadth").equals("depth");
    tokens.expect("first", "by");
    List<Ordering> order = tokens.list(this::searchKey);
    tokens.expect("set");
    return new Query.Search(depthFirst, order, tokens.identifier());
  }

  private Ordering searchKey() {
    Position position = tokens.position();
    Expression column = new Expression.Reference(Name.of(tokens.identifier(), position), position);
    return tokens.has(Trait.ORACLE_SELECT)
        ? new TailGrammar(grammar, tokens).direction(column)
        : new Ordering(column, false, Ordering.Nulls.UNSTATED);
  }

  private Query.@Nullable Cycle cycle() {
    Position position = tokens.position();
    if (!tokens.accept("cycle")) {
      return null;
    }
    List<String> columns = tokens.list(tokens::identifier);
    tokens.expect("set");
    String mark = tokens.identifier();
    Expression marked = new Expression.Literal(Expression.Literal.Kind.BOOLEAN, "true", position);
    Expression unmarked =
        new Expression.Literal(Expression.Literal.Kind.BOOLEAN, "false", position);
    if (tokens.accept("to")) {
      marked = grammar.value();
      tokens.expect("default");
      unmarked = grammar.value();
    }
    if (tokens.has(Trait.ORACLE_SELECT)) {
      return new Query.Cycle(columns, mark, marked, unmarked, "");
    }
    tokens.expect("using");
    return new Query.Cycle(columns, mark, marked, unmarked, tokens.identifier());
  }
}
