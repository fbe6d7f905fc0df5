package io.tarn.syntax.postgres;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.RelationError;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.ConstraintDefinition;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.StoredExpression;
import io.tarn.syntax.tree.TableElement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The columns and constraints of a table, and the parts of an index. */
final class TableElements {
  private static final Set<String> CONSTRAINTS =
      Vocabulary.words("constraint primary unique foreign check");
  private static final Set<String> LIKE_PARTS =
      Vocabulary.words(
          "comments compression constraints defaults generated identity indexes statistics storage");

  private final Grammar grammar;
  private final Tokens tokens;
  private final StorageClauses storage;
  private boolean ofDomain;

  TableElements(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.storage = new StorageClauses(grammar);
  }

  /** Reads elements in parentheses. The columns of a partition are not {@code typed}. */
  List<TableElement> parenthesized(boolean typed) {
    return tokens.arguments(() -> element(typed)).stream().flatMap(List::stream).toList();
  }

  boolean atConstraint() {
    return tokens.atAny(CONSTRAINTS)
        || tokens.at("not", "null")
        || tokens.at("exclude", "using")
        || tokens.at("exclude", "(");
  }

  private List<TableElement> element(boolean typed) {
    if (tokens.at("like")) {
      return List.of(like());
    } else if (storage.columnEncoding()) {
      return List.of();
    } else if (atConstraint()) {
      return List.of(constraint());
    } else if (typed) {
      return column();
    }
    String name = tokens.identifier();
    tokens.accept("with", "options");
    return columnClauses(name, null);
  }

  private TableElement like() {
    Position position = tokens.position();
    tokens.expect("like");
    Name model = tokens.name();
    Set<String> including = new HashSet<>();
    while (tokens.acceptAny("including", "excluding")) {
      boolean includes = tokens.previous().is("including");
      if (!tokens.at("all") && !tokens.atAny(LIKE_PARTS)) {
        throw tokens.unexpected("ALL, DEFAULTS, CONSTRAINTS, INDEXES or another part of a table");
      }
      Set<String> parts = tokens.accept("all") ? LIKE_PARTS : Set.of(tokens.word());
      if (includes) {
        including.addAll(parts);
      } else {
        including.removeAll(parts);
      }
    }
    return new TableElement.Like(model, Set.copyOf(including), position);
  }

  /** Reads a column, which comes first among the elements, and all that is written on it. */
  List<TableElement> column() {
    Position position = tokens.position();
    return column(tokens.identifier(), position);
  }

  /** Reads a domain's base type and constraints, as those of a column named VALUE. */
  List<TableElement> domain(Position position) {
    ofDomain = true;
    return column("value", position);
  }

  /** Reads what follows a column's name. */
  private List<TableElement> column(String name, Position position) {
    return columnClauses(name, new TableElement.Column(name, grammar.type(), null, position));
  }

  private List<TableElement> columnClauses(String name, TableElement.@Nullable Column column) {
    List<TableElement> elements = new ArrayList<>();
    String collation = null;
    while (true) {
      if (tokens.accept("collate")) {
        collation = tokens.name().last();
      } else if (tokens.accept("compression")) {
        tokens.next();
      } else if (tokens.accept("encoding")) {
        storage.parameters();
      } else if (columnConstraint(name) instanceof TableElement element) {
        elements.add(element);
      } else {
        break;
      }
    }
    if (column != null) {
      elements.addFirst(new TableElement.Column(name, column.type(), collation, column.position()));
    }
    return elements;
  }

  private @Nullable TableElement columnConstraint(String column) {
    Position position = tokens.position();
    String name = tokens.accept("constraint") ? tokens.identifier() : null;
    if (tokens.accept("not", "null")) {
      if (tokens.accept("no", "inherit")) {
        grammar.refuse("NOT NULL … NO INHERIT", position);
      }
      return new TableElement.Nullability(column, false, position);
    } else if (tokens.accept("null")) {
      return new TableElement.Nullability(column, true, position);
    } else if (tokens.accept("default")) {
      return new TableElement.Default(column, grammar.stored(grammar.phrases()::operand), position);
    } else if (tokens.at("generated")) {
      return generated(column);
    } else if (tokens.accept("references")) {
      return foreignKey(name, List.of(column), position);
    }
    return name != null || tokens.atAny(CONSTRAINTS) ? checkOrKey(name, column, position) : null;
  }

