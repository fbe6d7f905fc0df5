package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.stream.Stream;

/**
 * The statements on materialized views. PostgreSQL creates, alters and drops them as it does
 * tables.
 */
public final class MaterializedGrammar {

  private final Grammar grammar;
  private final Tokens tokens;

  MaterializedGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
  }

  /** Reads from after MATERIALIZED VIEW. */
  public Statement define(Creation written, Position position) {
    if (written == Creation.ALTER) {
      return alter(tokens.name(), position);
    }
    Creation creation = grammar.definitions().ifNotExists(written);
    return fromOptions(
        tokens.name(), creation, tokens.optionalColumns(), List.of(), true, position);
  }

  /**
   * Reads the rest of CREATE. The options that are written replace those that earlier clauses
   * imply.
   */
  public Statement fromOptions(
      Name name,
      Creation creation,
      List<String> columns,
      List<Option> implied,
      boolean builds,
      Position position) {
    List<Option> options =
        Stream.concat(implied.stream(), grammar.options().with().stream()).toList();
    tokens.expect("as");
    Position start = tokens.position();
    Query query = grammar.queries().query();
    String text = tokens.textFrom(start);
    return new Ddl.CreateMaterializedView(
        name, creation, columns, options, query, text, withData() && builds, position);
  }

  private Statement alter(Name name, Position position) {
    if (tokens.accept("rebuild")) {
      return new Ddl.RefreshMaterializedView(name, false, true, position);
    } else if (tokens.accept("set")) {
      return new Ddl.AlterMaterializedView(name, grammar.options().list(), position);
    }
    return grammar.unsupported("ALTER MATERIALIZED VIEW, other than SET (…) and REBUILD", position);
  }

  /** Reads from after REFRESH MATERIALIZED. */
  public Statement refresh(Position position) {
    tokens.expect("view");
    boolean concurrently = tokens.accept("concurrently");
    return new Ddl.RefreshMaterializedView(tokens.name(), concurrently, withData(), position);
  }

  /** Reads {@code WITH [NO] DATA} if it comes next. */
  public boolean withData() {
    return tokens.accept("with", "data") || !tokens.accept("with", "no", "data");
  }
}
