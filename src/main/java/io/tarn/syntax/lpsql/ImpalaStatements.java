package io.tarn.syntax.lpsql;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.syntax.grammar.AccessGrammar;
import io.tarn.syntax.grammar.EngineGrammar;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.GrantGrammar;
import io.tarn.syntax.grammar.OptionGrammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Inspect;
import io.tarn.syntax.tree.Inspect.ShowObjects;
import io.tarn.syntax.tree.Inspect.ShowTable;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statements that LPSQL takes from Impala's SQL. */
final class ImpalaStatements {
  private static final Map<String, Ddl.Drop.Kind> DROPPED =
      Map.of(
          "database", Ddl.Drop.Kind.SCHEMA,
          "schema", Ddl.Drop.Kind.SCHEMA,
          "table", Ddl.Drop.Kind.TABLE,
          "view", Ddl.Drop.Kind.VIEW,
          "procedure", Ddl.Drop.Kind.PROCEDURE,
          "function", Ddl.Drop.Kind.FUNCTION,
          "package", Ddl.Drop.Kind.PACKAGE);

  private final Grammar grammar;
  private final Tokens tokens;

  ImpalaStatements(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  /** Reads a statement of SQL, if one comes next. */
  @Nullable Statement statement() {
    if (AccessGrammar.atLoginOrKill(tokens) || AccessGrammar.atRole(tokens)) {
      return new AccessGrammar(grammar).statement();
    } else if (EngineGrammar.isAt(tokens)) {
      return new EngineGrammar(grammar).statement();
    } else if (GrantGrammar.isAt(tokens)) {
      return new GrantGrammar(grammar).statement();
    }
    Position position = tokens.position();
    return switch (tokens.peek().key()) {
      case "select", "with", "insert", "update", "delete", "merge" ->
          grammar.changes().queryOrChange(null);
      case "(" ->
          grammar.queries().atQueryInAnyParentheses()
              ? grammar.changes().queryOrChange(null)
              : null;
      case "values" -> values(position);
      case "truncate" -> grammar.changes().truncate();
      case "restore" -> grammar.changes().restore();
      case "create", "alter" -> define(position);
      case "drop" -> drop(position);

      case "bulk" -> grammar.lake().bulkInsert();
      case "copy" -> tokens.at("copy", "into") ? grammar.lake().copyInto() : null;
      case "lpsql" -> grammar.definitions().embedded();
      case "show", "describe", "desc" -> inspect();
      case "compute" -> computeStats(position);
      case "refresh", "invalidate" -> refresh(position);
      case "comment" ->
          tokens.at("comment", "on") ? grammar.unsupported("COMMENT ON", position) : null;
      case "use" -> {
        tokens.next();
        yield new Control.Use(nameOrString(), position);
      }
      default -> null;
    };
  }

  private String nameOrString() {
    return tokens.atString() ? tokens.string() : tokens.identifier();
  }

  /** HPL/SQL's {@code VALUES … INTO} is an assignment. */
  private Statement values(Position position) {
    if (!tokens.peek(1).is("(")) {
      tokens.next();
      List<Expression> values = tokens.list(grammar::value);
      tokens.expect("into");
      return assign(tokens.list(tokens::name), values, position);
    }
    Statement.Select select = grammar.queries().statement(List.of(), position);
    return !select.intoVariables().isEmpty()
            && select.query().body() instanceof QueryBody.Values values
            && values.rows().size() == 1
        ? assign(select.intoVariables(), values.rows().getFirst(), position)
        : select;
  }

  private Statement assign(List<Name> targets, List<Expression> values, Position position) {
    if (targets.size() != values.size()) {
      throw tokens.unexpected(targets.getLast().position(), "one variable for each value");
    }
    return LpsqlCommands.assignEach(targets, values, position);
  }

  private Statement define(Position position) {
    Creation creation = grammar.definitions().verb();
    if (tokens.accept("view")) {
      return view(grammar.definitions().ifNotExists(creation), position);
    } else if (!tokens.at("database", "scoped") && tokens.acceptAny("database", "schema")) {
      return creation == Creation.CREATE
          ? database(position)
          : grammar.unsupported("ALTER DATABASE", position);
    } else if (tokens.accept("local", "temporary") || tokens.acceptAny("temporary", "volatile")) {
      tokens.expect("table");
      return grammar.tables().create(creation, true, position);
    }
    return grammar.definitions().define(creation, position);
  }

  private Statement database(Position position) {
    Creation creation = grammar.definitions().ifNotExists(Creation.CREATE);
    String name = nameOrString();
    List<Option> options = new ArrayList<>();
    while (tokens.acceptAny("comment", "location", "managedlocation")) {
      options.add(OptionGrammar.text(tokens.previous().key(), tokens.string(), position));
    }
    return new Ddl.CreateSchema(name, creation, List.copyOf(options), position);
  }

  private Statement view(Creation creation, Position position) {
    Name name = tokens.name();
    if (tokens.at("rename") || tokens.at("set") || tokens.at("unset")) {
      return grammar.unsupported("ALTER VIEW … " + tokens.next().upperCase(), position);
    }
    List<String> columns = tokens.at("(") ? tokens.parenthesizedList(this::viewColumn) : List.of();
    skipComment();
    List<Option> options = tokens.accept("tblproperties") ? grammar.options().list() : List.of();
    tokens.expect("as");
    Query query = grammar.queries().query();
    Source text = tokens.excerpt(position, tokens.textFrom(position));
    return new Ddl.CreateView(name, creation, columns, query, false, options, text, position);
  }

  private String viewColumn() {
    String name = tokens.identifier();
    skipComment();
    return name;
  }

  private void skipComment() {
    if (tokens.accept("comment")) {
      tokens.string();
    }
  }

  private Statement drop(Position position) {
    tokens.expect("drop");
    return tokens.accept("stats") || tokens.accept("incremental", "stats")
        ? new Inspect.DropStats(wholeTable(), position)
        : grammar.definitions().drop(DROPPED, position);
  }

  /** Reads a table's name where Impala would also take some of its partitions. */
  private Name wholeTable() {
    Name table = tokens.name();
    Position position = tokens.position();
    if (tokens.accept("partition")) {
      grammar.refuse("a PARTITION clause in this statement", position);
      tokens.skipParentheses();
    }
    return table;
  }

  /**
   * The same, for a statement that brings all partitions up to date at the cost of those that
   * changed.
   */
  private Name coveringTable() {
    Name table = tokens.name();
    if (tokens.accept("partition")) {
      tokens.parenthesizedList(grammar::condition);
    }
    return table;
  }

  Statement inspect() {
    Position position = tokens.position();
    if (tokens.accept("show")) {
      return show(position);
    }
    tokens.next();
    if (tokens.acceptAny("database", "schema")) {
      return grammar.unsupported("DESCRIBE DATABASE", position);
    }
    ShowTable.Kind kind = ShowTable.Kind.DESCRIBE;
    if (tokens.isName(tokens.peek(1))
        && tokens.acceptAny("formatted", "extended", "history", "table")) {
      kind =
          switch (tokens.previous().key()) {
            case "history" -> ShowTable.Kind.HISTORY;
            case "table" -> ShowTable.Kind.DESCRIBE;
            default -> ShowTable.Kind.DESCRIBE_FORMATTED;
          };
    }
    return new ShowTable(kind, tokens.name(), position);
  }

  private Statement show(Position position) {
    if (tokens.acceptAny("databases", "schemas")) {
      return new ShowObjects(ShowObjects.Kind.DATABASES, null, pattern(), position);
    } else if (tokens.acceptAny("tables", "views", "functions")) {
      ShowObjects.Kind kind = ShowObjects.Kind.valueOf(tokens.previous().upperCase());
      return new ShowObjects(
          kind, tokens.acceptAny("in", "from") ? tokens.identifier() : null, pattern(), position);
    }
    ShowTable.Kind kind = shownDetail();
    return kind == null
        ? grammar.unsupported("SHOW " + tokens.next().upperCase(), position)
        : new ShowTable(kind, wholeTable(), position);
  }

  private ShowTable.@Nullable Kind shownDetail() {
    if (tokens.accept("column", "stats")) {
      return ShowTable.Kind.COLUMN_STATS;
    } else if (tokens.accept("table", "stats")) {
      return ShowTable.Kind.TABLE_STATS;
    } else if (tokens.accept("partitions")) {
      return ShowTable.Kind.PARTITIONS;
    } else if (tokens.accept("files", "in")) {
      return ShowTable.Kind.FILES;
    }
    return tokens.accept("create", "table") || tokens.accept("create", "view")
        ? ShowTable.Kind.CREATE
        : null;
  }

  private @Nullable String pattern() {
    return tokens.accept("like") || tokens.atString() ? tokens.string() : null;
  }

  private Statement computeStats(Position position) {
    tokens.expect("compute");
    boolean incremental = tokens.accept("incremental");
    tokens.expect("stats");
    Name table = incremental ? coveringTable() : wholeTable();
    List<String> columns = tokens.optionalColumns();
    return tokens.at("tablesample")
        ? grammar.unsupported("TABLESAMPLE", position)
        : new Inspect.ComputeStats(table, incremental, columns, position);
  }

  private Statement refresh(Position position) {
    if (tokens.peek(2).is("view") && tokens.accept("refresh", "materialized")) {
      return grammar.materialized().refresh(position);
    }
    if (tokens.next().is("invalidate")) {
      tokens.expect("metadata");
      return new Inspect.Refresh(tokens.atFreeName() ? tokens.name() : null, position);
    }
    return new Inspect.Refresh(coveringTable(), position);
  }
}
