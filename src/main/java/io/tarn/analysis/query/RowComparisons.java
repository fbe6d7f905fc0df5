package io.tarn.analysis.query;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.ClauseError;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares rows that are written out, field by field, with other rows and with those of subqueries.
 */
final class RowComparisons {
  private final ExpressionBinder binder;
  private final TypeRules rules;

  RowComparisons(ExpressionBinder binder) {
    this.binder = binder;
    this.rules = binder.context().rules();
  }

  /** Whether an expression lists its fields one by one. */
  static boolean isWrittenOut(Expression row) {
    return row instanceof Expression.Row;
  }

  private List<Expr> fields(Expression row) {
    return ((Expression.Row) row)
        .values().stream()
            .flatMap(value ->
                value instanceof Expression.AllFields all
                    ? new RowBinder(binder).fieldsOf(all).stream().map(SelectList.Item::value)
                    : Stream.of(binder.bind(value)))
            .toList();
  }

  Expr compare(Comparison operator, Expression left, Expression right) {
    return compare(operator, fields(left), fields(right));
  }

  Expr withOnlyRow(Comparison operator, Expression row, Query query) {
    return new Expr.Subquery(tested(operator, fields(row), query), Type.Simple.BOOLEAN);
  }

  /** The test of each of a query's rows. */
  private Plan tested(Comparison operator, List<Expr> fields, Query query) {
    Plan rows = rows(query, fields.size());
    return new Plan.Project(
        rows, List.of(Computed.fresh("", compare(operator, fields, List.copyOf(rows.columns())))));
  }

  /**
   * True if a row passes, and otherwise NULL if one may. Only a NULL on one side leaves that in
   * doubt, and saying so spares the engine from trying every pair.
   */
  Expr anyRow(Comparison operator, Expression row, Query query) {
    List<Expr> fields = fields(row);
    Expr passes = exists(operator, fields, query, (test, _) -> test);
    Expr theirNull =
        exists(
            operator,
            fields,
            query,
            (test, other) -> Expr.and(List.of(hasNull(other), new Expr.IsNull(test))));
    Expr ownNull =
        exists(
            operator,
            fields,
            query,
            (test, _) -> Expr.and(List.of(hasNull(fields), new Expr.IsNull(test))));
    return Expr.or(
        List.of(
            passes,
            Expr.and(
                List.of(Expr.nullOf(Type.Simple.BOOLEAN), Expr.or(List.of(theirNull, ownNull))))));
  }

  private Expr exists(
      Comparison operator,
      List<Expr> fields,
      Query query,
      BiFunction<Expr, List<Expr>, Expr> condition) {
    Plan rows = rows(query, fields.size());
    List<Expr> other = List.copyOf(rows.columns());
    Plan kept = new Plan.Filter(rows, condition.apply(compare(operator, fields, other), other));
    return new Expr.Exists(new Plan.Project(kept, List.of(Computed.fresh("", Expr.TRUE))));
  }

  private static Expr hasNull(List<Expr> fields) {
    return Expr.or(fields.stream().<Expr>map(Expr.IsNull::new).toList());
  }

  private Plan rows(Query query, int width) {
    Plan rows = new QueryBinder(binder.context()).nested(query, binder.scope());
    if (rows.columns().size() != width) {
      throw ClauseError.SUBQUERY_MISFITS_ROW.error(rows.columns().size() > width ? "many" : "few");
    }
    return rows;
  }

  private Expr compare(Comparison operator, List<Expr> left, List<Expr> right) {
    if (left.size() != right.size()) {
      throw ClauseError.ROW_WIDTHS_UNEQUAL.error();
    } else if (left.isEmpty()
        && operator != Comparison.DISTINCT
        && operator != Comparison.NOT_DISTINCT) {
      throw ClauseError.EMPTY_ROWS_COMPARED.error();
    } else if (operator.needsOrder()) {
      return ordered(operator, left, right);
    }
    List<Expr> tests =
        IntStream.range(0, left.size())
            .mapToObj(i -> rules.compare(operator, left.get(i), right.get(i)))
            .toList();
    return operator == Comparison.EQUAL || operator == Comparison.NOT_DISTINCT
        ? Expr.and(tests)
        : Expr.or(tests);
  }

  /** The first pair that is not equal decides, and gives NULL if it has one. */
  private Expr ordered(Comparison operator, List<Expr> left, List<Expr> right) {
    List<Expr.When> deciding = new ArrayList<>();
    for (int i = 0; i < left.size() - 1; i++) {
      Expr equal = rules.compare(Comparison.EQUAL, left.get(i), right.get(i));
      deciding.add(
          new Expr.When(
              new Expr.Compare(Comparison.DISTINCT, equal, Expr.TRUE),
              rules.compare(operator, left.get(i), right.get(i))));
    }
    Expr last = rules.compare(operator, left.getLast(), right.getLast());
    return deciding.isEmpty() ? last : new Expr.Case(deciding, last, Type.Simple.BOOLEAN);
  }
}
