package io.tarn.runtime.write;

import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.JointWrites;
import io.tarn.ir.program.Write;
import io.tarn.runtime.Queries;
import io.tarn.tables.RowBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs {@link JointWrites}: every part finds its rows before any of them changes a table. */
final class JointRun {
  private final WriteRun run;
  private final Map<Long, RowBatch> returned = new HashMap<>();
  private final List<WriteRun.Applied> changes = new ArrayList<>();

  private final Rewriter filling =
      new Rewriter() {
        @Override
        public Plan plan(Plan part) {
          return part instanceof Plan.PreviousRows(long id, var columns)
                  && returned.get(id) instanceof RowBatch rows
              ? run.plan(rows, columns)
              : super.plan(part);
        }
      };

  JointRun(WriteRun run) {
    this.run = run;
  }

  /** Returns the count that the statement reports. */
  long run(JointWrites statement) {
    statement.parts().forEach(part -> new Writer(part.write()).lock(run));
    if (statement.source()
        instanceof JointWrites.Source(Plan rows, Plan.PreviousRows placeholder)) {
      returned.put(placeholder.id(), run.rowsOf(new Queries(rows)));
    }
    long counted = 0;
    for (JointWrites.Part part : statement.parts()) {
      WriteRun.Applied change = evaluate(part.write());
      counted += part.isCounted() ? change.rows().count() : 0;
      if (!part.write().returned().isEmpty()) {
        returned.put(part.returned().id(), change.writer().returned(run, change.rows()));
      }
    }
    if (statement.main() instanceof Write write) {
      WriteRun.Applied change = evaluate(write);
      run.applyTogether(changes);
      return counted + change.writer().output(run, change.rows());
    }
    Plan query = ((Command.Query) statement.main()).plan();
    RowBatch rows = run.rowsOf(new Queries(filling.plan(query)));
    run.applyTogether(changes);
    run.send(rows, query.columns());
    return rows.count();
  }

  private WriteRun.Applied evaluate(Write write) {
    Writer writer = new Writer(write.reading(filling::plan));
    changes.add(new WriteRun.Applied(writer, run.rowsOf(writer.prepare(run))));
    return changes.getLast();
  }
}
