package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.ErrorLogging;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * INSERT, UPDATE, DELETE and MERGE. A record that PL/SQL gives for a whole row is an {@link
 * Expression.AllFields}; in {@code SET ROW} its assignment has no column.
 */
final class OracleChanges {
  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;

  OracleChanges(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = tokens.position();
  }

  /** Reads one of these statements, or else nothing. */
  @Nullable Statement statement() {
    if (!tokens.acceptAny("insert", "update", "delete", "merge")) {
      return null;
    }
    return switch (tokens.previous().key()) {
      case "insert" -> tokens.at("into") ? insert() : distribution();
      case "update" -> update();
      case "delete" -> delete();
      default -> merge();
    };
  }

  private FromItem target() {
    FromItem target = new OracleSources(grammar).target();
    return target instanceof FromItem.Derived(Query query, FromItem.Alias alias, Position at)
            && alias == null
        ? new FromItem.Derived(query, new FromItem.Alias("%target", List.of(), at), at)
        : target;
  }

  private Dml.Change returning(FromItem target) {
    Position at = tokens.position();
    List<Dml.Output> outputs =
        tokens.acceptAny("returning", "return")
            ? List.of(new Dml.Output(grammar.selects().items(false), null, List.of(), at))
            : List.of();
    return new Dml.Change(List.of(), null, target, outputs, List.of(), errorLog());
  }

  private @Nullable ErrorLogging errorLog() {
    Position at = tokens.position();
    if (!tokens.accept("log", "errors")) {
      return null;
    }
    Name table = tokens.accept("into") ? tokens.name() : null;
    Expression tag = tokens.at("(") ? tokens.parenthesized(grammar::value) : null;
    long limit =
        !tokens.accept("reject", "limit")
            ? 0
            : tokens.accept("unlimited") ? Long.MAX_VALUE : tokens.integer();
    return new ErrorLogging(table, tag, limit, at);
  }

  private Dml insert() {
    tokens.expect("into");
    FromItem target = target();
    List<Name> columns = columns();
    Query rows = tokens.at("values") ? values() : grammar.queries().query();
    return new Dml.Insert(
        returning(target), columns, new Dml.Rows.Of(rows), false, List.of(), position);
  }

  private List<Name> columns() {
    return tokens.at("(") && !grammar.queries().atQueryInAnyParentheses()
        ? tokens.parenthesizedList(this::column)
        : List.of();
  }

  /** A column that is written to may stand after its table's name. */
  private Name column() {
    Name written = tokens.name();
    return Name.of(written.last(), written.position());
  }

  private Query values() {
    Position at = tokens.position();
    tokens.expect("values");
    return Query.of(new QueryBody.Values(tokens.list(this::row), List.of(), at));
  }

  private List<Expression> row() {
    return tokens.at("(")
        ? tokens.parenthesizedList(grammar.expressions()::valueOrDefault)
        : List.of(record());
  }

  private Expression record() {
    Expression record = grammar.value();
    return new Expression.AllFields(record, record.position());
  }

  private Dml distribution() {
    boolean first = !tokens.at("when") && tokens.expectAny("all", "first").equals("first");
    List<Dml.InsertAll.Branch> branches = new ArrayList<>();
    if (!first && tokens.at("into")) {
      branches.add(new Dml.InsertAll.Branch(null, targets()));
    } else {
      do {
        tokens.expect("when");
        Expression test = grammar.condition();
        tokens.expect("then");
        branches.add(new Dml.InsertAll.Branch(test, targets()));
      } while (tokens.at("when"));
      if (tokens.accept("else")) {
        branches.add(new Dml.InsertAll.Branch(null, targets()));
      }
    }
    return new Dml.InsertAll(first, List.copyOf(branches), grammar.queries().query(), position);
  }