  /** Reads GENERATED, of an identity or of an expression. */
  TableElement generated(String column) {
    Position position = tokens.position();
    tokens.expect("generated");
    boolean always = tokens.accept("always");
    if (!always) {
      tokens.expect("by", "default");
    }
    tokens.expect("as");
    if (always && tokens.at("(")) {
      StoredExpression value = tokens.parenthesized(() -> grammar.stored(grammar::value));
      if (!tokens.accept("stored")) {
        tokens.accept("virtual");
        grammar.refuse("virtual generated columns (those without STORED)", position);
      }
      return new TableElement.Generated(column, value, position);
    }
    tokens.expect("identity");
    List<Option> options =
        tokens.at("(") ? tokens.parenthesized(new SequenceOptions(grammar)::all) : List.of();
    return new TableElement.Identity(column, always, options, position);
  }

  TableElement constraint() {
    Position position = tokens.position();
    String name = tokens.accept("constraint") ? tokens.identifier() : null;
    if (tokens.at("exclude")) {
      throw GeneralError.UNSUPPORTED.error("exclusion constraints").at(position);
    } else if (tokens.accept("not", "null")) {
      return notNull(name, position);
    } else if (!tokens.accept("foreign", "key")) {
      return checkOrKey(name, null, position);
    }
    List<String> columns = tokens.parenthesizedList(this::keyColumn);
    tokens.expect("references");
    return foreignKey(name, columns, position);
  }

  /** NOT NULL is a property of its column here, so it can have no name or state of its own. */
  private TableElement notNull(@Nullable String name, Position position) {
    String column = tokens.identifier();
    if (tokens.at("not", "valid") || tokens.at("no", "inherit")) {
      grammar.refuse("NOT NULL … " + (tokens.at("no") ? "NO INHERIT" : "NOT VALID"), position);
      timing(false);
    } else if (name != null) {
      grammar.refuse("a named NOT NULL constraint of a table", position);
    }
    return new TableElement.Nullability(column, false, position);
  }

  private String keyColumn() {
    Position position = tokens.position();
    if (!tokens.peek(1).is(",")
        && !tokens.peek(1).is(")")
        && !tokens.peek(1).is("without")
        && tokens.accept("period")) {
      grammar.refuse("PERIOD in a foreign key", position);
    }
    String column = tokens.identifier();
    if (tokens.accept("without", "overlaps")) {
      grammar.refuse("WITHOUT OVERLAPS in a key", position);
    }
    return column;
  }

  private TableElement checkOrKey(
      @Nullable String name, @Nullable String column, Position position) {
    String word = tokens.expectAny("check", "primary", "unique");
    if (word.equals("check")) {
      StoredExpression test = tokens.parenthesized(() -> grammar.stored(grammar::condition));
      return new TableElement.Check(name, test, timing(!ofDomain), position);
    }
    boolean primary = word.equals("primary");
    if (primary) {
      tokens.expect("key");
    }
    boolean nullsClash = !primary && nullsClash();
    String adopted = column == null && tokens.accept("using", "index") ? tokens.identifier() : null;
    List<String> columns =
        column != null
            ? List.of(column)
            : adopted != null ? List.of() : tokens.parenthesizedList(this::keyColumn);
    List<String> included = included();
    storage.with();
    if (tokens.accept("using", "index", "tablespace")) {
      tokens.identifier();
    }
    return new TableElement.Index(
        name,
        primary ? TableElement.Index.Role.PRIMARY_KEY : TableElement.Index.Role.UNIQUE_CONSTRAINT,
        "btree",
        columns.stream()
            .map(each ->
                new TableElement.Index.Part(
                    new StoredExpression(
                        new Expression.Reference(Name.of(each, position), position), each),
                    false))
            .toList(),
        included,
        nullsClash,
        null,
        adopted,
        timing(false),
        position);
  }

  /** Reads an index from after its table's name. */
  TableElement.Index index(@Nullable String name, boolean unique, Position position) {
    String method = tokens.accept("using") ? tokens.identifier() : "btree";
    List<TableElement.Index.Part> parts = tokens.parenthesizedList(this::indexPart);
    List<String> included = included();
    boolean nullsClash = nullsClash();
    storage.with();
    storage.tablespace();
    return new TableElement.Index(
        name,
        unique ? TableElement.Index.Role.UNIQUE_INDEX : TableElement.Index.Role.PLAIN,
        method,
        parts,
        included,
        nullsClash,
        tokens.accept("where") ? grammar.stored(grammar::condition) : null,
        null,
        TableElement.Timing.IMMEDIATE,
        position);
  }

