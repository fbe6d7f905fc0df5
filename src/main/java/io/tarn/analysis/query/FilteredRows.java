package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds FROM and WHERE together, as Oracle's SQL needs them: some conditions make outer joins,
 * those that join come before CONNECT BY, and those on ROWNUM come after all the others.
 */
public final class FilteredRows {
  private final Context context;
  private final Scope outer;
  private final List<Expression> conditions = new ArrayList<>();

  public FilteredRows(Context context, Scope outer, @Nullable Expression where) {
    this.context = context;
    this.outer = outer;
    if (where != null) {
      conditions.addAll(conjuncts(where));
    }
  }

  static List<Expression> conjuncts(Expression condition) {
    return condition instanceof Expression.And(List<Expression> operands, _)
        ? operands.stream().flatMap(each -> conjuncts(each).stream()).toList()
        : List.of(condition);
  }

  /** Whether some clauses name a pseudocolumn themselves, rather than in a subquery. */
  static boolean mentions(Object clauses, String pseudocolumn) {
    return Nodes.outsideQueries(clauses, Expression.Reference.class).stream()
        .anyMatch(reference -> isPseudocolumn(reference, pseudocolumn));
  }

  static boolean isPseudocolumn(Expression value, String pseudocolumn) {
    return value instanceof Expression.Reference(Name name, _)
        && name.parts().equals(List.of(pseudocolumn));
  }

  /** A value that only its name reaches. */
  static Range.Field hidden(String name, Column column) {
    return new Range.Field(name, column, Range.Visibility.NAMED);
  }

  /** The ranges with one more, which has no name. */
  static List<Range> adding(List<Range> ranges, List<Range.Field> fields) {
    return Stream.concat(
            ranges.stream(), Stream.of(new Range(List.of(), fields, Range.Methods.NONE)))
        .toList();
  }

  /**
   * Scripts count on Oracle's own objects, of which there are tens of thousands, to generate rows.
   */
  private static void refuseCountingObjects(QueryBody.Select select, Input from) {
    if (mentions(select, "ROWNUM")
        && select.from().stream()
            .anyMatch(item ->
                item instanceof FromItem.Named named
                    && named.name().last().matches("(ALL|DBA)_(OBJECTS|SOURCE|TAB_COLUMNS)"))
        && Nodes.outsideQueries(select, SelectItem.Star.class).isEmpty()
        && Nodes.within(select, Expression.Reference.class).stream()
            .noneMatch(reference ->
                from.ranges().stream()
                    .flatMap(range -> range.fields().stream())
                    .anyMatch(field -> field.name().equals(reference.name().last())))) {
      throw GeneralError.UNSUPPORTED
          .error("generating rows from the dictionary's views")
          .withHint("Use FROM dual CONNECT BY LEVEL <= n.")
          .at(select.position());
    }
  }

  Input of(QueryBody.Select select, Query query) {
    List<?> readers =
        List.of(
            select.items(),
            select.groupBy(),
            Stream.ofNullable(select.having()).toList(),
            query.orderBy());
    Input from = new OuterJoins(context, outer).bind(select.from(), conditions);
    refuseCountingObjects(select, from);
    from = RowLocks.apply(context, from, query.locks());
    if (select.hierarchy() != null) {
      from = joined(from);
      from =
          new Hierarchies(context, outer, from, select.hierarchy())
              .bind(List.of(readers, conditions));
    }
    return of(from, readers);
  }

  /** Applies the conditions that are left. The rows have ROWNUM if their readers name it. */
  public Input of(Input from, Object readers) {
    List<Expression> onNumbers =
        conditions.stream().filter(each -> mentions(each, RowNumbers.NAME)).toList();
    conditions.removeAll(onNumbers);
    ExpressionBinder binder = binder(from);
    Input rows = filtered(from, conditions.stream().map(binder::condition).toList());
    return new RowNumbers(context, outer, rows).bind(onNumbers, mentions(readers, RowNumbers.NAME));
  }

  private ExpressionBinder binder(Input from) {
    return new ExpressionBinder(context, outer.nested(from.ranges())).in("WHERE");
  }

  private static Input filtered(Input from, List<Expr> tests) {
    return tests.isEmpty()
        ? from
        : new Input(new Plan.Filter(from.plan(), Expr.and(tests)), from.ranges());
  }

  /** Applies the conditions that read several tables, and nothing of the hierarchy. */
  private Input joined(Input from) {
    List<Expr> joins = new ArrayList<>();
    for (Expression condition : List.copyOf(conditions)) {
      if (from.ranges().size() > 1 && !Hierarchies.isReadBy(condition)) {
        Expr test = binder(from).condition(condition);
        Set<Column> read = Contents.of(test).freeColumns();
        if (from.ranges().stream().filter(range -> hasAny(range, read)).count() > 1) {
          joins.add(test);
          conditions.remove(condition);
        }
      }
    }
    return filtered(from, joins);
  }

  private static boolean hasAny(Range range, Set<Column> columns) {
    return range.fields().stream().anyMatch(field -> columns.contains(field.column()));
  }
}
