package io.tarn.engine.rewrite;

import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import java.util.List;
import java.util.stream.Stream;

/** Restates the outer joins that engines cannot plan. */
public final class OuterJoins {
  private OuterJoins() {}

  /** The left join, and then the right rows that match none. */
  public static Plan fullAsUnion(Plan.Join join) {
    Plan matched =
        new Plan.Join(Plan.JoinKind.LEFT, join.left(), join.right(), join.condition(), false);
    Plan unmatched =
        new Plan.Filter(
            join.right(),
            new Expr.Not(new Expr.Exists(new Plan.Filter(join.left(), join.condition()))));
    List<Computed> padded =
        Stream.concat(
                join.left().columns().stream()
                    .map(column -> Computed.fresh("", Expr.nullOf(column.type()))),
                Computed.passing(join.right().columns()).stream())
            .toList();
    return new Plan.UnionAll(join.columns(), List.of(matched, new Plan.Project(unmatched, padded)));
  }
}
