package io.tarn.runtime.write;

import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.runtime.Frame;
import io.tarn.tables.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some values of some of a statement's changed rows, wherever those are. */
final class Selection {
  private final List<Column> layout;
  private final Expr filter;
  private final List<Computed> outputs;
  private final boolean keepsAll;
  private final Evaluation test;
  private final Evaluation[] values;

  Selection(List<Column> layout, Expr filter, List<Computed> outputs) {
    this.layout = layout;
    this.filter = filter;
    this.outputs = outputs;
    this.keepsAll = filter.equals(Expr.TRUE) && outputs.equals(Computed.passing(layout));
    this.test = Evaluator.compile(filter, layout);
    this.values =
        outputs.stream()
            .map(output -> Evaluator.compile(output.value(), layout))
            .toArray(Evaluation[]::new);
  }

  static Selection of(List<Column> layout, Expr filter, List<Column> columns) {
    return new Selection(layout, filter, Computed.passing(columns));
  }

  List<Column> columns() {
    return Computed.columnsOf(outputs);
  }

  /** Whether it gives the rows as they are. */
  boolean keepsAll() {
    return keepsAll;
  }

  List<@Nullable Object[]> list(Frame frame, List<@Nullable Object[]> rows) {
    if (keepsAll) {
      return rows;
    }
    List<@Nullable Object[]> selected = new ArrayList<>(rows.size());
    for (@Nullable Object[] row : rows) {
      if (test.holds(frame, row)) {
        selected.add(Evaluator.values(values, frame, row));
      }
    }
    return selected;
  }

  /** A closed plan. */
  Plan plan(WriteRun run, RowBatch rows) {
    return run.close(new Plan.Project(filtered(run, rows), outputs));
  }

  private Plan filtered(WriteRun run, RowBatch rows) {
    Plan all = run.plan(rows, layout);
    return filter.equals(Expr.TRUE) ? all : new Plan.Filter(all, filter);
  }

  long count(WriteRun run, RowBatch rows) {
    if (filter.equals(Expr.TRUE)) {
      return rows.count();
    }
    if (rows instanceof RowBatch.Listed(var listed)) {
      return listed.stream().filter(row -> test.holds(run.frame(), row)).count();
    }
    Computed count = Computed.rowCount();
    Plan counting = new Plan.Aggregate(filtered(run, rows), List.of(), List.of(), List.of(count));
    return (Long) Objects.requireNonNull(run.query(counting).getFirst()[0]);
  }

  RowBatch batch(WriteRun run, RowBatch rows) {
    return rows instanceof RowBatch.Listed(var listed)
        ? new RowBatch.Listed(list(run.frame(), listed))
        : new RowBatch.Planned(count(run, rows), plan(run, rows));
  }

  void insertInto(Table table, WriteRun run, RowBatch rows) {
    if (rows instanceof RowBatch.Listed(var listed)) {
      run.tables().insert(table, list(run.frame(), listed));
    } else {
      run.tables().insert(table, plan(run, rows));
    }
  }
}
