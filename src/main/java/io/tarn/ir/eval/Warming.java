package io.tarn.ir.eval;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs an expression as closures until it has run often enough to pay for bytecode. */
final class Warming implements Evaluation {
  private static final int RUNS_BEFORE_BYTECODE = 5000;

  private final Expr expr;
  private final List<Column> layout;

  // Threads may race on these: at worst the expression is compiled late, or twice.
  private Evaluation current;
  private int coldRuns;

  Warming(Expr expr, List<Column> layout) {
    this.expr = expr;
    this.layout = layout;
    this.current = Evaluator.closures(expr, layout);
  }

  @Override
  public @Nullable Object evaluate(Bindings bindings, @Nullable Object[] row) {
    if (coldRuns < RUNS_BEFORE_BYTECODE
        && ++coldRuns == RUNS_BEFORE_BYTECODE
        && Contents.of(expr).exprs().count() <= ExpressionCode.MOST_NODES) {
      current = Bytecode.compile(expr, layout);
    }
    return current.evaluate(bindings, row);
  }
}
