package io.tarn.runtime.write;

import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Write;
import io.tarn.runtime.Queries;
import io.tarn.tables.RowBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query over the rows of an earlier step. For a few rows in the JVM it is prepared only once. */
final class FedQuery {
  private final Plan plan;
  private final Plan.PreviousRows placeholder;
  private @Nullable Queries overListed;
  private List<@Nullable Object[]> listed = List.of();

  FedQuery(Plan plan, Plan.PreviousRows placeholder) {
    this.plan = plan;
    this.placeholder = placeholder;
  }

  /** The query lasts until the statement ends. */
  Queries over(WriteRun run, RowBatch batch) {
    if (!(batch instanceof RowBatch.Listed(var rows)) || rows.size() > Writer.MOST_LISTED_ROWS) {
      return new Queries(Write.fill(plan, placeholder, run.plan(batch, placeholder.columns())));
    }
    // A function or trigger may run this statement again before it has ended.
    List<@Nullable Object[]> outer = listed;
    run.closeAtEnd(() -> listed = outer);
    listed = rows;
    if (overListed == null) {
      Plan source = new Plan.SessionScan((_, _) -> listed, List.of(), placeholder.columns());
      overListed = new Queries(Write.fill(plan, placeholder, source));
    }
    return overListed;
  }
}
