package io.tarn.runtime.write;

import io.tarn.ir.plan.Column;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import io.tarn.tables.RowBatch;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The tables in which triggers read a statement's old and new rows. Each is made when asked for.
 */
final class TransitionTables implements AutoCloseable {
  /** Below the ids and scopes of all other temporary tables. */
  private static final long FIRST_ID = Long.MIN_VALUE;

  private static final List<Trigger.Event> EVENTS = List.of(Trigger.Event.values());

  private final WriteRun run;
  private final Write write;
  private final RowBatch rows;
  private final long scope;
  private final Map<Trigger.Event, Pair> made = new EnumMap<>(Trigger.Event.class);

  record Pair(Table deleted, Table inserted) {}

  TransitionTables(WriteRun run, Write write, RowBatch rows) {
    this.run = run;
    this.write = write;
    this.rows = rows;
    // Equal tables at each firing let a trigger's statements keep their plans.
    this.scope = FIRST_ID + 2L * EVENTS.size() * run.frame().connection().callDepth();
  }

  Pair of(Trigger.Event event) {
    return made.computeIfAbsent(
        event,
        _ -> {
          long id = scope + 2L * EVENTS.indexOf(event);
          return new Pair(
              table(
                  id,
                  "deleted",
                  event,
                  event == Trigger.Event.INSERT ? List.of() : write.layout().before()),
              table(
                  id + 1,
                  "inserted",
                  event,
                  event == Trigger.Event.DELETE ? List.of() : write.layout().after()));
        });
  }

  private Table table(long id, String name, Trigger.Event event, List<Column> values) {
    List<TableColumn> columns =
        write.table().columns().stream()
            .map(column ->
                TableColumn.plain(column.id(), column.name(), column.type(), column.declaredType()))
            .toList();
    Table table =
        new Table(
            new Identity(id, scope, name, 0, Map.of()),
            Table.Kind.VARIABLE,
            columns,
            List.of(),
            List.of());
    run.tables().put(table);
    if (!values.isEmpty()) {
      Selection.of(write.rows().columns(), write.layout().is(event), values)
          .insertInto(table, run, rows);
    }
    return table;
  }

  @Override
  public void close() {
    if (!made.isEmpty()) {
      run.tables().discardScope(scope);
    }
  }
}
