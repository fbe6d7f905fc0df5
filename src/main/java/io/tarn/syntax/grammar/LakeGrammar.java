package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.LakeDdl;
import io.tarn.syntax.tree.LakeDdl.Kind;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TableDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements about the lake, which are spelled alike in every dialect. */
public final class LakeGrammar {
  private final Grammar grammar;
  private final Tokens tokens;

  LakeGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
  }

  private @Nullable Kind kind() {
    if (tokens.accept("external", "table")) {
      return Kind.EXTERNAL_TABLE;
    } else if (tokens.accept("external", "data", "source")) {
      return Kind.DATA_SOURCE;
    } else if (tokens.accept("external", "file", "format")) {
      return Kind.FILE_FORMAT;
    } else if (tokens.accept("database", "scoped", "credential")) {
      return Kind.SCOPED_CREDENTIAL;
    } else if (tokens.accept("credential")) {
      return Kind.SERVER_CREDENTIAL;
    }
    return tokens.accept("master", "key") ? Kind.MASTER_KEY : null;
  }

  /** Reads from after CREATE or ALTER; returns null if the object is not one of the lake. */
  public @Nullable Statement define(Creation written, Position position) {
    if (tokens.accept("schedule")) {
      return new ScheduleGrammar(grammar, position).define(written);
    }
    Kind kind = kind();
    if (kind == null) {
      return null;
    } else if (written == Creation.ALTER
        && (kind == Kind.MASTER_KEY || kind == Kind.EXTERNAL_TABLE)) {
      return grammar.unsupported("ALTER " + kind.name().replace('_', ' '), position);
    }
    OptionGrammar options = grammar.options();
    if (kind == Kind.MASTER_KEY) {
      List<Option> password =
          tokens.accept("encryption", "by") ? List.of(options.assignment()) : List.of();
      return new LakeDdl.Define(kind, "", written, password, position);
    }
    Creation creation = grammar.definitions().ifNotExists(written);
    if (kind == Kind.EXTERNAL_TABLE) {
      return externalTable(creation, position);
    }
    String name = tokens.identifier();
    tokens.expectAny("with", "set");
    List<Option> list = tokens.at("(") ? options.list() : tokens.list(options::assignment);
    return new LakeDdl.Define(kind, name, creation, list, position);
  }

  private Statement externalTable(Creation creation, Position position) {
    Name name = tokens.name();
    List<String> names = TableGrammar.atNamesOnly(tokens) ? tokens.optionalColumns() : List.of();
    TableDefinition elements =
        tokens.at("(") ? grammar.elements().parenthesized() : TableDefinition.EMPTY;
    if (tokens.has(Trait.HIVE_TABLES) && !tokens.at("with", "(") && !tokens.at("partition", "by")) {
      return grammar.unsupported("CREATE EXTERNAL TABLE without WITH (DATA_SOURCE = …)", position);
    } else if (!elements.constraints().isEmpty() || !elements.indexes().isEmpty()) {
      grammar.refuse("constraints and indexes on an external table", position);
    }
    List<String> partitionBy = partitionBy(List.of());
    tokens.expect("with");
    List<Option> options = grammar.options().list();
    partitionBy = partitionBy(partitionBy);
    if (!tokens.at("as") && names.isEmpty()) {
      return new LakeDdl.CreateExternalTable(
          name, creation, elements.columns(), partitionBy, options, position);
    } else if (!elements.columns().isEmpty()) {
      throw tokens.unexpected("no query after columns with types; give only the columns' names");
    }
    tokens.expect("as");
    Query query = grammar.queries().query();
    return new LakeDdl.CreateExternalTableAs(
        name, creation, names, partitionBy, options, query, position);
  }

  private List<String> partitionBy(List<String> known) {
    if (known.isEmpty()
        && (tokens.accept("partition", "by") || tokens.accept("partitioned", "by"))) {
      return tokens.at("(")
          ? tokens.parenthesizedList(tokens::identifier)
          : tokens.list(tokens::identifier);
    }
    return known;
  }

  /** Reads from after DROP; returns null if the object is not one of the lake. */
  public @Nullable Statement drop(Position position) {
    if (tokens.accept("schedule")) {
      return new ScheduleGrammar(grammar, position).drop();
    }
    Kind kind = kind();
    if (kind == null) {
      return null;
    } else if (kind == Kind.MASTER_KEY) {
      return new LakeDdl.Drop(kind, Name.of("", position), false, false, position);
    }
    boolean ifExists = tokens.accept("if", "exists");
    Name name = tokens.name();
    return new LakeDdl.Drop(
        kind, name, ifExists, kind == Kind.EXTERNAL_TABLE && tokens.accept("purge"), position);
  }

  public Statement bulkInsert() {
    Position position = tokens.position();
    tokens.expect("bulk", "insert");
    Name table = tokens.name();
    tokens.expect("from");
    return new LakeDdl.BulkInsert(table, tokens.string(), grammar.options().with(), position);
  }

  Statement insertBulk(Position position) {
    Name table = tokens.name();
    List<Name> columns = tokens.parenthesizedList(this::bulkColumn);
    return new LakeDdl.InsertBulk(table, columns, grammar.options().with(), position);
  }

  /** The message that brings the rows says again, and more exactly, what types they have. */
  private Name bulkColumn() {
    Name name = tokens.name();
    var _ = grammar.type();
    if (tokens.accept("collate")) {
      var _ = tokens.identifier();
    }
    tokens.accept("not");
    tokens.accept("null");
    return name;
  }

  public Statement copyInto() {
    Position position = tokens.position();
    tokens.expect("copy", "into");
    Name table = tokens.name();
    List<LakeDdl.CopyInto.Target> columns =
        tokens.at("(") ? tokens.parenthesizedList(this::copyTarget) : List.of();
    tokens.expect("from");
    List<String> paths = tokens.list(tokens::string);
    return new LakeDdl.CopyInto(table, columns, paths, grammar.options().with(), position);
  }

  private LakeDdl.CopyInto.Target copyTarget() {
    return new LakeDdl.CopyInto.Target(
        tokens.identifier(),
        tokens.accept("default") ? grammar.value() : null,
        tokens.at(Token.Kind.INTEGER) ? Integer.valueOf(tokens.integer()) : null);
  }
}
