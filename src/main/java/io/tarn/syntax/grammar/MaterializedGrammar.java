package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * The statements on materialized views. PostgreSQL creates, alters and drops them as it does
 * tables.
 */
public final class MaterializedGrammar {
  private static final String STALENESS = "max_staleness";

  private final Grammar grammar;
  private final Tokens tokens;

  MaterializedGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
  }

  /** Reads from after MATERIALIZED VIEW. */
  public Statement define(Creation written, Position position) {
    if (tokens.at("log", "on")) {
      return grammar.unsupported("materialized view logs, which no refresh here needs", position);
    } else if (written == Creation.ALTER) {
      return alter(tokens.name(), position);
    }
    Creation creation = grammar.definitions().ifNotExists(written);
    Name name = tokens.name();
    List<String> columns = tokens.optionalColumns();
    List<Option> options = new ArrayList<>();
    boolean builds = true;
    while (!tokens.accept("as")) {
      if (tokens.accept("build")) {
        builds = tokens.expectAny("immediate", "deferred").equals("immediate");
      } else {
        clause(options);
      }
    }
    Position start = tokens.position();
    Query query = grammar.queries().query();
    String text = tokens.textFrom(start);
    return new Ddl.CreateMaterializedView(
        name, creation, columns, List.copyOf(options), query, text, withData() && builds, position);
  }

  private Statement alter(Name name, Position position) {
    if (tokens.accept("rebuild")) {
      return new Ddl.RefreshMaterializedView(name, false, true, position);
    } else if (tokens.accept("set")) {
      return new Ddl.AlterMaterializedView(name, grammar.options().list(), position);
    }
    return grammar.unsupported("ALTER MATERIALIZED VIEW, other than SET (…) and REBUILD", position);
  }

  /** Oracle's clauses on how a view is refreshed change no result, unlike those on when. */
  private void clause(List<Option> options) {
    Position position = tokens.position();
    if (tokens.at("with", "(")) {
      options.addAll(grammar.options().with());
    } else if (tokens.accept("on", "demand") || tokens.accept("never", "refresh")) {
      options.add(OptionGrammar.text(STALENESS, "unlimited", position));
    } else if (tokens.accept("on", "commit") || tokens.accept("on", "statement")) {
      options.add(OptionGrammar.text(STALENESS, "0", position));
    } else if (tokens.accept("start", "with") || tokens.accept("next")) {
      grammar.refuse(
          "START WITH and NEXT in a materialized view; use MAX_STALENESS or a schedule", position);
      var _ = grammar.value();
    } else if (tokens.accept("tablespace")) {
      tokens.identifier();
    } else if (!tokens.acceptAny(
            "refresh",
            "fast",
            "complete",
            "force",
            "logging",
            "nologging",
            "cache",
            "nocache",
            "compress",
            "nocompress")
        && !tokens.accept("with", "primary", "key")
        && !tokens.accept("with", "rowid")
        && !tokens.accept("enable", "query", "rewrite")
        && !tokens.accept("disable", "query", "rewrite")) {
      throw tokens.unexpected("AS, or WITH (options)");
    }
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
