package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.SyntaxError;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.ColumnDefinition;
import io.tarn.syntax.tree.ConstraintDefinition;
import io.tarn.syntax.tree.ConstraintDefinition.ForeignKey;
import io.tarn.syntax.tree.IndexDefinition;
import io.tarn.syntax.tree.IndexDefinition.KeyColumn;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.StoredExpression;
import io.tarn.syntax.tree.TableDefinition;
import io.tarn.syntax.tree.TypeName;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns, constraints and indexes of one table, which it collects as it reads them. */
public final class TableElementGrammar {
  private static final Set<String> CONSTRAINTS =
      Vocabulary.words("constraint primary unique foreign check");

  private final Grammar grammar;
  private final Tokens tokens;
  private final List<ColumnDefinition> columns = new ArrayList<>();
  private final List<ConstraintDefinition> constraints = new ArrayList<>();
  private final List<IndexDefinition> indexes = new ArrayList<>();

  /** What has been read of one column, whose clauses come in any order. */
  private static final class Clauses {
    @Nullable String collation;
    @Nullable Boolean nullable;
    ConstraintDefinition.@Nullable Default defaultValue;
    ColumnDefinition.@Nullable Identity identity;
    @Nullable String comment;
  }

  TableElementGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
  }

  /** Reads elements in parentheses. SQL Server allows a comma after the last. */
  public TableDefinition parenthesized() {
    return tokens.parenthesized(this::elements);
  }

  TableDefinition elements() {
    do {
      element();
      // SQL Server needs no comma before a constraint.
    } while ((tokens.accept(",") && !tokens.at(")")) || atConstraint());
    return new TableDefinition(
        List.copyOf(columns), List.copyOf(constraints), List.copyOf(indexes));
  }

  /** These words are not reserved in every dialect, so the next one decides. */
  private boolean atConstraint() {
    Token second = tokens.peek(1);
    return tokens.atAny(CONSTRAINTS)
        && (!tokens.atName() || tokens.at("constraint") || second.is("key") || second.is("("));
  }

  private void element() {
    Position position = tokens.position();
    if (atConstraint() || (tokens.at("default") && !tokens.atName())) {
      String name = tokens.accept("constraint") ? tokens.identifier() : null;
      constraints.add(
          tokens.at("default")
              ? defaultValue(name, null, position)
              : constraint(name, null, position));
    } else if (tokens.at("index") && !tokens.atName()) {
      indexes.add(grammar.indexes().inline(List.of()));
    } else if (tokens.accept("period", "for", "system_time")) {
      grammar.refuse("system-versioned tables", position);
      tokens.skipParentheses();
    } else {
      columns.add(column());
    }
  }

  ColumnDefinition column() {
    Position position = tokens.position();
    String name = tokens.identifier();
    ColumnDefinition.Computed computed =
        tokens.accept("as")
            ? new ColumnDefinition.Computed(
                grammar.stored(grammar::value), tokens.accept("persisted"))
            : null;
    TypeName type = computed == null ? columnType(name, position) : null;
    Clauses clauses = new Clauses();
    boolean more = true;
    while (more) {
      more = property(name, clauses) || columnConstraint(name, clauses) || storageProperty();
    }
    return new ColumnDefinition(
        name,
        type,
        clauses.collation,
        clauses.nullable,
        clauses.defaultValue,
        clauses.identity,
        computed,
        clauses.comment,
        position);
  }

  /** In T-SQL, the word timestamp alone is both a column's name and its type. */
  private TypeName columnType(String name, Position position) {
    return name.equalsIgnoreCase("timestamp")
            && tokens.has(Trait.TRANSACT_CLAUSES)
            && !tokens.atName()
        ? TypeName.of("timestamp", position)
        : grammar.type();
  }

  private boolean property(String column, Clauses clauses) {
    if (tokens.accept("collate")) {
      clauses.collation = tokens.identifier();
    } else if (tokens.at("identity")) {
      checkFirst(clauses.identity, "IDENTITY", column);
      tokens.next();
      clauses.identity =
          tokens.at("(") ? tokens.parenthesized(() -> numbering(true)) : numbering(false);
    } else if (tokens.has(Trait.HIVE_TABLES) && tokens.accept("comment")) {
      clauses.comment = tokens.string();
    } else if (tokens.at("index")) {
      indexes.add(grammar.indexes().inline(List.of(new KeyColumn(column, false))));
    } else {
      return false;
    }
    return true;
  }

  /** Reads an identity's seed and increment, if they are {@code stated}. */
  ColumnDefinition.Identity numbering(boolean stated) {
    BigInteger seed = stated ? wholeNumber() : BigInteger.ONE;
    return new ColumnDefinition.Identity(
        seed, stated && tokens.accept(",") ? wholeNumber() : BigInteger.ONE);
  }

  private BigInteger wholeNumber() {
    return new BigInteger(grammar.operands().wholeNumber().text());
  }

  private void checkFirst(@Nullable Object earlier, String clause, String column) {
    if (earlier != null) {
      throw SyntaxError.COLUMN_CLAUSE_REPEATED.error(clause, column).at(tokens.position());
    }
  }

  private boolean columnConstraint(String column, Clauses clauses) {
    Position position = tokens.position();
    String name = tokens.accept("constraint") ? tokens.identifier() : null;
    if (tokens.at("null") || tokens.at("not", "null")) {
      checkFirst(clauses.nullable, "NULL", column);
      clauses.nullable = !tokens.accept("not");
      tokens.next();
    } else if (tokens.at("default")) {
      checkFirst(clauses.defaultValue, "DEFAULT", column);
      clauses.defaultValue = defaultValue(name, column, position);
    } else if (clauses.defaultValue != null && tokens.accept("with", "values")) {
      ConstraintDefinition.Default known = clauses.defaultValue;
      clauses.defaultValue =
          new ConstraintDefinition.Default(
              known.name(), column, known.value(), true, known.position());
    } else if (name != null || tokens.atAny(CONSTRAINTS) || tokens.at("references")) {
      constraints.add(constraint(name, column, position));
    } else {
      return false;
    }
    return true;
  }

  private boolean storageProperty() {
    Position position = tokens.position();
    if (tokens.accept("generated", "always", "as")) {
      grammar.refuse("system-versioned tables", position);
      tokens.word();
      tokens.word();
      tokens.accept("hidden");
    } else if (tokens.acceptAny("masked", "encrypted", "filestream", "column_set")) {
      grammar.refuse(tokens.previous().upperCase() + " columns", position);
      grammar.options().with();
      tokens.accept("for", "all_sparse_columns");
    } else {
      return tokens.acceptAny("sparse", "rowguidcol") || notForReplication();
    }
    return true;
  }

  private boolean notForReplication() {
    return tokens.accept("not", "for", "replication");
  }

  private ConstraintDefinition.Default defaultValue(
      @Nullable String name, @Nullable String column, Position position) {
    tokens.expect("default");
    StoredExpression value = grammar.stored(grammar.expressions()::operand);
    if (column == null) {
      tokens.expect("for");
    }
    String owner = column == null ? tokens.identifier() : column;
    return new ConstraintDefinition.Default(
        name, owner, value, tokens.accept("with", "values"), position);
  }

  private ConstraintDefinition constraint(
      @Nullable String name, @Nullable String column, Position position) {
    if (tokens.accept("check")) {
      notForReplication();
      StoredExpression test = grammar.stored(() -> tokens.parenthesized(grammar::condition));
      return new ConstraintDefinition.Check(name, column, test, position);
    } else if (tokens.at("foreign") || (column != null && tokens.at("references"))) {
      return foreignKey(name, column, position);
    }
    boolean primary = tokens.expectAny("primary", "unique", "foreign", "check").equals("primary");
    if (primary) {
      tokens.expect("key");
    }
    IndexGrammar index = grammar.indexes();
    Boolean clustered = index.clustering();
    tokens.accept("hash");
    boolean descending = column != null && !tokens.accept("asc") && tokens.accept("desc");
    List<KeyColumn> key =
        index.keyColumns(column == null ? List.of() : List.of(new KeyColumn(column, descending)));
    return new ConstraintDefinition.Key(
        name, primary, key, clustered, enforced(), index.storage(), position);
  }

  private boolean enforced() {
    boolean hive = tokens.has(Trait.HIVE_TABLES);
    boolean enforced = !tokens.accept("not", "enforced") && !(hive && tokens.accept("disable"));
    if (hive) {
      tokens.accept("enable");
      tokens.accept("novalidate");
      tokens.acceptAny("rely", "norely");
    }
    return enforced;
  }

  private ForeignKey foreignKey(@Nullable String name, @Nullable String column, Position position) {
    if (tokens.accept("foreign")) {
      tokens.expect("key");
    }
    List<String> own =
        column == null || tokens.at("(")
            ? tokens.parenthesizedList(tokens::identifier)
            : List.of(column);
    tokens.expect("references");
    Name table = tokens.name();
    List<String> referenced = tokens.optionalColumns();
    ForeignKey.Action onDelete = ForeignKey.Action.NO_ACTION;
    ForeignKey.Action onUpdate = ForeignKey.Action.NO_ACTION;
    while (tokens.accept("on")) {
      if (tokens.expectAny("delete", "update").equals("delete")) {
        onDelete = action();
      } else {
        onUpdate = action();
      }
    }
    notForReplication();
    return new ForeignKey(name, own, table, referenced, onDelete, onUpdate, enforced(), position);
  }

  public ForeignKey.Action action() {
    if (tokens.accept("no", "action") || tokens.accept("restrict")) {
      return ForeignKey.Action.NO_ACTION;
    } else if (tokens.expectAny("cascade", "set").equals("cascade")) {
      return ForeignKey.Action.CASCADE;
    }
    return tokens.expectAny("null", "default").equals("null")
        ? ForeignKey.Action.SET_NULL
        : ForeignKey.Action.SET_DEFAULT;
  }
}