  TableElement.Index.Part indexPart() {
    StoredExpression value = key();
    boolean descending = !tokens.accept("asc") && tokens.accept("desc");
    if (tokens.accept("nulls")) {
      tokens.expectAny("first", "last");
    }
    return new TableElement.Index.Part(value, descending);
  }

  /** Reads a key of an index. An operator class only tunes it. */
  StoredExpression key() {
    StoredExpression value = grammar.stored(grammar::value);
    if (tokens.atName() && !tokens.at("nulls")) {
      tokens.name();
      tokens.skipParentheses();
    }
    return value;
  }

  private List<String> included() {
    return tokens.accept("include") ? tokens.parenthesizedList(tokens::identifier) : List.of();
  }

  private boolean nullsClash() {
    return !tokens.accept("nulls", "distinct") && tokens.accept("nulls", "not", "distinct");
  }

  private TableElement foreignKey(@Nullable String name, List<String> columns, Position position) {
    Name table = tokens.name();
    List<String> referenced =
        tokens.at("(") ? tokens.parenthesizedList(this::keyColumn) : List.of();
    boolean full = tokens.accept("match") && tokens.expectAny("simple", "full").equals("full");
    ConstraintDefinition.ForeignKey.Action onDelete =
        ConstraintDefinition.ForeignKey.Action.NO_ACTION;
    ConstraintDefinition.ForeignKey.Action onUpdate = onDelete;
    while (tokens.accept("on")) {
      if (tokens.expectAny("delete", "update").equals("delete")) {
        onDelete = action();
      } else {
        onUpdate = action();
      }
    }
    return new TableElement.ForeignKey(
        new ConstraintDefinition.ForeignKey(
            name, columns, table, referenced, onDelete, onUpdate, true, position),
        full,
        timing(true),
        position);
  }

  private ConstraintDefinition.ForeignKey.Action action() {
    if (tokens.accept("restrict")) {
      return ConstraintDefinition.ForeignKey.Action.RESTRICT;
    }
    ConstraintDefinition.ForeignKey.Action action = grammar.elements().action();
    if (tokens.at("(")) {
      grammar.refuse("a list of columns in a foreign key's action", tokens.position());
      tokens.skipParentheses();
    }
    return action;
  }

  /** Reads what follows the name in ALTER CONSTRAINT. */
  TableElement.Timing newTiming() {
    Position position = tokens.position();
    boolean inherits = tokens.accept("inherit");
    TableElement.Timing timing =
        timing((_, at) -> grammar.refuse("ALTER CONSTRAINT … [NOT] ENFORCED", at));
    if (inherits || !timing.inherited()) {
      grammar.refuse("ALTER CONSTRAINT … [NO] INHERIT", position);
    }
    return timing;
  }

  /** Only a table's checks and foreign keys are {@code enforceable}, which is their default. */
  private TableElement.Timing timing(boolean enforceable) {
    return timing((enforced, at) -> {
      if (!enforceable) {
        throw RelationError.MALFORMED_STATEMENT
            .error("misplaced " + (enforced ? "" : "NOT ") + "ENFORCED clause")
            .withHint("Only a table's CHECK and FOREIGN KEY constraints take it.")
            .at(at);
      } else if (!enforced) {
        grammar.refuse("NOT ENFORCED constraints", at);
      }
    });
  }

  private TableElement.Timing timing(BiConsumer<Boolean, Position> enforcement) {
    boolean deferrable = false;
    boolean deferred = false;
    boolean valid = true;
    boolean inherited = true;
    while (true) {
      Position at = tokens.position();
      if (tokens.accept("deferrable")) {
        deferrable = true;
      } else if (tokens.accept("enforced")) {
        enforcement.accept(true, at);
      } else if (tokens.accept("not", "enforced")) {
        enforcement.accept(false, at);
      } else if (tokens.accept("initially")) {
        deferred = tokens.expectAny("deferred", "immediate").equals("deferred");
      } else if (tokens.accept("not", "valid")) {
        valid = false;
      } else if (tokens.accept("no", "inherit")) {
        inherited = false;
      } else if (!tokens.accept("not", "deferrable")) {
        return new TableElement.Timing(deferrable || deferred, deferred, valid, inherited, true);
      }
    }
  }
}
