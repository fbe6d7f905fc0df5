package io.tarn.analysis.query;

import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Plan;
import io.tarn.syntax.tree.Query;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An entry of WITH. As in SQL Server, each use of it is bound anew, unless a dialect shares them.
 */
public sealed interface CommonTable {
  /** An entry as written, with what its query can see. */
  record Written(Uses identity, Query.CommonTable definition, Scope scope) implements CommonTable {}

  /** What the uses of one entry have in common. */
  final class Uses {
    /** So many uses have plans of their own, into which their conditions can reach. */
    private static final int SEPARATE = 2;

    private int count;
    private Plan.@Nullable Shared rows;

    /**
     * The rows for one more use. Later uses share one plan where the binder allows it, since a
     * chain of entries that each read the last twice would double with every link.
     */
    Plan next(Supplier<Plan> binder, Function<Plan, Plan.@Nullable Shared> sharing) {
      if (rows == null) {
        Plan own = binder.get();
        rows = ++count > SEPARATE ? sharing.apply(own) : null;
        if (rows == null) {
          return own;
        }
      }
      return new Plan.Project(
          rows,
          rows.columns().stream().map(column -> Computed.fresh(column.name(), column)).toList());
    }
  }

  /** The entry's own name inside its query, which makes it recursive. */
  record Itself(Supplier<Input> previousRows) implements CommonTable {}
}
