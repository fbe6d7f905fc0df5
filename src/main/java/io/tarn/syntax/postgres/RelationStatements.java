package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.LakeDdl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements that define and look after relations, schemas and databases. */
final class RelationStatements {
  private static final Set<String> MAINTENANCE_WORDS =
      Vocabulary.words("full freeze verbose analyze analyse rootpartition fullscan concurrently");

  private static final Set<String> OTHER_OBJECTS =
      Vocabulary.words(
          "access method aggregate cast collation conversion default privileges event trigger foreign data wrapper table large object language trusted procedural mapping operator class family owned policy protocol publication resource queue group role rule server statistics subscription system tablespace text search transform user function procedure routine type domain constraint");

  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;

  RelationStatements(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = tokens.position();
  }

  /** Reads one of these statements, or else nothing. */
  @Nullable Statement statement() {
    if (tokens.at("copy", "into")) {
      return grammar.lake().copyInto();
    }
    if (tokens.at("bulk", "insert")) {
      return grammar.lake().bulkInsert();
    }
    if (tokens.at("create", "statistics")
        || tokens.at("alter", "statistics")
        || tokens.at("drop", "statistics")) {
      return statistics(tokens.next().upperCase());
    }
    if (tokens.at("restore", "table")) {
      return grammar.changes().restore();
    }
    Tokens.Mark start = tokens.mark();
    Statement statement = tokens.at(Token.Kind.WORD) ? afterVerb(tokens.word()) : null;
    if (statement == null) {
      tokens.reset(start);
    }
    return statement;
  }

  private @Nullable Statement afterVerb(String verb) {
    return switch (verb) {
      case "create" -> new Creations(grammar, position).create();
      case "alter" ->
          kind() instanceof PostgresDdl.Kind kind
              ? new Alterations(grammar).alter(kind, position)
              : grammar.lake().define(Creation.ALTER, position);
      case "copy" -> new CopyStatements(grammar, position).copy();
      case "drop" -> drop();
      case "truncate" -> truncate();
      case "refresh" -> {
        tokens.expect("materialized");
        yield grammar.materialized().refresh(position);
      }
      case "comment" -> comment();
      case "analyze", "analyse" -> maintain("ANALYZE");
      case "vacuum", "reindex", "cluster" -> maintain(verb.toUpperCase(Locale.ROOT));
      case "checkpoint" -> new PostgresDdl.Maintain("CHECKPOINT", List.of(), position);
      case "lock" -> lock();
      case "set" -> tokens.accept("constraints") ? setConstraints() : null;
      default -> null;
    };
  }

  /** Refuses by name a definition that no other subject has taken; null if none comes next. */
  @Nullable Statement unsupported() {
    if (tokens.accept("\\")) {
      return grammar.unsupported("psql's command \\" + tokens.next().text(), position);
    }
    if (!tokens.acceptAny("create", "alter", "drop") && !tokens.accept("comment", "on")) {
      return null;
    }
    String verb = tokens.textFrom(position).toUpperCase(Locale.ROOT);
    tokens.accept("or", "replace");
    if (!tokens.atAny(OTHER_OBJECTS)) {
      throw tokens.unexpected("a kind of object, such as TABLE, VIEW or FUNCTION");
    }
    StringBuilder feature = new StringBuilder(verb);
    for (int words = 0; words < 3 && tokens.atAny(OTHER_OBJECTS); words++) {
      feature.append(' ').append(tokens.next().upperCase());
    }
    return grammar.unsupported(feature.toString(), position);
  }

  private PostgresDdl.@Nullable Kind kind() {
    if (tokens.accept("materialized", "view")) {
      return PostgresDdl.Kind.MATERIALIZED_VIEW;
    } else if (tokens.accept("external", "table")
        || tokens.accept("external", "web", "table")
        || tokens.accept("foreign", "table")) {
      return PostgresDdl.Kind.EXTERNAL_TABLE;
    }
    return !tokens.at("database", "scoped", "credential")
            && tokens.acceptAny(
                "table", "view", "index", "sequence", "schema", "database", "extension")
        ? PostgresDdl.Kind.valueOf(tokens.previous().upperCase())
        : null;
  }

