package io.tarn.runtime.write;

import io.tarn.ir.program.Write;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Invocation;
import io.tarn.tables.RowBatch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Runs a statement's triggers: once for each kind of change, however many rows it has. */
final class TriggerCalls {

  private final Write write;

  TriggerCalls(Write write) {
    this.write = write;
  }

  /** Returns false if a trigger ended the transaction. */
  boolean fire(WriteRun run, RowBatch rows) {
    for (Trigger.Event event : Trigger.Event.values()) {
      List<Trigger> triggers =
          write.firing().triggers().stream().filter(each -> each.events().contains(event)).toList();
      if (write.events().contains(event)
          && !triggers.isEmpty()
          && !fire(run, rows, event, triggers)) {
        return false;
      }
    }
    return true;
  }

  private boolean fire(WriteRun run, RowBatch rows, Trigger.Event event, List<Trigger> triggers) {
    Connection connection = run.frame().connection();
    try (TransitionTables tables = new TransitionTables(run, write, rows)) {
      TransitionTables.Pair pair = tables.of(event);
      for (Trigger trigger : triggers) {
        connection.outcome().counted(rows.count());
        if (!connection
            .transactions()
            .inTrigger(() ->
                Invocation.trigger(
                    run.frame(),
                    trigger,
                    pair.inserted(),
                    pair.deleted(),
                    updatedColumns(event)))) {
          return false;
        }
      }
      return true;
    }
  }

  /** As COLUMNS_UPDATED gives them: an INSERT sets all, and a DELETE has no bytes. */
  private byte[] updatedColumns(Trigger.Event event) {
    if (event == Trigger.Event.DELETE) {
      return new byte[0];
    }
    List<TableColumn> columns = write.table().columns();
    BitSet bits = new BitSet();
    int highest = 0;
    for (int place = 0; place < columns.size(); place++) {
      int id = columns.get(place).id();
      highest = Math.max(highest, id);
      bits.set(
          id - 1, event == Trigger.Event.INSERT || write.firing().updatedColumns().contains(place));
    }
    return Arrays.copyOf(bits.toByteArray(), Math.ceilDiv(highest, Byte.SIZE));
  }
}
