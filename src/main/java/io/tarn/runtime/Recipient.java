package io.tarn.runtime;

import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.program.ResultRows;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes rows to a {@link Delivery}'s destination. */
final class Recipient {
  private final Delivery.Sink destination;
  private @Nullable Fitting latest;

  /** What is done with each row of some columns. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Fitting(List<Column> columns, Evaluation[] values, Command.Assign[] assignments) {}

  Recipient(Delivery.Sink destination) {
    this.destination = destination;
  }

  static Action action(Delivery delivery) {
    Recipient recipient = new Recipient(delivery.destination());
    if (delivery.source() instanceof Command.Query(Plan plan)) {
      Queries query = new Queries(recipient.needed(plan));
      List<Column> columns = plan.columns();
      return Action.of(
          Action.Kind.READS,
          frame -> {
            try (Rows rows = query.open(frame)) {
              frame.connection().outcome().counted(recipient.take(frame, columns, rows));
            }
          });
    }
    Consumer<Frame> source = Actions.prepare(Deferred.of(delivery.source()));
    return Action.of(Action.Kind.WRITES, frame -> recipient.capture(frame, source));
  }

  /** Runs a statement, and gives a query of the rows that it sent last. */
  static Queries held(Command source, Frame frame) {
    Result result = Result.of(frame, running -> Actions.perform(source, running));
    if (result == null) {
      throw RoutineError.CURSOR_NEEDS_QUERY.error();
    }
    return new Queries(new Plan.SessionScan((_, _) -> result.rows(), List.of(), result.columns()));
  }

  private record Result(List<Column> columns, List<@Nullable Object[]> rows) {
    static @Nullable Result of(Frame frame, Consumer<Frame> statement) {
      @Nullable Result[] last = {null};
      frame
          .connection()
          .results()
          .capturing(
              (columns, rows) ->
                  last[0] = new Result(columns, Queries.toList(rows, columns.size())),
              () -> statement.accept(frame));
      return last[0];
    }
  }

  private void capture(Frame frame, Consumer<Frame> statement) {
    frame.connection().outcome().counted(0);
    if (destination instanceof Delivery.Nowhere) {
      frame
          .connection()
          .results()
          .capturing((_, rows) -> count(rows), () -> statement.accept(frame));
    } else if (Result.of(frame, statement) instanceof Result(var columns, var rows)) {
      take(frame, columns, Rows.of(rows));
      frame.connection().outcome().counted(rows.size());
    } else {
      throw destination instanceof Delivery.IntoVariables
          ? BlockError.NOTHING_FOR_INTO.error()
          : BlockError.MISUSED_STATEMENT.error("query does not return tuples");
    }
  }

  /** Variables need one row, and a second only to know that there is one. */
  private Plan needed(Plan plan) {
    return destination instanceof Delivery.IntoVariables into
        ? new Plan.Limit(plan, null, Expr.bigint(into.expectation().refusesSecond() ? 2 : 1))
        : plan;
  }

  /** Returns how many rows it took. */
  long take(Frame frame, List<Column> columns, Rows rows) {
    return switch (destination) {
      case Delivery.Nowhere _ -> count(rows);
      case Delivery.IntoResult(int slot, _) -> collect(frame, slot, fitting(columns), rows);
      case Delivery.IntoVariables into -> {
        @Nullable Object[] row = rows.next() ? rows.row(columns.size()) : null;
        if (row == null && into.expectation() == Delivery.Expectation.EXACTLY_ONE) {
          throw BlockError.NO_ROW_FOR_INTO.error().withDetail(detail(into, frame));
        } else if (row != null && into.expectation().refusesSecond() && rows.next()) {
          throw BlockError.SEVERAL_ROWS_FOR_INTO
              .error()
              .withDetail(detail(into, frame))
              .withHint("Make sure the query returns a single row, or use LIMIT 1.");
        } else if (row != null || into.expectation() != Delivery.Expectation.IF_ANY) {
          assign(frame, columns, row);
        }
        yield row == null ? 0 : 1;
      }
    };
  }

  private static @Nullable String detail(Delivery.IntoVariables into, Frame frame) {
    return (String) Actions.compile(into.detail()).evaluate(frame);
  }

  /** Sets the variables from a row, or with none from NULLs. */
  void assign(Frame frame, List<Column> columns, @Nullable Object @Nullable [] row) {
    Fitting fitting = fitting(columns);
    @Nullable Object[] values = row == null ? new Object[columns.size()] : row;
    for (int i = 0; i < fitting.values().length; i++) {
      Command.Assign assign = fitting.assignments()[i];
      frame.set(assign.slot(), fitting.values()[i].evaluate(frame, values), assign.value().type());
    }
  }

  private static long count(Rows rows) {
    long count = 0;
    while (rows.next()) {
      count++;
    }
    return count;
  }

  private static long collect(Frame frame, int slot, Fitting fitting, Rows rows) {
    ResultRows result = ResultRows.of(frame.variable(slot));
    frame.set(slot, result, Type.Simple.DYNAMIC);
    long count = 0;
    for (; rows.next(); count++) {
      result
          .rows()
          .add(Evaluator.values(fitting.values(), frame, rows.row(fitting.columns().size())));
    }
    return count;
  }

  @SuppressWarnings("ReferenceEquality")
  private Fitting fitting(List<Column> columns) {
    if (latest == null || latest.columns() != columns) {
      latest =
          latest != null && Column.fields(latest.columns()).equals(Column.fields(columns))
              ? new Fitting(columns, latest.values(), latest.assignments())
              : fit(columns);
    }
    return latest;
  }

  private Fitting fit(List<Column> columns) {
    // A query may give one column twice, and an evaluation finds a column by its identity.
    List<Column> layout = columns.stream().map(Column::copy).toList();
    List<Command.Assign> assignments =
        destination instanceof Delivery.IntoVariables into
            ? into.assignments().apply(layout)
            : List.of();
    List<Expr> values =
        destination instanceof Delivery.IntoResult into
            ? into.conversion().apply(layout)
            : assignments.stream().map(Command.Assign::value).toList();
    return new Fitting(
        columns,
        values.stream().map(value -> Evaluator.compile(value, layout)).toArray(Evaluation[]::new),
        assignments.toArray(Command.Assign[]::new));
  }
}
