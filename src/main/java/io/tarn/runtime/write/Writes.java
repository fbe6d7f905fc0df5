package io.tarn.runtime.write;

import io.tarn.ir.error.ChangeError;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.JointWrites;
import io.tarn.ir.program.Write;
import io.tarn.ir.result.RowCount;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.runtime.Action;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Frame;
import io.tarn.runtime.materialized.ViewGuard;
import io.tarn.tables.Transaction;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** Makes the statements that change rows ready to run. */
public final class Writes {
  private Writes() {}

  public static Action write(Write write) {
    if (write.feed() instanceof Write.Logged logged) {
      LoggingWriter writer = new LoggingWriter(write.table(), logged);
      ObjLongConsumer<Frame> report = reporter(write);
      return Action.of(Action.Kind.WRITES, frame -> report.accept(frame, writer.run(frame)));
    }
    Writer writer = new Writer(write);
    ObjLongConsumer<Frame> report = reporter(write);
    if (write.firing().triggers().isEmpty() && write.integrity().cascades().isEmpty()) {
      return Action.of(
          Action.Kind.WRITES, frame -> report.accept(frame, new WriteRun(frame).run(writer)));
    }
    // What a trigger does after ending the transaction stays, so the statement is over by then.
    return Action.of(
        Action.Kind.STEERS,
        frame -> {
          WriteRun run = new WriteRun(frame);
          try (var _ = frame.connection().tables().beginStatement()) {
            frame.connection().transactions().atomically(() -> run.run(writer));
          }
          if (run.endedInTrigger()) {
            throw ChangeError.TRANSACTION_ENDED_IN_TRIGGER.error();
          }
          report.accept(frame, run.count());
        });
  }

  /**
   * Runs a write as a part of the running statement, and returns its count without reporting it.
   */
  public static long perform(Write write, Frame frame) {
    return new WriteRun(frame).run(new Writer(write));
  }

  public static Action jointly(JointWrites statement) {
    ObjLongConsumer<Frame> report =
        statement.main() instanceof Write write
            ? reporter(write)
            : reporter(RowCount.Kind.SELECT, true);
    JointRun parts = new JointRun(statement);
    return Action.of(
        Action.Kind.WRITES, frame -> report.accept(frame, new WriteRun(frame).run(parts)));
  }

  private static RowCount.Kind kindOf(Write write) {
    return write.events().size() == 1
        ? RowCount.Kind.valueOf(write.events().iterator().next().name())
        : RowCount.Kind.MERGE;
  }

  private static ObjLongConsumer<Frame> reporter(Write write) {
    return reporter(
        kindOf(write), write.returned().stream().anyMatch(output -> output.into() == null));
  }

  private static ObjLongConsumer<Frame> reporter(RowCount.Kind kind, boolean givesRows) {
    return (frame, count) -> {
      Connection connection = frame.connection();
      connection.outcome().counted(count);
      connection.results().rowCount(kind, count, givesRows, connection.settings());
    };
  }

  public static Action truncate(Command.Truncate truncate) {
    Table table = truncate.table();
    return replacingAllRows(
        table,
        frame -> {
          Transaction tables = frame.connection().tables();
          tables.truncate(table);
          for (TableColumn column : table.columns()) {
            if (column.identity() != null) {
              tables.restart(table, column.identity().start());
            }
          }
        });
  }

  public static Action restore(Command.Restore restore) {
    Evaluation point = Evaluator.compile(restore.asOf(), List.of());
    return replacingAllRows(
        restore.table(),
        frame -> {
          frame
              .connection()
              .tables()
              .restore(
                  restore.table(), new Expr.Constant(point.evaluate(frame), restore.asOf().type()));
          GivenIdentities.noteRestored(frame, restore.table());
        });
  }

  private static Action replacingAllRows(Table table, Consumer<Frame> work) {
    ViewGuard.requireChangeable(table);
    return Action.of(
        Action.Kind.WRITES,
        frame -> {
          frame.connection().transactions().lockWhole(table);
          work.accept(frame);
          frame.connection().outcome().counted(0);
        });
  }
}
