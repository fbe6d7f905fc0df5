package io.tarn.runtime.materialized;

import io.tarn.ir.error.Reach;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.runtime.Frame;
import io.tarn.runtime.PartitionScans;
import java.util.List;

/**
 * Puts constants in the place of all that is the same for every row. So a query of the last seven
 * days stays the same plan until midnight.
 */
final class Folding extends Rewriter {
  private final Frame frame;

  private Folding(Frame frame) {
    this.frame = frame;
  }

  static Plan of(Plan plan, Frame frame) {
    return new Folding(frame).plan(PartitionScans.expand(plan, frame.connection().catalog()));
  }

  @Override
  public Expr expr(Expr original) {
    Expr expr = super.expr(original);
    List<Expr> operands =
        switch (expr) {
          case Expr.Call call when !call.function().isVolatile() -> call.arguments();
          case Expr.SessionCall call when !call.function().isVolatile() -> call.arguments();
          case Expr.Variable _ -> List.of();
          case Expr.Case _, Expr.Coalesce _, Expr.Test _ when isClosed(expr) -> List.of();
          default -> null;
        };
    if (operands == null || !operands.stream().allMatch(Expr.Constant.class::isInstance)) {
      return expr;
    }
    try {
      return new Expr.Constant(Evaluator.compile(expr, List.of()).evaluate(frame), expr.type());
    } catch (SqlException e) {
      if (e.wording().reach() == Reach.UNCATCHABLE) {
        throw e;
      }
      // The error counts only if a row reaches the expression.
      return expr;
    }
  }

  private static boolean isClosed(Expr expr) {
    Contents contents = Contents.of(expr);
    return contents.exprs().noneMatch(Column.class::isInstance) && contents.isRepeatable();
  }
}
