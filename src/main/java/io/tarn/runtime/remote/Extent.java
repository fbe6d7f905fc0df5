package io.tarn.runtime.remote;

import io.tarn.ir.lake.PlainText;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.EngineChoice;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.lake.ParquetCopies;
import io.tarn.tables.iceberg.ParquetFacts;
import java.nio.file.Path;
import java.util.List;

/** How much a closed plan reads. */
final class Extent {
  /** A guess, since text has no count of its rows. */
  private static final long BYTES_PER_LINE = 100;

  private Extent() {}

  static Route route(Plan plan, EngineChoice choice, RemoteEngine engine) {
    long rows = rowsRead(plan);
    String reads = "it reads " + rows + (rows == 1 ? " row" : " rows");
    return rows < choice.minimumRows()
        ? Route.local(
            Route.Ground.SMALL,
            reads
                + ", fewer than the "
                + choice.minimumRows()
                + " from which "
                + engine.name()
                + " is used")
        : new Route(Route.Ground.LARGE, engine.name(), reads);
  }

  /** The rows of the files that are left after pruning, and those that are held. */
  private static long rowsRead(Plan plan) {
    return Contents.of(plan).plans().mapToLong(Extent::ownRows).sum();
  }

  /** The same, without those that DuckDB holds and would have to write out for another engine. */
  static long rowsInFiles(Plan plan) {
    return Contents.of(plan)
        .plans()
        .filter(node -> !(node instanceof Plan.Held))
        .mapToLong(Extent::ownRows)
        .sum();
  }

  static long ownRows(Plan node) {
    return switch (node) {
      case Plan.Held held -> held.relation().rowCount();
      case Plan.DataFiles files -> rowsIn(files.files());
      case Plan.ParquetFiles files -> rowsIn(files.files());
      case Plan.TextFiles(_, _, _, PlainText plain) when plain != null ->
          plain.files().stream().mapToLong(file -> file.toFile().length()).sum() / BYTES_PER_LINE;
      default -> 0;
    };
  }

  private static long rowsIn(List<Path> files) {
    return ParquetCopies.outlines(files).stream()
        .mapToLong(file -> ParquetFacts.of(file.footer()).rowCount())
        .sum();
  }

  /**
   * Whether it only picks the rows of one table that equal some value. An anti-join drops deleted
   * rows.
   */
  static boolean isLookUp(Plan plan) {
    List<Plan> nodes = Contents.of(plan).plans().toList();
    return nodes.stream()
            .anyMatch(node -> node instanceof Plan.Filter filter && isKeyed(filter.condition()))
        && nodes.stream()
            .allMatch(node ->
                switch (node) {
                  case Plan.Join join -> join.kind() == Plan.JoinKind.ANTI;
                  case Plan.Aggregate _, Plan.Window _, Plan.Recursive _, Plan.Expand _ -> false;
                  default -> true;
                });
  }

  private static boolean isKeyed(Expr condition) {
    return switch (condition) {
      case Expr.And(var operands) -> operands.stream().anyMatch(Extent::isKeyed);
      case Expr.Compare(Comparison operator, Expr left, Expr right) ->
          operator == Comparison.EQUAL
              && (left instanceof Expr.Constant || right instanceof Expr.Constant);
      default -> false;
    };
  }
}
