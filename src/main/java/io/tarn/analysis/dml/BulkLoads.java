package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.query.RowFunctions;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds the insert that a bulk load makes. */
public final class BulkLoads {
  private BulkLoads() {}

  /** The values that some columns take from those of a plan, in order. */
  public static Map<TableColumn, Expr> byPosition(
      Context context, List<TableColumn> columns, Plan rows) {
    if (columns.size() != rows.columns().size()) {
      throw ChangeError.WIDTH_DIFFERS_FROM_TABLE.error(columns.size(), rows.columns().size());
    }
    Map<TableColumn, Expr> values = new LinkedHashMap<>();
    for (TableColumn column : columns) {
      if (column.computed() != null) {
        throw ChangeError.COMPUTED_COLUMN_ASSIGNED.error(column.name());
      }
      values.put(
          column,
          context
              .rules()
              .convert(
                  rows.columns().get(values.size()), column.type(), TypeRules.Conversion.STORE));
    }
    return values;
  }

  /**
   * Adds rows to a table.
   *
   * @param values for the columns that are loaded, of their types
   * @param keepsNulls otherwise a NULL gives way to its column's default
   */
  public static Write insert(
      Context context,
      Table table,
      Plan rows,
      Map<TableColumn, Expr> values,
      boolean keepsNulls,
      boolean firesTriggers) {
    context.permits().requireOwn(Privilege.INSERT, table);
    Set<Trigger.Event> events = Set.of(Trigger.Event.INSERT);
    if (firesTriggers && !Triggers.instead(context, table, events).isEmpty()) {
      throw GeneralError.UNSUPPORTED.error("FIRE_TRIGGERS on a table with an INSTEAD OF trigger");
    }
    RowFunctions sequences = new RowFunctions(List.of());
    Map<Integer, Expr> stored = new LinkedHashMap<>();
    values.forEach((column, value) -> {
      Expr filled =
          keepsNulls || column.identity() != null
              ? value
              : new Expr.Coalesce(
                  List.of(
                      value,
                      context
                          .rules()
                          .convert(
                              new TableCode(context, table).defaultOf(column, sequences),
                              column.type(),
                              TypeRules.Conversion.STORE)),
                  column.type());
      stored.put(table.columns().indexOf(column), filled);
    });
    WriteBuilder builder =
        new WriteBuilder(context, Destination.of(context, table), "INSERT", events);
    if (!firesTriggers) {
      builder.skipTriggers();
    }
    return builder.build(builder.inserting(sequences.addTo(rows), stored));
  }
}
