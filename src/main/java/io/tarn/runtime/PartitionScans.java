package io.tarn.runtime;

import io.tarn.analysis.dml.PartitionKeys;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Puts the scans of a partitioned table's leaves in the place of its own. */
public final class PartitionScans extends Rewriter {
  private final Catalog catalog;

  private PartitionScans(Catalog catalog) {
    this.catalog = catalog;
  }

  public static Plan expand(Plan plan, Catalog catalog) {
    return Contents.of(plan)
            .plans()
            .anyMatch(part -> part instanceof Plan.Scan scan && scan.table().isPartitioned())
        ? new PartitionScans(catalog).plan(plan)
        : plan;
  }

  @Override
  public Plan plan(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan when scan.table().isPartitioned() -> union(scan, leaf -> leaf);
      case Plan.Locking(Plan.Scan scan, boolean waits) when scan.table().isPartitioned() ->
          union(scan, part -> new Plan.Locking(part, waits));
      default -> super.plan(plan);
    };
  }

  private Plan union(Plan.Scan whole, Function<Plan.Scan, Plan> reading) {
    if (whole.asOf() != null) {
      throw GeneralError.UNSUPPORTED
          .error("reading the past of a partitioned table")
          .withHint("Read that of a partition.");
    }
    List<Plan> leaves = new ArrayList<>();
    for (Table leaf : catalog.leaves(whole.table())) {
      Plan.Scan scan =
          new Plan.Scan(
              leaf,
              Plan.Scan.of(leaf).values(),
              whole.rowId() == null ? null : whole.rowId().copy(),
              null);
      List<Column> columns =
          new ArrayList<>(PartitionKeys.asRowOf(whole.table(), leaf, scan.values()));
      columns.addAll(scan.columns().subList(scan.values().size(), scan.columns().size()));
      leaves.add(Plan.select(reading.apply(scan), columns));
    }
    return leaves.isEmpty()
        ? new Plan.Values(whole.columns(), List.of())
        : new Plan.UnionAll(whole.columns(), leaves);
  }

  /**
   * A closed union without the inputs that have no rows, such as partitions with no wanted file.
   */
  static Plan withoutEmpty(Plan.UnionAll union) {
    List<Plan> filled = union.inputs().stream().filter(input -> !isEmpty(input)).toList();
    return filled.isEmpty()
        ? new Plan.Values(union.columns(), List.of())
        : new Plan.UnionAll(union.columns(), filled);
  }

  private static boolean isEmpty(Plan plan) {
    return plan instanceof Plan.Project project
        ? isEmpty(project.input())
        : plan instanceof Plan.Values values && values.rows().isEmpty();
  }
}
