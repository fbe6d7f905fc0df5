package io.tarn.syntax.postgres;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.RelationError;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** INSERT, UPDATE, DELETE and MERGE. */
final class ChangeStatements {
  private static final Set<String> VERBS = Set.of("insert", "update", "delete", "merge");

  private final Grammar grammar;
  private final Tokens tokens;

  ChangeStatements(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  /**
   * Reads a query or a change, either of which may open with WITH. SELECT INTO is CREATE TABLE AS.
   */
  Statement queryOrChange() {
    Position position = tokens.position();
    List<Query.CommonTable> with = grammar.queries().with();
    if (tokens.atAny(VERBS)) {
      return change(with, position);
    }
    Statement.Select select = grammar.queries().statement(with, position);
    return select.intoTable() == null
        ? select
        : new PostgresDdl.CreateTable(
            select.intoTable(),
            false,
            false,
            List.of(),
            null,
            null,
            PostgresDdl.Storage.PLAIN,
            new PostgresDdl.Filling(List.of(), select.query(), null, null, true),
            position);
  }

  /** Reads a change whose WITH clause has been read. */
  Dml change(List<Query.CommonTable> with, Position position) {
    return switch (tokens.word()) {
      case "insert" -> insert(with, position);
      case "update" -> update(with, position);
      case "delete" -> delete(with, position);
      default -> merge(with, position);
    };
  }

  private FromItem target(boolean aliasNeedsAs) {
    Position position = tokens.position();
    boolean only = tokens.accept("only");
    Name name = tokens.name();
    tokens.accept("*");
    Position at = tokens.position();
    boolean aliased =
        tokens.accept("as") || (!aliasNeedsAs && tokens.atName() && !tokens.at("set"));
    return new FromItem.Named(
        name,
        null,
        aliased ? new FromItem.Alias(tokens.identifier(), List.of(), at) : null,
        PostgresSources.hints(only, position),
        position);
  }

  private Dml.Change returning(List<Query.CommonTable> with, FromItem target) {
    Position position = tokens.position();
    boolean returns = tokens.accept("returning");
    if (returns && tokens.accept("with")) {
      grammar.refuse("OLD and NEW in RETURNING", position);
      tokens.skipParentheses();
    }
    List<Dml.Output> outputs =
        returns
            ? List.of(new Dml.Output(grammar.selects().items(false), null, List.of(), position))
            : List.of();
    return new Dml.Change(with, null, target, outputs, List.of());
  }

  private Dml insert(List<Query.CommonTable> with, Position position) {
    tokens.expect("into");
    FromItem target = target(true);
    List<Name> columns = columns();
    Dml.Overriding overriding = overriding();
    Dml.Rows rows =
        tokens.accept("default", "values")
            ? new Dml.Rows.Defaults()
            : new Dml.Rows.Of(grammar.queries().query());
    Dml.OnConflict conflict = tokens.at("on", "conflict") ? onConflict(target) : null;
    return new Dml.Insert(
        returning(with, target), columns, rows, false, List.of(), overriding, conflict, position);
  }

  private List<Name> columns() {
    boolean isQuery = grammar.queries().atQueryInAnyParentheses() || tokens.at("(", "values", "(");
    return tokens.at("(") && !isQuery ? tokens.parenthesizedList(this::column) : List.of();
  }

  private Name column() {
    Position position = tokens.position();
    Name name = Name.of(tokens.identifier(), position);
    if (tokens.at("[") || tokens.at(".")) {
      throw GeneralError.UNSUPPORTED
          .error("inserting into a part of a column")
          .withHint("Give the whole value.")
          .at(position);
    }
    return name;
  }

  private Dml.Overriding overriding() {
    if (!tokens.accept("overriding")) {
      return Dml.Overriding.NOTHING;
    }
    String whose = tokens.expectAny("system", "user");
    tokens.expect("value");
    return whose.equals("system") ? Dml.Overriding.SYSTEM_VALUE : Dml.Overriding.USER_VALUE;
  }

  private Dml.OnConflict onConflict(FromItem target) {
    Position position = tokens.position();
    tokens.expect("on", "conflict");
    String constraint = tokens.accept("on", "constraint") ? tokens.identifier() : null;
    List<Expression> keys =
        constraint == null && tokens.at("(")
            ? tokens.parenthesizedList(() -> new TableElements(grammar).key().expression())
            : List.of();
    Expression filter = keys.isEmpty() ? null : where();
    tokens.expect("do");
    List<Dml.Assignment> assignments =
        tokens.expectAny("nothing", "update").equals("update") ? assignments(target) : List.of();
    return new Dml.OnConflict(
        constraint, keys, filter, assignments, assignments.isEmpty() ? null : where(), position);
  }

  private @Nullable Expression where() {
    return tokens.accept("where") ? grammar.condition() : null;
  }

  private @Nullable Expression whereOrCursor() {
    Position position = tokens.position();
    return tokens.accept("where", "current", "of")
        ? new Expression.CurrentOf(new Control.CursorName(tokens.identifier(), false), position)
        : where();
  }

  private Dml update(List<Query.CommonTable> with, Position position) {
    FromItem target = target(false);
    List<Dml.Assignment> assignments = assignments(target);
    List<FromItem> from = grammar.from().clause();
    Expression where = whereOrCursor();
    return new Dml.Update(returning(with, target), assignments, from, where, position);
  }

  /** Assignments to the parts of one column become one, in which each builds on those before it. */
  private List<Dml.Assignment> assignments(FromItem target) {
    tokens.expect("set");
    List<Dml.Assignment> all = new ArrayList<>();
    Map<String, Integer> amended = new HashMap<>();
    for (Dml.Assignment each :
        tokens.list(() -> assignment(target)).stream().flatMap(List::stream).toList()) {
      if (each.value() instanceof Expression.Amended(_, var part, var value, var at)
          && amended.putIfAbsent(String.valueOf(each.column()), all.size())
              instanceof Integer place) {
        Expression both = new Expression.Amended(all.get(place).value(), part, value, at);
        all.set(place, new Dml.Assignment(null, each.column(), null, both, at));
      } else {
        all.add(each);
      }
    }
    return all;
  }

  /** A column, or some part of one. */
  private Expression place() {
    Position position = tokens.position();
    return PostgresOperands.selections(
        grammar, new Expression.Reference(Name.of(tokens.identifier(), position), position));
  }

  private static Dml.Assignment assignment(
      FromItem target, Expression place, Expression value, Position position) {
    Expression root = place;
    while (!(root instanceof Expression.Reference)) {
      root =
          switch (root) {
            case Expression.Subscript subscript -> subscript.container();
            case Expression.FieldOf field -> field.row();
            default ->
                throw GeneralError.UNSUPPORTED
                    .error("* in the target of an assignment")
                    .at(position);
          };
    }
    Name column = ((Expression.Reference) root).name();
    FromItem.Named table = (FromItem.Named) target;
    Name qualified =
        new Name(
            List.of(
                table.alias() == null ? table.name().last() : table.alias().name(), column.last()),
            position);
    Expression whole =
        place.equals(root)
            ? value
            : new Expression.Amended(
                new Expression.Reference(qualified, position), place, value, position);
    return new Dml.Assignment(null, column, null, whole, position);
  }

  private List<Dml.Assignment> assignment(FromItem target) {
    Position position = tokens.position();
    boolean isRow = tokens.at("(");
    List<Expression> columns = isRow ? tokens.parenthesizedList(this::place) : List.of(place());
    tokens.expect("=");
    if (isRow && (tokens.at("(", "select") || tokens.at("(", "with"))) {
      return fromQuery(columns, position);
    }
    List<Expression> values =
        isRow ? row(columns.size()) : List.of(grammar.expressions().valueOrDefault());
    if (values.size() != columns.size()) {
      throw RelationError.MALFORMED_STATEMENT
          .error("number of columns does not match number of values")
          .at(position);
    }
    return IntStream.range(0, columns.size())
        .mapToObj(i -> assignment(target, columns.get(i), values.get(i), position))
        .toList();
  }

  private List<Expression> row(int width) {
    Position at = tokens.position();
    tokens.accept("row");
    List<Expression> values = tokens.parenthesizedList(grammar.expressions()::valueOrDefault);
    if (values.stream().anyMatch(Expression.AllFields.class::isInstance) && values.size() < width) {
      throw GeneralError.UNSUPPORTED.error("* in a row that is assigned to several columns").at(at);
    }
    return values;
  }

  private List<Dml.Assignment> fromQuery(List<Expression> columns, Position position) {
    Expression query =
        new Expression.Subquery(tokens.parenthesized(grammar.queries()::query), position);
    List<Dml.Assignment> assignments = new ArrayList<>();
    for (Expression column : columns) {
      if (!(column instanceof Expression.Reference(Name name, _))) {
        throw GeneralError.UNSUPPORTED
            .error("assigning a query's row to parts of columns")
            .at(column.position());
      }
      assignments.add(
          new Dml.Assignment(
              null,
              name,
              null,
              query,
              new Dml.Assignment.Part(assignments.size(), columns.size()),
              position));
    }
    return assignments;
  }

  private Dml delete(List<Query.CommonTable> with, Position position) {
    tokens.expect("from");
    FromItem target = target(false);
    List<FromItem> from = tokens.accept("using") ? tokens.list(grammar.from()::joined) : List.of();
    Expression where = whereOrCursor();
    return new Dml.Delete(returning(with, target), from, where, position);
  }

  private Dml merge(List<Query.CommonTable> with, Position position) {
    tokens.expect("into");
    FromItem target = target(false);
    tokens.expect("using");
    FromItem source = grammar.from().joined();
    tokens.expect("on");
    Expression on = grammar.condition();
    List<Dml.Merge.When> clauses = new ArrayList<>();
    Set<Dml.Merge.Match> closed = EnumSet.noneOf(Dml.Merge.Match.class);
    do {
      Dml.Merge.When clause = grammar.changes().when(match -> action(target, match));
      if (closed.contains(clause.match())) {
        throw RelationError.MALFORMED_STATEMENT
            .error("unreachable WHEN clause specified after unconditional WHEN clause")
            .at(clause.position());
      } else if (clause.test() == null) {
        closed.add(clause.match());
      }
      clauses.add(clause);
    } while (tokens.at("when"));
    if (tokens.at("returning")) {
      grammar.refuse("MERGE … RETURNING", tokens.position());
    }
    return new Dml.Merge(returning(with, target), source, on, List.copyOf(clauses), position);
  }

  private Dml.Merge.Action action(FromItem target, Dml.Merge.Match match) {
    if (tokens.accept("do", "nothing")) {
      return new Dml.Merge.SkipRow();
    } else if (match != Dml.Merge.Match.NOT_MATCHED_BY_TARGET) {
      return tokens.expectAny("update", "delete").equals("update")
          ? new Dml.Merge.UpdateRow(assignments(target))
          : new Dml.Merge.DeleteRow();
    }
    tokens.expect("insert");
    if (tokens.accept("default", "values")) {
      return new Dml.Merge.InsertRow(List.of(), List.of());
    }
    List<Name> columns = columns();
    Dml.Overriding overriding = overriding();
    tokens.expect("values");
    return new Dml.Merge.InsertRow(
        columns, tokens.parenthesizedList(grammar.expressions()::valueOrDefault), overriding);
  }
}
