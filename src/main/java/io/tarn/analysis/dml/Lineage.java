package io.tarn.analysis.dml;

import io.tarn.ir.error.ChangeError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the columns of a view or common table down to the table that they come from. */
final class Lineage {
  private Lineage() {}

  /** A column of a table, by its place. */
  record Origin(Plan.Scan scan, int place) {}

  /** Null for a column that is computed or constant. */
  static @Nullable Origin of(Column column, Plan plan, String target) {
    return switch (plan) {
      case Plan.Scan scan ->
          scan.asOf() == null ? new Origin(scan, scan.values().indexOf(column)) : null;
      case Plan.Locking(Plan.Scan scan, _) -> of(column, scan, target);
      case Plan.Project project -> {
        Expr value = project.outputs().get(project.columns().indexOf(column)).value();
        yield value instanceof Column source
            ? within(source, project.input(), target)
            : recomputed(column, project, target);
      }
      case Plan.Filter filter -> of(column, filter.input(), target);
      case Plan.Sort sort -> of(column, sort.input(), target);
      case Plan.Limit limit -> of(column, limit.input(), target);
      case Plan.Window window -> within(column, window.input(), target);
      case Plan.Join join ->
          of(column, join.left().columns().contains(column) ? join.left() : join.right(), target);
      case Plan.Aggregate _, Plan.Shared _ -> throw ChangeError.TARGET_HAS_GROUPS.error(target);
      default -> null;
    };
  }

  /** A computed column that is not deterministic is worked out again just above its scan. */
  private static @Nullable Origin recomputed(Column column, Plan.Project project, String target) {
    int place = project.columns().indexOf(column);
    Plan input =
        project.input() instanceof Plan.Locking(Plan.Scan scan, _) ? scan : project.input();
    return input instanceof Plan.Scan scan
            && scan.table()
                .column(column.name())
                .filter(
                    own -> own.computed() != null && scan.table().columns().indexOf(own) == place)
                .isPresent()
        ? of(scan.values().get(place), scan, target)
        : null;
  }

  private static @Nullable Origin within(Column column, Plan input, String target) {
    return input.columns().contains(column) ? of(column, input, target) : null;
  }

  /** Puts a scan that gives row ids in the place of another, and passes all its columns up. */
  static Plan carry(Plan plan, Plan.Scan identified) {
    return new Rewriter() {
      @Override
      public Expr expr(Expr expr) {
        return expr;
      }

      @Override
      public Plan plan(Plan original) {
        Plan part = original instanceof Plan.Locking(Plan.Scan scan, _) ? scan : original;
        if (part instanceof Plan.Scan scan && scan.values().equals(identified.values())) {
          return identified;
        }
        Plan copy = super.plan(original);
        if (copy instanceof Plan.Project project
            && project.input().columns().contains(identified.rowId())) {
          Set<Computed> outputs = new LinkedHashSet<>(project.outputs());
          outputs.addAll(Computed.passing(identified.columns()));
          return new Plan.Project(project.input(), List.copyOf(outputs));
        }
        return copy;
      }
    }.plan(plan);
  }

  /** Whether a join could give a row of the scan more than once, or a row without it. */
  static boolean isJoined(Plan plan, Column rowId) {
    return Contents.of(plan)
        .plans()
        .anyMatch(part ->
            part instanceof Plan.Join join
                && join.kind() != Plan.JoinKind.SEMI
                && join.kind() != Plan.JoinKind.ANTI
                && join.columns().contains(rowId));
  }
}
