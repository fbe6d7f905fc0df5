package io.tarn.tables;

import com.google.common.math.LongMath;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.lake.ParquetCopies;

/** Where the rows of a plan go, judging by how many its sources could give. */
enum InsertRoute {
  /** Into the row buffer, with one call of the engine. */
  BUFFER,
  /** Into a relation, until the commit. */
  RELATION,
  /** Straight into Parquet files. */
  FILES;

  private static final long MOST_BUFFERED_ROWS = 2000;
  private static final long MOST_HELD_ROWS = 1 << 15;

  /** A small Parquet file is mostly footer. */
  private static final long BYTES_PER_ROW = 8;

  static InsertRoute of(Plan rows, Table table) {
    long estimate = estimate(rows);
    if (estimate <= MOST_BUFFERED_ROWS) {
      return BUFFER;
    }
    // Nothing changes a refresh's rows before its commit, so holding them would only copy them.
    boolean areFinal = table.isMaterializedView() || table.facet(Facet.Partials.class) != null;
    return (estimate > MOST_HELD_ROWS || areFinal)
            && table.kind() == Table.Kind.STORED
            && table.partitioning().isEmpty()
        ? FILES
        : RELATION;
  }

  private static long estimate(Plan plan) {
    return switch (plan) {
      case Plan.Values values -> values.rows().size();
      case Plan.Held held -> held.relation().rowCount();
      case Plan.DataFiles files ->
          ParquetCopies.outlines(files.files()).stream()
                  .mapToLong(file -> file.footer().toFile().length())
                  .sum()
              / BYTES_PER_ROW;
      case Plan.Filter filter -> estimate(filter.input());
      case Plan.Project project -> estimate(project.input());
      case Plan.Window window -> estimate(window.input());
      case Plan.Sort sort -> estimate(sort.input());
      case Plan.Aggregate aggregate ->
          aggregate.keys().isEmpty() ? 1 : Math.min(estimate(aggregate.input()), MOST_HELD_ROWS);
      case Plan.Limit limit ->
          limit.count() instanceof Expr.Constant(Long count, _)
              ? Math.min(count, estimate(limit.input()))
              : estimate(limit.input());
      case Plan.Join join ->
          join.condition() instanceof Expr.Constant
              ? LongMath.saturatedMultiply(estimate(join.left()), estimate(join.right()))
              : Math.max(estimate(join.left()), estimate(join.right()));
      case Plan.UnionAll union ->
          union.inputs().stream().mapToLong(InsertRoute::estimate).max().orElse(0);
      case Plan.Expand expand -> Math.max(estimate(expand.input()), MOST_HELD_ROWS);
      case Plan.TableCall _, Plan.Recursive _ -> MOST_HELD_ROWS;
      default -> Long.MAX_VALUE;
    };
  }
}
