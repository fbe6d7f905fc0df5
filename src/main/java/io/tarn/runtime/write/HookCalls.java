package io.tarn.runtime.write;

import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Write;
import io.tarn.tables.RowBatch;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls the functions of the triggers that come before a statement, and after its changes. */
final class HookCalls {
  private final Write write;
  private final Write.Hooks hooks;
  private final List<Evaluation> first;
  private final List<Evaluation> eachRow;
  private final List<Evaluation> last;

  HookCalls(Write write, Write.Hooks hooks) {
    this.write = write;
    this.hooks = hooks;
    List<Column> layout =
        Stream.concat(hooks.tables().stream(), write.rows().columns().stream()).toList();
    this.first =
        hooks.first().stream().map(hook -> Evaluator.compile(hook.call(), layout)).toList();
    this.last = hooks.last().stream().map(hook -> Evaluator.compile(hook.call(), layout)).toList();
    this.eachRow =
        hooks.eachRow().stream()
            .map(hook ->
                Evaluator.compile(
                    Expr.choose(
                        write.layout().is(hook.event()),
                        hook.call(),
                        Expr.nullOf(hook.call().type())),
                    layout))
            .toList();
  }

  void before(WriteRun run) {
    first.forEach(call -> call.evaluate(run.frame()));
  }

  void after(WriteRun run, RowBatch rows) {
    try (TransitionTables tables = new TransitionTables(run, write, rows)) {
      if (!eachRow.isEmpty() && rows.count() > 0) {
        List<@Nullable Object[]> changed =
            rows instanceof RowBatch.Listed(var listed)
                ? listed
                : run.query(run.plan(rows, write.rows().columns()));
        for (@Nullable Object[] row : changed) {
          run.frame().connection().poll();
          call(run, hooks.eachRow(), eachRow, tables, row);
        }
      }
      call(run, hooks.last(), last, tables, Evaluation.NO_ROW);
    }
  }

  private static void call(
      WriteRun run,
      List<Write.Hook> hooks,
      List<Evaluation> calls,
      TransitionTables tables,
      @Nullable Object[] row) {
    @Nullable Object[] values = new Object[row.length + 2];
    System.arraycopy(row, 0, values, 2, row.length);
    for (int i = 0; i < hooks.size(); i++) {
      if (hooks.get(i).readsTables()) {
        TransitionTables.Pair pair = tables.of(hooks.get(i).event());
        values[0] = pair.deleted();
        values[1] = pair.inserted();
      }
      var _ = calls.get(i).evaluate(run.frame(), values);
    }
  }
}
