package io.tarn.engine.duckdb;

import io.tarn.engine.rewrite.PlainGroupings;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Restates the groupings that DuckDB refuses or answers wrongly. */
final class Groupings {
  private Groupings() {}

  /** An equal plan that DuckDB takes; null if it takes the grouping as it is. */
  static @Nullable Plan restated(Plan.Aggregate groups) {
    if (groups.aggregates().stream()
        .anyMatch(call -> sortsComputedDistinct((Expr.Aggregate) call.value()))) {
      return withNamedArguments(groups);
    }
    if (PlainGroupings.withoutGrouping(groups) instanceof Plan plain) {
      return plain;
    }
    boolean hasTotal = groups.groupingSets().stream().anyMatch(List::isEmpty);
    return hasTotal && !groups.keys().isEmpty() && !Contents.of(groups).freeColumns().isEmpty()
        ? withTotalsApart(groups)
        : null;
  }

  /** DuckDB knows that an order key is the distinct argument only if the two are written alike. */
  private static boolean sortsComputedDistinct(Expr.Aggregate call) {
    return call.distinct()
        && !call.order().isEmpty()
        && !(call.arguments().getFirst() instanceof Column);
  }

  private static Plan withNamedArguments(Plan.Aggregate groups) {
    List<Computed> named = new ArrayList<>();
    List<Computed> calls = new ArrayList<>();
    for (Computed computed : groups.aggregates()) {
      Expr.Aggregate call = (Expr.Aggregate) computed.value();
      if (sortsComputedDistinct(call)) {
        Expr value = call.arguments().getFirst();
        named.add(Computed.fresh("", value));
        call = withFirstArgument(call, named.getLast().column());
      }
      calls.add(new Computed(computed.column(), call));
    }
    return new Plan.Aggregate(
        Plan.extend(groups.input(), named), groups.keys(), groups.groupingSets(), calls);
  }

  private static Expr.Aggregate withFirstArgument(Expr.Aggregate call, Column column) {
    List<Expr> arguments = new ArrayList<>(call.arguments());
    Expr value = arguments.set(0, column);
    List<SortKey> order =
        call.order().stream()
            .map(key ->
                key.value().equals(value)
                    ? new SortKey(column, key.descending(), key.nullsFirst())
                    : key)
            .toList();
    return new Expr.Aggregate(call.function(), arguments, true, order, call.filter(), call.type());
  }

  /** In a correlated query, DuckDB loses the row of an empty grouping set if there are no rows. */
  private static Plan withTotalsApart(Plan.Aggregate groups) {
    List<Plan> parts = new ArrayList<>();
    List<List<Column>> keyed =
        groups.groupingSets().stream().filter(set -> !set.isEmpty()).toList();
    parts.add(new Plan.Aggregate(groups.input(), groups.keys(), keyed, groups.aggregates()));
    parts.addAll(Collections.nCopies(groups.groupingSets().size() - keyed.size(), total(groups)));
    return new Plan.UnionAll(groups.columns(), parts);
  }

  private static Plan total(Plan.Aggregate groups) {
    List<Computed> calls = new ArrayList<>(List.of(Computed.rowCount()));
    List<Computed> outputs = new ArrayList<>();
    groups.keys().forEach(key -> outputs.add(Computed.fresh("", Expr.nullOf(key.type()))));
    for (Computed call : groups.aggregates()) {
      if (PlainGroupings.isGrouping(call)) {
        outputs.add(Computed.fresh("", new Expr.Constant(1L, call.column().type())));
      } else {
        calls.add(call);
        outputs.add(Computed.fresh("", call.column()));
      }
    }
    return new Plan.Project(
        new Plan.Aggregate(groups.input(), List.of(), List.of(), calls), outputs);
  }
}
