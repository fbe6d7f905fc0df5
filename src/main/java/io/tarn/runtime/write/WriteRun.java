package io.tarn.runtime.write;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.Table;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Frame;
import io.tarn.runtime.PlanCloser;
import io.tarn.runtime.Queries;
import io.tarn.tables.ResidentTable;
import io.tarn.tables.RowBatch;
import io.tarn.tables.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement. As in SQL Server, all its changes and cascades come first, then the
 * checks of every table that it touched, then the triggers, its own last.
 */
final class WriteRun {
  record Applied(Writer writer, RowBatch rows) {}

  private final Frame frame;
  private final List<Applied> applied = new ArrayList<>(1);
  private @Nullable PlanCloser closer;
  private final List<Runnable> atEnd = new ArrayList<>();
  private @Nullable Writer readByTrigger;
  private long count;
  private boolean endedInTrigger;

  WriteRun(Frame frame) {
    this.frame = frame;
  }

  Frame frame() {
    return frame;
  }

  Transaction tables() {
    return frame.connection().tables();
  }

  <T> T mutating(Table table, Supplier<T> work) {
    Connection connection = frame.connection();
    return connection.transactions().whileMutating(table, connection.callDepth(), work);
  }

  /** Evaluates a write's rows, none of which is changed until all are known. */
  <T> T gathering(Writer writer, Set<Long> tables, Supplier<T> rows) {
    Connection connection = frame.connection();
    return connection
        .transactions()
        .triggerReads()
        .watching(tables, connection.callDepth(), () -> readByTrigger = writer, rows);
  }

  /** Whether a trigger read the write's table while its rows were gathered. */
  boolean wasReadByTrigger(Writer writer) {
    return writer.equals(readByTrigger);
  }

  long count() {
    return count;
  }

  boolean endedInTrigger() {
    return endedInTrigger;
  }

  long run(Writer writer) {
    return run(() -> change(writer));
  }

  long run(JointRun statement) {
    return run(() -> statement.run(this));
  }

  /**
   * Makes and checks some of a statement's changes, with their row triggers, or else none of them.
   */
  long runPart(Writer writer, Plan.PreviousRows placeholder, RowBatch source) {
    return run(() -> {
      RowBatch rows = apply(writer, writer.changesFrom(this, placeholder, source));
      check();
      applied.removeFirst();
      writer.firePart(this, rows, false);
      return rows.count();
    });
  }

  long run(LongSupplier changes) {
    try {
      count = tables().atomically(changes);
      for (int i = applied.size() - 1; i >= 0 && !endedInTrigger; i--) {
        endedInTrigger = !applied.get(i).writer().fire(this, applied.get(i).rows());
      }
      return count;
    } finally {
      for (int i = atEnd.size() - 1; i >= 0; i--) {
        atEnd.get(i).run();
      }
      if (closer != null) {
        closer.close();
      }
    }
  }

  private long change(Writer writer) {
    RowBatch rows = apply(writer, writer.prepare(this));
    check();
    return writer.output(this, rows);
  }

  private void check() {
    for (int i = 0; i < applied.size(); i++) {
      applied.get(i).writer().check(this, applied.get(i).rows());
    }
  }

  /**
   * Makes changes whose rows are known. All removals come first, since an insert may renumber rows.
   */
  void applyTogether(List<Applied> changes) {
    for (Applied change : changes) {
      if (!change.writer().removeOld(this, change.rows())) {
        throw GeneralError.UNSUPPORTED.error("changing one row in two parts of a statement");
      }
    }
    changes.forEach(change -> change.writer().addNew(this, change.rows()));
    applied.addAll(changes);
    changes.forEach(change -> change.writer().cascade(this, change.rows()));
    check();
  }

  /** Sends rows to the client as a result set. */
  void send(RowBatch rows, List<Column> columns) {
    try (Rows result = new Queries(plan(rows, columns)).open(frame)) {
      frame.connection().results().resultSet(columns, result, 0);
    }
  }

  /** A table's rows for look-ups by key; null if the engine must search it. */
  @Nullable ResidentTable resident(Table table) {
    return frame.connection().readsResidentRows() ? tables().resident(table, Long.MAX_VALUE) : null;
  }

  RowBatch rowsOf(Queries query) {
    List<@Nullable Object[]> rows = query.local(frame);
    return rows == null ? evaluate(query.plan()) : new RowBatch.Listed(rows);
  }

  /** Has something freed when the statement ends, before those that were given earlier. */
  void closeAtEnd(Runnable release) {
    atEnd.add(release);
  }

  /** Runs a closed plan now. */
  Plan.Held hold(Plan closed) {
    return closer().hold(closed);
  }

  /** A closed plan of a batch's rows, each followed by its place in the batch. */
  Plan numbered(RowBatch batch, List<Column> columns, Column position) {
    Plan.Held held =
        batch instanceof RowBatch.Planned(_, Plan.Held known) ? known : hold(plan(batch, columns));
    return new Plan.Held(held.relation(), columns, position);
  }

  /** Makes a write's changes from a source, and then its cascades'. */
  RowBatch apply(Writer writer, Queries source) {
    RowBatch rows = writer.apply(this, source);
    applied.add(new Applied(writer, rows));
    writer.cascade(this, rows);
    return rows;
  }

  private PlanCloser closer() {
    if (closer == null) {
      closer = new PlanCloser(frame);
    }
    return closer;
  }

  /** Closes a plan. One that calls back into the connection runs now, while nothing is changing. */
  Plan close(Plan plan) {
    Plan closed = closer().plan(plan);
    return closer().callsBack() ? closer().hold(closed) : closed;
  }

  /** Evaluates a plan on the engine, and brings the rows into the JVM if they are few. */
  RowBatch evaluate(Plan plan) {
    Plan.Held held = closer().hold(closer().plan(plan));
    long rowCount = held.relation().rowCount();
    if (rowCount > Writer.MOST_LISTED_ROWS) {
      return new RowBatch.Planned(rowCount, held);
    }
    return new RowBatch.Listed(rowCount == 0 ? List.of() : query(held));
  }

  List<@Nullable Object[]> list(RowBatch batch, List<Column> columns) {
    return batch instanceof RowBatch.Listed(var rows) ? rows : query(plan(batch, columns));
  }

  /** The rows of a closed plan. */
  List<@Nullable Object[]> query(Plan closed) {
    try (Rows rows = frame.connection().engine().upkeep().query(closed)) {
      return Queries.toList(rows, closed.columns().size());
    }
  }

  /** A closed plan of a batch's rows, under some columns. */
  Plan plan(RowBatch batch, List<Column> columns) {
    return switch (batch) {
      case RowBatch.Planned(_, Plan rows) ->
          rows.columns().equals(columns)
              ? rows
              : new Plan.Project(
                  rows,
                  IntStream.range(0, columns.size())
                      .mapToObj(i -> new Computed(columns.get(i), rows.columns().get(i)))
                      .toList());
      case RowBatch.Listed(var rows) when rows.size() > Writer.MOST_LISTED_ROWS ->
          closer().rows(columns, rows);
      case RowBatch.Listed(var rows) ->
          new Plan.Values(
              columns,
              rows.stream()
                  .map(row ->
                      IntStream.range(0, columns.size())
                          .<Expr>mapToObj(i -> new Expr.Constant(row[i], columns.get(i).type()))
                          .toList())
                  .toList());
    };
  }
}
