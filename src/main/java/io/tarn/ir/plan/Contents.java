package io.tarn.ir.plan;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Everything that an expression or a plan holds, at any depth and through subqueries. */
public final class Contents {
  private final List<Expr> exprs = new ArrayList<>();
  private final List<Plan> plans = new ArrayList<>();

  private final Rewriter collector =
      new Rewriter() {
        @Override
        public Expr expr(Expr expr) {
          exprs.add(expr);
          return super.expr(expr);
        }

        @Override
        public Plan plan(Plan plan) {
          plans.add(plan);
          return super.plan(plan);
        }
      };

  private Contents() {}

  public static Contents of(Expr expr) {
    Contents contents = new Contents();
    contents.collector.expr(expr);
    return contents;
  }

  public static Contents of(Plan plan) {
    Contents contents = new Contents();
    contents.collector.plan(plan);
    return contents;
  }

  public Stream<Expr> exprs() {
    return exprs.stream();
  }

  public Stream<Plan> plans() {
    return plans.stream();
  }

  /** The columns that are read here and produced outside, in the order of their first use. */
  public Set<Column> freeColumns() {
    Set<Column> free = new LinkedHashSet<>();
    for (Expr expr : exprs) {
      if (expr instanceof Column column) {
        free.add(column);
      }
    }
    for (Expr expr : exprs) {
      if (expr instanceof Expr.Let let) {
        free.remove(let.name());
      }
    }
    for (Plan plan : plans) {
      if (plan instanceof Plan.Project project) {
        // A projection may pass on a column of an outer query.
        project.outputs().stream()
            .filter(output -> !output.column().equals(output.value()))
            .forEach(output -> free.remove(output.column()));
      } else if (!(plan instanceof Plan.Filter || plan instanceof Plan.Join)) {
        plan.columns().forEach(free::remove);
      }
    }
    return free;
  }

  /** Whether it is cheap to evaluate again, and then gives the same value. */
  public boolean isRepeatable() {
    return plans.isEmpty() && !mayHaveEffects();
  }

  /** Whether it may matter how often it is evaluated. */
  public boolean mayHaveEffects() {
    return isVolatile() || exprs().anyMatch(Expr.RoutineCall.class::isInstance);
  }

  /** Whether it calls a user's function that may change something. */
  public boolean hasEffects() {
    return exprs()
            .anyMatch(expr -> expr instanceof Expr.RoutineCall call && call.routine().hasEffects())
        || plans()
            .anyMatch(plan -> plan instanceof Plan.RoutineScan call && call.routine().hasEffects());
  }

  /** Whether two evaluations on the same row can differ. */
  public boolean isVolatile() {
    return hasEffects()
        || exprs()
            .anyMatch(expr ->
                (expr instanceof Expr.Call call && call.function().isVolatile())
                    || (expr instanceof Expr.SessionCall session
                        && session.function().isVolatile()));
  }
}
