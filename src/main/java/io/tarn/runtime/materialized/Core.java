package io.tarn.runtime.materialized;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.program.Write;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a view's query that is computed for each batch of portions, and kept. The rest of the
 * query is computed from those partial results.
 *
 * @param groups the query's own grouping; null if the partial results are the view's rows
 * @param partial computes the partial results
 */
record Core(Plan.@Nullable Aggregate groups, Plan partial) {
  /** Null if the query has none. */
  static @Nullable Core of(Plan query, Additivity additivity) {
    if (!additivity.drivers(query, _ -> 1).isEmpty()) {
      return new Core(null, query);
    }
    for (Plan node : Contents.of(query).plans().toList()) {
      if (node instanceof Plan.Aggregate groups
          && !additivity.drivers(groups.input(), _ -> 1).isEmpty()
          && standsAlone(Contents.of(groups))
          && PartialAggregates.of(groups) instanceof Plan.Aggregate partial
          && PartialsTable.canHold(partial.columns())
          && new Core(groups, partial).regrouped(groups, Write.placeholder(copies(partial)))
              != null) {
        return new Core(groups, partial);
      }
    }
    return null;
  }

  private static boolean standsAlone(Contents contents) {
    return contents.freeColumns().isEmpty()
        && contents.plans().noneMatch(Plan.PreviousRows.class::isInstance);
  }

  static List<Column> copies(Plan plan) {
    return plan.columns().stream().map(Column::copy).toList();
  }

  /** The rows whose drivers are computed in batches. */
  Plan input() {
    return groups == null ? partial : ((Plan.Aggregate) partial).input();
  }

  /** What each column of the partial results holds, in terms of the input's columns. */
  List<Expr> contents() {
    if (groups == null) {
      return List.copyOf(partial.columns());
    }
    Plan.Aggregate own = (Plan.Aggregate) partial;
    Map<Column, Expr> added = new HashMap<>();
    if (own.input() instanceof Plan.Project extension && own.keys().size() > groups.keys().size()) {
      extension.outputs().forEach(output -> added.put(output.column(), output.value()));
    }
    return Stream.concat(
            own.keys().stream().map(key -> added.getOrDefault(key, key)),
            own.aggregates().stream().map(Computed::value))
        .toList();
  }

  /** The view's rows, given its query and all partial results. */
  @SuppressWarnings("ReferenceEquality")
  Plan finish(Plan query, Plan partials) {
    return groups == null
        ? partials
        : new Rewriter() {
          @Override
          public Plan plan(Plan node) {
            return node == groups
                ? Objects.requireNonNull(regrouped(groups, partials))
                : super.plan(node);
          }
        }.plan(query);
  }

  /** Fewer partial results that come to the same. */
  Plan merge(Plan partials) {
    Plan.Aggregate own = (Plan.Aggregate) partial;
    return Objects.requireNonNull(regrouped(own, partials));
  }

  private @Nullable Plan regrouped(Plan.Aggregate wanted, Plan partials) {
    Map<Expr, Expr> keys = new HashMap<>();
    List<Expr> contents = contents();
    for (int i = 0; i < ((Plan.Aggregate) partial).keys().size(); i++) {
      keys.put(partial.columns().get(i), contents.get(i));
    }
    return new StandIn(
            partials, contents, true, input().columns(), Rewriter.substituting(keys)::expr)
        .group(wanted);
  }
}
