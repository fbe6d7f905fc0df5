package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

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

  /** The place among the leaves of the one that has a row. */
  Expr leafOf(List<Column> row) {
    return follow(table, row, false, this::placeOf);
  }

  Expr keeperOf(List<Column> row) {
    return context
        .rules()
        .convert(
            follow(table, row, false, leaf -> Expr.integer(TypeIdentity.oidOfObject(leaf.id()))),
            Type.ObjectId.OID,
            TypeRules.Conversion.CAST);
  }

  private Expr placeOf(Table leaf) {
    return Expr.integer(Objects.requireNonNull(places.get(leaf.id())));
  }

  private Expr follow(Table member, List<Column> row, boolean isNew, Function<Table, Expr> atLeaf) {
    if (!member.isPartitioned()) {
      return atLeaf.apply(member);
    }
    PartitionKeys keys =
        new PartitionKeys(context, member, PartitionKeys.asRowOf(member, table, row));
    Expr chosen = keys.choose(partition -> follow(partition, row, isNew, atLeaf));
    return isNew ? new Expr.Coalesce(List.of(chosen, keys.homeless()), Type.Int.INT32) : chosen;
  }

  Write.Routing routing(Write.Layout layout, List<Column> old, String verb) {
    Plan.PreviousRows rows = Write.placeholder(layout.after());
    return new Write.Routing(
        leaves,
        layout.after().isEmpty() ? null : follow(table, layout.after(), true, this::placeOf),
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
