package io.tarn.runtime.write;

import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Write;
import io.tarn.runtime.Actions;
import io.tarn.runtime.Frame;
import io.tarn.runtime.Queries;
import io.tarn.runtime.Results;
import io.tarn.tables.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the step that comes before a write's plan. */
final class Feeding {
  private final Write.Feed feed;
  private final Function<WriteRun, RowBatch> step;

  Feeding(Write.Feed feed) {
    this.feed = feed;
    this.step =
        switch (feed) {
          case Write.Staged staged -> staged.steps().isEmpty() ? held(staged) : stepped(staged);
          case Write.Arbitrated upsert -> new Arbitration(upsert)::rows;
          case Write.Logged _ ->
              throw new IllegalArgumentException("has a run of its own: " + feed);
          case Write.Sent sent -> run -> ClientCopy.rows(run, sent);
          case Write.Captured captured -> captured(captured);
        };
  }

  /** Whether it may take any time, as a call or a client may. */
  boolean mayWait() {
    return feed instanceof Write.Captured || feed instanceof Write.Sent;
  }

  Plan.PreviousRows placeholder() {
    return feed.into();
  }

  RowBatch rows(WriteRun run) {
    return step.apply(run);
  }

  private static Function<WriteRun, RowBatch> held(Write.Staged staged) {
    Queries source = new Queries(staged.plan());
    return run -> run.rowsOf(source);
  }

  private static Function<WriteRun, RowBatch> stepped(Write.Staged staged) {
    Queries source = new Queries(staged.plan());
    List<Column> layout = staged.into().columns();
    List<Evaluation> values =
        staged.steps().stream()
            .map(step -> Evaluator.compile(step.value().value(), layout))
            .toList();
    return run -> {
      Frame frame = run.frame();
      List<@Nullable Object[]> rows = new ArrayList<>();
      for (@Nullable Object[] found : source.list(frame)) {
        frame.connection().poll();
        @Nullable Object[] row = Arrays.copyOf(found, layout.size());
        for (int i = 0; i < values.size(); i++) {
          Write.Step step = staged.steps().get(i);
          row[found.length + i] = values.get(i).evaluate(frame, row);
          if (step.slot() != null) {
            frame.set(step.slot(), row[found.length + i], step.value().column().type());
          }
        }
        rows.add(row);
      }
      return new RowBatch.Listed(rows);
    };
  }

  private static Function<WriteRun, RowBatch> captured(Write.Captured captured) {
    Consumer<Frame> call = Actions.prepare(captured.call());
    return run -> {
      Frame frame = run.frame();
      Results results = frame.connection().results();
      if (results.isCapturing()) {
        throw ChangeError.NESTED_INSERT_EXEC.error();
      }
      List<@Nullable Object[]> rows = new ArrayList<>();
      List<SqlException> failures = new ArrayList<>();
      results.capturing(
          (columns, result) -> {
            List<@Nullable Object[]> given = Queries.toList(result, columns.size());
            // A row that does not fit is the INSERT's error, not that of the procedure's query.
            try {
              rows.addAll(converted(captured, columns).list(frame, given));
            } catch (SqlException e) {
              failures.add(e);
            }
          },
          () -> frame.connection().transactions().inInsert(() -> call.accept(frame)));
      if (!failures.isEmpty()) {
        throw failures.getFirst();
      }
      return new RowBatch.Listed(rows);
    };
  }

  private static Selection converted(Write.Captured captured, List<Column> given) {
    List<Column> columns = given.stream().map(Column::copy).toList();
    return new Selection(
        columns,
        Expr.TRUE,
        captured.conversion().apply(columns).stream()
            .map(value -> Computed.fresh("", value))
            .toList());
  }
}
