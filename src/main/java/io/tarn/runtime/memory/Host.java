package io.tarn.runtime.memory;

import io.tarn.ir.eval.Bindings;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.tables.ResidentTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a query in the JVM needs from the statement that runs it. */
public interface Host extends Bindings {
  /** Throws if the statement is cancelled. */
  void poll();

  /** Calls a user's table function. */
  List<@Nullable Object[]> rows(Plan.RoutineScan call, @Nullable Object[] arguments);

  /** An empty list for any number of rows, which lasts as long as the statement. */
  List<@Nullable Object[]> spilling(List<Column> columns);

  /** A table's rows, if there are no more than so many and they are at hand. */
  @Nullable ResidentTable resident(Table table, boolean locks, long mostRows);

  /** How many rows a table has at most. */
  long estimateRows(Table table);

  /** Takes the lock of FOR UPDATE NOWAIT. */
  void lockAtOnce(Table table);

  /** Takes the next value of a counter. */
  Object next(Plan.Numbered numbered);
}
