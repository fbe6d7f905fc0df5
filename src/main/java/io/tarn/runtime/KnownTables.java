package io.tarn.runtime;

import io.tarn.engine.EngineConnection;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.session.TableFacts;
import io.tarn.runtime.lake.FileLedger;
import io.tarn.tables.StatementScope;
import io.tarn.tables.Transaction;
import io.tarn.tables.statistics.StatisticsStore;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells programs about tables' files, history and statistics, and runs the statements on
 * statistics.
 */
final class KnownTables implements TableFacts {
  private final Transaction tables;
  private final Transactions transactions;
  private final StatisticsStore statistics;

  /**
   * Paths, partition values and statistics tell of the rows, so they are for those who may read
   * these.
   */
  private final Predicate<Table> readable;

  KnownTables(
      Transaction tables,
      Transactions transactions,
      EngineConnection engine,
      Predicate<Table> readable) {
    this.readable = readable;
    this.tables = tables;
    this.transactions = transactions;
    this.statistics = new StatisticsStore(tables, engine);
  }

  @Override
  public List<DataFile> files(Table table) {
    commitRowsOf(table);
    return readable.test(table) ? tables.committed().files(table) : List.of();
  }

  @Override
  public List<TableFacts.Snapshot> snapshots(Table table) {
    commitRowsOf(table);
    return tables.committed().history(table).stream()
        .filter(_ -> readable.test(table))
        .map(state ->
            new TableFacts.Snapshot(
                state.snapshotId(), state.parentId(), state.committedAt(), state.operation()))
        .toList();
  }

  @Override
  public List<LoadedFile> loadedFiles(Table table) {
    return readable.test(table)
        ? List.copyOf(new FileLedger(tables.journal(), table).under("").values())
        : List.of();
  }

  @Override
  public @Nullable Statistics statistics(Table table) {
    return readable.test(table) ? statistics.find(table) : null;
  }

  @Override
  public @Nullable Statistics measure(Table table) {
    return readable.test(table) ? statistics.measure(table) : null;
  }

  void compute(Table table, List<TableColumn> columns, boolean incremental) {
    commitRowsOf(table);
    change(() -> statistics.compute(table, columns, incremental));
  }

  void drop(Table table) {
    change(() -> statistics.drop(table));
  }

  private void change(Runnable work) {
    transactions.beforeWrite();
    try (StatementScope _ = tables.beginStatement()) {
      transactions.atomically(work);
    }
  }

  /** The rows of earlier statements that wait for their group's commit are in no file yet. */
  private void commitRowsOf(Table table) {
    if (tables.changesRowsOf(table)) {
      transactions.flush();
    }
  }
}
