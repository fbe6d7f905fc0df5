package io.tarn.analysis.dml;

import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Query;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The queries of {@code SET (a, b) = (SELECT …)}. Each runs once for a row, so its values belong
 * together.
 */
final class AssignedRows {
  private final Map<Query, Plan> queries = new LinkedHashMap<>();

  Column value(ExpressionBinder binder, Query query, Dml.Assignment.Part part) {
    Plan rows =
        queries.computeIfAbsent(
            query, _ -> new QueryBinder(binder.context()).nested(query, binder.scope()));
    if (rows.columns().size() != part.width()) {
      throw RelationError.MALFORMED_STATEMENT
          .error("number of columns does not match number of values")
          .at(query.position());
    }
    return rows.columns().get(part.index());
  }

  /** A query with no row gives NULLs. */
  Plan addTo(Plan source) {
    Plan rows = source;
    for (Plan query : queries.values()) {
      Computed count =
          Computed.fresh(
              "",
              new Expr.Window(
                  Expr.Aggregate.of(AggregateFunction.COUNT_ROWS, Type.Int.INT64),
                  List.of(),
                  List.of(),
                  null));
      Expr isRepeated = new Expr.Compare(Comparison.GREATER, count.column(), Expr.bigint(1));
      Expr failure = new Expr.Fail(QueryError.MANY_ROWS, List.of(), Type.Simple.BOOLEAN);
      rows =
          new Plan.Filter(
              new Plan.Join(
                  Plan.JoinKind.LEFT,
                  rows,
                  new Plan.Window(query, List.of(count)),
                  Expr.TRUE,
                  true),
              Expr.choose(isRepeated, failure, Expr.TRUE));
    }
    return rows;
  }
}