  private List<Dml.InsertAll.Into> targets() {
    List<Dml.InsertAll.Into> targets = new ArrayList<>();
    do {
      tokens.expect("into");
      FromItem target = target();
      List<Name> columns = columns();
      targets.add(
          new Dml.InsertAll.Into(target, columns, tokens.accept("values") ? row() : List.of()));
      if (errorLog() instanceof ErrorLogging logging) {
        grammar.refuse("LOG ERRORS in INSERT ALL", logging.position());
      }
    } while (tokens.at("into"));
    return List.copyOf(targets);
  }

  private @Nullable Expression where() {
    Position at = tokens.position();
    return tokens.accept("where", "current", "of")
        ? new Expression.CurrentOf(new Control.CursorName(tokens.name().toString(), false), at)
        : grammar.expressions().conditionAfter("where");
  }

  private Dml update() {
    FromItem target = target();
    List<Dml.Assignment> assignments = assignments();
    List<FromItem> from = grammar.from().clause();
    Expression where = where();
    return new Dml.Update(returning(target), assignments, from, where, position);
  }

  private List<Dml.Assignment> assignments() {
    tokens.expect("set");
    Position at = tokens.position();
    return tokens.accept("row", "=")
        ? List.of(new Dml.Assignment(null, null, null, record(), at))
        : tokens.list(this::assignment).stream().flatMap(List::stream).toList();
  }

  private List<Dml.Assignment> assignment() {
    Position at = tokens.position();
    List<Name> columns =
        tokens.at("(") ? tokens.parenthesizedList(this::column) : List.of(column());
    tokens.expect("=");
    if (columns.size() == 1) {
      Expression value = grammar.expressions().valueOrDefault();
      return List.of(new Dml.Assignment(null, columns.getFirst(), null, value, at));
    }
    Expression query = new Expression.Subquery(grammar.queries().subquery(), at);
    return IntStream.range(0, columns.size())
        .mapToObj(i ->
            new Dml.Assignment(
                null, columns.get(i), null, query, new Dml.Assignment.Part(i, columns.size()), at))
        .toList();
  }

  private Dml delete() {
    tokens.accept("from");
    FromItem target = target();
    List<FromItem> from = grammar.from().clause();
    Expression where = where();
    return new Dml.Delete(returning(target), from, where, position);
  }

  private Dml merge() {
    tokens.expect("into");
    FromItem target = target();
    tokens.expect("using");
    FromItem source = grammar.phrases().table();
    tokens.expect("on");
    Expression on = grammar.condition();
    List<Dml.Merge.When> clauses = new ArrayList<>();
    boolean matchedFirst = tokens.at("when", "matched");
    clauses.addAll(matchedFirst ? matched() : notMatched());
    if (tokens.at("when")) {
      clauses.addAll(matchedFirst ? notMatched() : matched());
    }
    return new Dml.Merge(returning(target), source, on, List.copyOf(clauses), position);
  }

  /** DELETE WHERE takes its rows from among those that would be updated. */
  private List<Dml.Merge.When> matched() {
    Position at = tokens.position();
    tokens.expect("when", "matched", "then", "update");
    Dml.Merge.UpdateRow update = new Dml.Merge.UpdateRow(assignments());
    Expression test = grammar.expressions().conditionAfter("where");
    Dml.Merge.When updates = new Dml.Merge.When(Dml.Merge.Match.MATCHED, test, update, at);
    if (!tokens.accept("delete")) {
      return List.of(updates);
    }
    tokens.expect("where");
    Dml.Merge.Action delete = new Dml.Merge.DeleteRow(update.assignments(), grammar.condition());
    return List.of(new Dml.Merge.When(Dml.Merge.Match.MATCHED, test, delete, at), updates);
  }

  private List<Dml.Merge.When> notMatched() {
    Position at = tokens.position();
    tokens.expect("when", "not", "matched", "then", "insert");
    List<Name> columns = columns();
    tokens.expect("values");
    Dml.Merge.Action insert = new Dml.Merge.InsertRow(columns, row());
    Expression test = grammar.expressions().conditionAfter("where");
    return List.of(new Dml.Merge.When(Dml.Merge.Match.NOT_MATCHED_BY_TARGET, test, insert, at));
  }
}
