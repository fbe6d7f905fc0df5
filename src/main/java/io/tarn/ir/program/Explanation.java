package io.tarn.ir.program;

import io.tarn.ir.plan.Column;
import io.tarn.ir.type.Type;
import java.util.List;

/** Tells the client how a statement runs. */
public record Explanation(Deferred<Command> statement, Kind kind) implements Command {
  /** What is told. */
  public enum Kind {
    /** Where it would run, with the engine's SQL and plan. Nothing runs. */
    PLAN,
    /** The same, and then the rows and time of a run. */
    MEASURED_PLAN,
    /** What each line took in a run, of the statement and of all the code that it called. */
    PROFILE
  }

  private static final List<Column> PLAN_COLUMNS = List.of(Column.fresh("QUERY PLAN", Type.STRING));

  private static final List<Column> PROFILE_COLUMNS =
      List.of(
          Column.fresh("routine", Type.STRING),
          Column.fresh("line", Type.Int.INT32),
          Column.fresh("executions", Type.Int.INT64),
          Column.fresh("total_ms", new Type.Decimal(18, 3)),
          Column.fresh("own_ms", new Type.Decimal(18, 3)),
          Column.fresh("rows", Type.Int.INT64),
          Column.fresh("engine_executions", Type.Int.INT64),
          Column.fresh("source", Type.STRING));

  public List<Column> columns() {
    return kind == Kind.PROFILE ? PROFILE_COLUMNS : PLAN_COLUMNS;
  }
}
