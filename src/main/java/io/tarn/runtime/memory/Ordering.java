package io.tarn.runtime.memory;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table whose rows an index can give in the order that a query wants of them. */
record Ordering(Plan.Scan scan, SortKey key) {
  /** Null unless the rows come straight from one table, in which no key finds them. */
  static @Nullable Ordering of(Plan plan, SortKey key) {
    return switch (plan) {
      case Plan.Scan scan ->
          TableSource.isIndexable(key.value(), scan) ? new Ordering(scan, key) : null;
      case Plan.Filter(Plan input, Expr condition) ->
          Conditions.of(condition).movable().stream()
                  .anyMatch(part -> Conditions.key(part, input.columns()) != null)
              ? null
              : of(input, key);
      case Plan.Project(Plan input, var outputs) -> {
        Map<Column, Expr> values = new HashMap<>();
        outputs.forEach(output -> values.put(output.column(), output.value()));
        Expr value = Rewriter.substituting(values).expr(key.value());
        yield of(input, new SortKey(value, key.descending(), key.nullsFirst()));
      }
      default -> null;
    };
  }
}
