package io.tarn.runtime.memory;

import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table whose rows an index can give in the order that a query wants of them. */
record Ordering(Plan.Scan scan, List<SortKey> keys) {
  /** Null unless the rows come straight from one table. */
  static @Nullable Ordering of(Plan plan, List<SortKey> keys) {
    return switch (plan) {
      case Plan.Scan scan ->
          keys.stream().allMatch(key -> Searches.isIndexable(key.value(), scan))
              ? new Ordering(scan, keys)
              : null;
      case Plan.Locking locking -> of(locking.scan(), keys);
      case Plan.Filter filter -> of(filter.input(), keys);
      case Plan.Shared shared -> of(shared.input(), keys);
      case Plan.Project project -> {
        Rewriter defining = Descent.defining(project);
        yield of(
            project.input(),
            keys.stream()
                .map(key ->
                    new SortKey(defining.expr(key.value()), key.descending(), key.nullsFirst()))
                .toList());
      }
      default -> null;
    };
  }
}
