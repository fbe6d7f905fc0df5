package io.tarn.analysis.routine;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.Trigger;
import java.util.List;
import java.util.Set;

/** What a change does for a trigger that runs for each row, or that sees no rows. */
public interface TriggerCode {
  /** One occasion for it to run. The rows are empty where there is none. */
  record Occasion(
      Trigger.Event event,
      List<Column> before,
      List<Column> after,
      Set<String> assigned,
      List<Column> tables,
      TriggerFunction.Home home) {}

  /** The trigger's WHEN, over the rows before and after; either may be empty. */
  Expr condition(List<Column> before, List<Column> after);

  /** The row of some columns; NULL for none. */
  Expr row(List<Column> columns);

  /** Runs the code, which gives the row to go on with, or NULL to leave it out. */
  Expr call(Occasion occasion);

  boolean readsTransitionTables();
}
