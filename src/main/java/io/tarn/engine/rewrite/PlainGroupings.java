package io.tarn.engine.rewrite;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes GROUPING out of the groupings that have no sets. */
public final class PlainGroupings {
  private PlainGroupings() {}

  public static boolean isGrouping(Computed call) {
    return ((Expr.Aggregate) call.value()).function() == AggregateFunction.GROUPING;
  }

  /** Null unless there is one set, with which GROUPING is always 0, and engines refuse it. */
  public static @Nullable Plan withoutGrouping(Plan.Aggregate groups) {
    if (!groups.groupingSets().isEmpty()
        || groups.aggregates().stream().noneMatch(PlainGroupings::isGrouping)) {
      return null;
    }
    Map<Boolean, List<Computed>> calls =
        groups.aggregates().stream().collect(Collectors.partitioningBy(PlainGroupings::isGrouping));
    return Plan.extend(
        new Plan.Aggregate(
            groups.input(), groups.keys(), List.of(), calls.getOrDefault(false, List.of())),
        calls.getOrDefault(true, List.of()).stream()
            .map(call -> new Computed(call.column(), new Expr.Constant(0L, call.column().type())))
            .toList());
  }
}
