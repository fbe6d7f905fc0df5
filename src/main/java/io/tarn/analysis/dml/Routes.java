package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Leads the rows that a statement writes to a partitioned table to the tables that keep them. */
final class Routes {
  private final Context context;
  private final Table table;
  private final List<Table> leaves;
  private final Map<Long, Integer> places = new HashMap<>();

  Routes(Context context, Table table) {
    this.context = context;
    this.table = table;
    this.leaves = context.observeSession(session -> session.catalog().leaves(table));
    leaves.forEach(leaf -> places.put(leaf.id(), places.size()));
  }

  /** The place among the leaves of the one that takes a row. */
  Expr leafOf(List<Column> row) {
    return leafOf(table, row);
  }

  private Expr leafOf(Table member, List<Column> row) {
    if (!member.isPartitioned()) {
      return Expr.integer(Objects.requireNonNull(places.get(member.id())));
    }
    PartitionKeys keys =
        new PartitionKeys(context, member, PartitionKeys.asRowOf(member, table, row));
    return new Expr.Coalesce(
        List.of(keys.choose(partition -> leafOf(partition, row)), keys.homeless()), Type.Int.INT32);
  }

  Write.Routing routing(Write.Layout layout, List<Column> old, String verb) {
    Plan.PreviousRows rows = Write.placeholder(layout.after());
    return new Write.Routing(
        leaves,
        layout.after().isEmpty() ? null : leafOf(layout.after()),
        layout.rowId() == null ? null : leafOf(old),
        rows,
        leaves.stream()
            .map(leaf -> context.defer(later -> insert(later, leaf, rows, verb)))
            .toList());
  }

  /** Each leaf checks its own constraints, so errors name it, as PostgreSQL's do. */
  private Write insert(Context later, Table leaf, Plan rows, String verb) {
    Map<Integer, Expr> values = NewRows.byPlace(PartitionKeys.asRowOf(leaf, table, rows.columns()));
    WriteBuilder builder =
        new WriteBuilder(later, Destination.of(later, leaf), verb, Set.of(Trigger.Event.INSERT));
    builder.routed();
    return builder.build(builder.inserting(rows, values));
  }
}
