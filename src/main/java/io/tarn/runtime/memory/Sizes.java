package io.tarn.runtime.memory;

import io.tarn.ir.function.array.Elements;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import java.util.List;

/** Rough numbers of rows, which are good enough to tell a work table from a table of facts. */
final class Sizes {
  /** What a key with a variable is taken to find, since a procedure's keys are narrow. */
  private static final double KEYED = 1;

  /** For rows that lie in no table. A table is better as an inner loop, where it has indexes. */
  private static final double COMPUTED = 32;

  private static final double SMALL_TABLE = 2 * COMPUTED;

  private Sizes() {}

  /** How many of a plan's rows meet conditions. */
  static double of(MemoryQuery query, Plan plan, List<Expr> conditions) {
    List<Column> columns = plan.columns();
    boolean isNarrowed = false;
    boolean hasKey = false;
    for (Expr condition : conditions) {
      if (Conditions.key(condition, columns) instanceof Conditions.Key(_, Expr given)) {
        if (Contents.of(given).exprs().anyMatch(Expr.Variable.class::isInstance)) {
          return KEYED;
        }
        hasKey = true;
      }
      isNarrowed |= Conditions.reads(condition, columns) && mayNarrow(condition);
    }
    double all =
        switch (plan) {
          case Plan.Filter(Plan input, Expr own) ->
              of(query, input, Conditions.conjuncts(own).toList());
          case Plan.Project project -> of(query, project.input(), List.of());
          case Plan.Aggregate(Plan input, var keys, _, _) ->
              keys.isEmpty() ? 1 : of(query, input, List.of());
          default ->
              Contents.of(plan)
                  .plans()
                  .mapToDouble(node ->
                      node instanceof Plan.Scan scan
                          ? Math.max(SMALL_TABLE, (double) query.estimateRows(scan.table()))
                          : COMPUTED)
                  .max()
                  .orElse(COMPUTED);
        };
    return hasKey
        ? Math.sqrt(all)
        : isNarrowed && all > SMALL_TABLE ? SMALL_TABLE + Math.sqrt(all) : all;
  }

  private static boolean mayNarrow(Expr condition) {
    return switch (condition) {
      case Expr.InList _, Expr.AnyRow _, Expr.Or _ -> true;
      case Expr.Call call -> call.function().equals(Elements.IS_AMONG) || Prefix.of(call) != null;
      default -> Conditions.limits(condition).findAny().isPresent();
    };
  }
}
