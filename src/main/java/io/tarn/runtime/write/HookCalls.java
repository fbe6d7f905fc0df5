package io.tarn.runtime.write;

import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Write;
import io.tarn.runtime.Frame;
import io.tarn.tables.RowBatch;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls the functions of the triggers that come before a statement, and after its changes. */
final class HookCalls {
  private final Write write;
  private final List<Column> layout;
  private final List<Compiled> first;
  private final List<Compiled> eachRow;
  private final List<Compiled> last;

  private record Compiled(Write.Hook hook, Evaluation condition, Evaluation call) {
    void fire(Frame frame, @Nullable Object[] values) {
      if (!Boolean.TRUE.equals(condition.evaluate(frame, values))) {
        return;
      }
      Consumer<Frame> calling = caller -> call.evaluate(caller, values);
      boolean mayWait = Objects.requireNonNull(hook.trigger().call()).standing().isDeferrable();
      if (!mayWait || !frame.connection().commitWork().postpone(hook.trigger(), calling)) {
        calling.accept(frame);
      }
    }
  }

  HookCalls(Write write, Write.Hooks hooks) {
    this.write = write;
    this.layout = Stream.concat(hooks.tables().stream(), write.rows().columns().stream()).toList();
    this.first = hooks.first().stream().map(hook -> compile(hook, Expr.TRUE)).toList();
    this.last = hooks.last().stream().map(hook -> compile(hook, Expr.TRUE)).toList();
    this.eachRow =
        hooks.eachRow().stream()
            .map(hook -> compile(hook, write.layout().is(hook.event())))
            .toList();
  }

  private Compiled compile(Write.Hook hook, Expr concerned) {
    return new Compiled(
        hook,
        Evaluator.compile(Expr.choose(concerned, hook.condition(), Expr.FALSE), layout),
        Evaluator.compile(hook.call(), layout));
  }

  void before(WriteRun run) {
    first.forEach(each -> each.fire(run.frame(), Evaluation.NO_ROW));
  }

  void after(WriteRun run, RowBatch rows) {
    try (TransitionTables tables = new TransitionTables(run, write, rows)) {
      afterEach(run, rows, tables);
      call(run, last, tables, Evaluation.NO_ROW);
    }
  }

  /**
   * For a statement that makes its changes in several goes: after one of them, or else after all.
   */
  void afterPart(WriteRun run, RowBatch rows, boolean isEnd) {
    try (TransitionTables tables = new TransitionTables(run, write, rows)) {
      if (isEnd) {
        call(run, last, tables, Evaluation.NO_ROW);
      } else {
        afterEach(run, rows, tables);
      }
    }
  }

  private void afterEach(WriteRun run, RowBatch rows, TransitionTables tables) {
    if (eachRow.isEmpty() || rows.count() == 0) {
      return;
    }
    var _ =
        run.mutating(
            write.table(),
            () -> {
              for (@Nullable Object[] row : run.list(rows, write.rows().columns())) {
                run.frame().connection().poll();
                call(run, eachRow, tables, row);
              }
              return rows;
            });
  }

  private static void call(
      WriteRun run, List<Compiled> hooks, TransitionTables tables, @Nullable Object[] row) {
    @Nullable Object[] values = new Object[row.length + 2];
    System.arraycopy(row, 0, values, 2, row.length);
    for (Compiled each : hooks) {
      if (each.hook().readsTables()) {
        TransitionTables.Pair pair = tables.of(each.hook().event());
        values[0] = pair.deleted();
        values[1] = pair.inserted();
      }
      each.fire(run.frame(), values);
    }
  }
}
