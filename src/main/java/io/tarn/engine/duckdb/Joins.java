package io.tarn.engine.duckdb;

import io.tarn.engine.rewrite.OuterJoins;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Restates the joins and conditions that DuckDB cannot plan, or plans badly. */
final class Joins {
  private Joins() {}

  /** An equal plan that DuckDB takes; null if it takes the join as it is. */
  static @Nullable Plan restated(Plan.Join join) {
    Contents condition = Contents.of(join.condition());
    boolean hasSubquery = condition.plans().findAny().isPresent();
    if (join.kind() == Plan.JoinKind.RIGHT && hasSubquery) {
      // Of DuckDB's outer joins, only the left one takes a subquery that reads both sides.
      return new Plan.Join(Plan.JoinKind.LEFT, join.right(), join.left(), join.condition(), false);
    } else if (join.kind() == Plan.JoinKind.FULL
        && (hasSubquery || !Contents.of(join).freeColumns().isEmpty())) {
      return OuterJoins.fullAsUnion(join);
    } else if (join.kind() == Plan.JoinKind.LEFT
        && (join.lateral()
            ? !join.condition().equals(Expr.TRUE)
            : condition.exprs().anyMatch(Joins::comparesSubqueries))) {
      return new Plan.Join(
          join.kind(),
          join.left(),
          new Plan.Filter(join.right(), join.condition()),
          Expr.TRUE,
          true);
    }
    return null;
  }

  /** DuckDB cannot plan this in the condition of an outer join. */
  private static boolean comparesSubqueries(Expr expr) {
    return expr instanceof Expr.AnyRow any
        && Contents.of(any.value()).plans().findAny().isPresent();
  }

  /** Leaves out of a filter's condition the alternatives that can only be NULL or false. */
  static Expr keptRows(Expr condition) {
    return switch (condition) {
      case Expr.And(List<Expr> operands) ->
          Expr.and(operands.stream().map(Joins::keptRows).toList());
      case Expr.Or(List<Expr> operands) ->
          Expr.or(operands.stream().filter(Joins::mayHold).map(Joins::keptRows).toList());
      default -> condition;
    };
  }

  private static boolean mayHold(Expr condition) {
    return !(condition instanceof Expr.And(List<Expr> operands))
        || !operands.contains(Expr.nullOf(Type.Simple.BOOLEAN));
  }
}
