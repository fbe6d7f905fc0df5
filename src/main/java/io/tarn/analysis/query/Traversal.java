package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Names;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SyntaxError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Plan;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Operations;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.SelectItem;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns that SEARCH and CYCLE add to an entry of WITH RECURSIVE, after its own. */
final class Traversal {
  private static final String ROW = "traversed row";

  private final Context context;
  private final Query.CommonTable definition;
  private final Position position;
  private final List<String> added = new ArrayList<>();

  Traversal(Context context, Query.CommonTable definition) {
    this.context = context;
    this.definition = definition;
    this.position = definition.position();
    if (definition.search() instanceof Query.Search search) {
      added.add(search.sequence());
    }
    if (definition.cycle() instanceof Query.Cycle cycle) {
      added.addAll(List.of(cycle.mark(), cycle.path()));
    }
  }

  int width() {
    return added.size();
  }

  /** The recursive term with the added columns of the row that it reads, after its own. */
  QueryBody carrying(QueryBody step) {
    if (added.isEmpty()) {
      return step;
    } else if (!(step instanceof QueryBody.Select select)
        || Recursion.uses(select.from(), definition.name()).isEmpty()) {
      throw SyntaxError.MALFORMED
          .error("with a SEARCH or CYCLE clause, the right side of the UNION must be a SELECT")
          .at(position);
    } else {
      FromItem.Named use = Recursion.uses(select.from(), definition.name()).getFirst();
      String table = use.alias() == null ? definition.name() : use.alias().name();
      Stream<SelectItem> carried =
          added.stream()
              .map(name -> new SelectItem.Value(column(table, name), null, name, position));
      return new QueryBody.Select(
          select.distinct(),
          select.distinctOn(),
          null,
          Stream.concat(select.items().stream(), carried).toList(),
          select.from(),
          select.where(),
          select.groupBy(),
          select.having(),
          select.windows(),
          select.position());
    }
  }

  /** Adds the columns to the rows of the non-recursive term, whose own the range names. */
  Plan first(Plan rows, Range own) {
    List<String> names = own.fields().stream().map(Range.Field::name).toList();
    if (definition.search() instanceof Query.Search search) {
      requireAmong(names, search.columns(), "search");
    }
    if (definition.cycle() instanceof Query.Cycle cycle) {
      requireAmong(names, cycle.columns(), "cycle");
    }
    for (String name : added) {
      if (names.contains(name) || Collections.frequency(added, name) > 1) {
        throw SyntaxError.MALFORMED
            .error("column name \"" + name + "\" already used in WITH query column list")
            .at(position);
      }
    }
    return Plan.extend(rows, computed(binder(own.fields(), List.of()), true));
  }

  /**
   * Puts the next values in the place of the carried ones, and stops at a row that closed a cycle.
   */
  Plan next(Plan rows, Range own) {
    if (added.isEmpty()) {
      return rows;
    }
    int width = own.fields().size();
    ExpressionBinder binder =
        binder(own.fields(), rows.columns().subList(width, rows.columns().size()));
    Plan open =
        definition.cycle() instanceof Query.Cycle cycle
            ? new Plan.Filter(
                rows,
                binder.condition(
                    Operations.of("<>", column(ROW, cycle.mark()), cycle.marked(), position)))
            : rows;
    return new Plan.Project(
        open,
        Stream.concat(
                Computed.passing(rows.columns().subList(0, width)).stream(),
                computed(binder, false).stream())
            .toList());
  }

  private void requireAmong(List<String> names, List<String> wanted, String clause) {
    for (String name : wanted) {
      if (Names.matching(names, own -> own, name).isEmpty()) {
        throw SyntaxError.MALFORMED
            .error(clause + " column \"" + name + "\" not in WITH query column list")
            .at(position);
      }
    }
  }

  private ExpressionBinder binder(List<Range.Field> own, List<Column> carried) {
    List<Range.Field> fields = new ArrayList<>(own);
    for (int i = 0; i < carried.size(); i++) {
      fields.add(new Range.Field(added.get(i), carried.get(i), Range.Visibility.NAMED));
    }
    return new ExpressionBinder(
        context, Scope.EMPTY.nested(List.of(new Range(List.of(ROW), fields, Range.Methods.NONE))));
  }

  private List<Computed> computed(ExpressionBinder binder, boolean first) {
    List<Expression> values = new ArrayList<>();
    if (definition.search() instanceof Query.Search search) {
      values.add(
          search.depthFirst()
              ? path(search.sequence(), search.columns(), first)
              : level(search, first));
    }
    if (definition.cycle() instanceof Query.Cycle cycle) {
      Expression seen =
          first
              ? new Expression.Literal(Expression.Literal.Kind.BOOLEAN, "false", position)
              : new Expression.QuantifiedArray(
                  "=", row(List.of(), cycle.columns()), false, column(ROW, cycle.path()), position);
      values.add(
          new Expression.Case(
              null,
              List.of(new Expression.Case.When(seen, cycle.marked())),
              cycle.unmarked(),
              position));
      values.add(path(cycle.path(), cycle.columns(), first));
    }
    return IntStream.range(0, values.size())
        .mapToObj(i -> Computed.fresh(added.get(i), binder.bind(values.get(i))))
        .toList();
  }

  private Expression path(String name, List<String> columns, boolean first) {
    Expression step = new Expression.ArrayOf(List.of(row(List.of(), columns)), position);
    return first ? step : Operations.of("||", column(ROW, name), step, position);
  }

  private Expression level(Query.Search search, boolean first) {
    Expression turns =
        new Expression.Literal(Expression.Literal.Kind.INTEGER, first ? "0" : "1", position);
    Expression depth =
        first
            ? new Expression.Cast(
                Expression.Cast.Kind.CAST,
                false,
                turns,
                TypeName.of("int8", position),
                null,
                position)
            : Operations.of(
                "+",
                new Expression.FieldOf(column(ROW, search.sequence()), "f1", position),
                turns,
                position);
    return row(List.of(depth), search.columns());
  }

  private Expression row(List<Expression> leading, List<String> columns) {
    return new Expression.Row(
        Stream.concat(leading.stream(), columns.stream().map(name -> column(ROW, name))).toList(),
        position);
  }

  private Expression column(String table, String name) {
    return new Expression.Reference(new Name(List.of(table, name), position), position);
  }
}