  private @Nullable Statement drop() {
    PostgresDdl.Kind kind = kind();
    if (kind == null) {
      return grammar.lake().drop(position);
    }
    tokens.accept("concurrently");
    boolean ifExists = tokens.accept("if", "exists");
    List<Name> names = tokens.list(tokens::name);
    if (kind == PostgresDdl.Kind.EXTERNAL_TABLE && names.size() == 1 && tokens.accept("purge")) {
      return new LakeDdl.Drop(
          LakeDdl.Kind.EXTERNAL_TABLE, names.getFirst(), ifExists, true, position);
    }
    if (kind == PostgresDdl.Kind.DATABASE) {
      tokens.accept("with");
      tokens.accept("(", "force", ")");
    }
    return new PostgresDdl.Drop(kind, names, ifExists, tokens.cascade(), position);
  }

  private Name relation() {
    tokens.accept("only");
    Name name = tokens.name();
    tokens.accept("*");
    return name;
  }

  private Statement truncate() {
    tokens.accept("table");
    List<Name> alone = new ArrayList<>();
    List<Name> tables =
        tokens.list(() -> {
          boolean only = tokens.at("only");
          Name name = relation();
          if (only) {
            alone.add(name);
          }
          return name;
        });
    boolean restarts =
        !tokens.accept("continue", "identity") && tokens.accept("restart", "identity");
    return new PostgresDdl.Truncate(
        tables, List.copyOf(alone), restarts, tokens.cascade(), position);
  }

  private @Nullable Statement comment() {
    tokens.expect("on");
    PostgresDdl.Kind kind =
        tokens.acceptAny("column", "constraint")
            ? PostgresDdl.Kind.valueOf(tokens.previous().upperCase())
            : kind();
    if (kind == null) {
      return null;
    }
    Name name = tokens.name();
    if (kind == PostgresDdl.Kind.CONSTRAINT) {
      tokens.expect("on");
      if (tokens.at("domain") && tokens.isName(tokens.peek(1)) && !tokens.peek(1).is("is")) {
        return null;
      }
      name =
          new Name(
              Stream.concat(tokens.name().parts().stream(), Stream.of(name.last())).toList(),
              name.position());
    }
    return new PostgresDdl.Comment(kind, name, RoutineGrammar.commentText(tokens), position);
  }

  private Statement maintain(String verb) {
    tokens.skipParentheses();
    boolean ofRelations =
        !verb.equals("REINDEX") || Set.of("index", "table").contains(tokens.word());
    while (tokens.atAny(MAINTENANCE_WORDS)) {
      tokens.next();
    }
    List<Name> relations =
        tokens.atName() || tokens.at("only") ? tokens.list(this::maintained) : List.of();
    return new PostgresDdl.Maintain(verb, ofRelations ? relations : List.of(), position);
  }

  /** Extended statistics only guide PostgreSQL's planner, so nothing of them is kept. */
  private Statement statistics(String verb) {
    tokens.expect("statistics");
    List<Name> tables = new ArrayList<>();
    if (verb.equals("CREATE")) {
      tokens.accept("if", "not", "exists");
      if (tokens.atName()) {
        tokens.name();
      }
      tokens.optionalColumns();
      tokens.expect("on");
      tokens.list(grammar::value);
      tokens.expect("from");
      tables.add(tokens.name());
    } else {
      tokens.accept("if", "exists");
      tokens.list(tokens::name);
      tokens.cascade();
      if (tokens.accept("owner", "to")
          || tokens.accept("rename", "to")
          || tokens.accept("set", "schema")
          || tokens.accept("set", "statistics")) {
        grammar.value();
      }
    }
    return new PostgresDdl.Maintain(verb + " STATISTICS", tables, position);
  }

  private Name maintained() {
    tokens.accept("only");
    Name name = tokens.name();
    tokens.optionalColumns();
    if (tokens.accept("using")) {
      tokens.identifier();
    }
    // CLUSTER's old form names the index first.
    return tokens.accept("on") ? tokens.name() : name;
  }

  private Statement lock() {
    tokens.accept("table");
    List<Name> tables = tokens.list(this::relation);
    List<String> words = new ArrayList<>();
    if (tokens.accept("in")) {
      do {
        words.add(tokens.expectAny("access", "row", "share", "update", "exclusive"));
      } while (!tokens.accept("mode"));
    }
    return new PostgresDdl.Lock(
        tables,
        words.isEmpty() ? "access exclusive" : String.join(" ", words),
        !tokens.accept("nowait"),
        position);
  }

  private Statement setConstraints() {
    List<Name> names = tokens.accept("all") ? List.of() : tokens.list(tokens::name);
    return new PostgresDdl.SetConstraints(
        names, tokens.expectAny("deferred", "immediate").equals("deferred"), position);
  }
}
