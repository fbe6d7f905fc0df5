package io.tarn.tables;

import io.tarn.ir.error.TableError;
import io.tarn.ir.plan.Bags;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.tables.iceberg.FilePlans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows in which two committed states of a table differ, from the files in which they do.
 */
final class StateDifference {
  private StateDifference() {}

  /** The version is null for a table that has never been committed. */
  static Plan read(Plan.Changes changes, @Nullable TableVersion version, ReadScopes scopes) {
    Table table = changes.table();
    List<FileSegment> from = files(table, version, changes.from(), List::of);
    List<FileSegment> to =
        files(table, version, changes.to(), () -> version == null ? List.of() : version.files());
    List<Plan> rows =
        changes.gained() ? onlyIn(table, to, from, scopes) : onlyIn(table, from, to, scopes);
    List<Plan> others =
        changes.gained() ? onlyIn(table, from, to, scopes) : onlyIn(table, to, from, scopes);
    // A row that has only moved to another file is no change.
    return Plans.union(
        rows.isEmpty() || others.isEmpty()
            ? rows
            : List.of(Bags.unpaired(Plans.union(rows), Plans.union(others))),
        changes.columns());
  }

  private static List<FileSegment> files(
      Table table, @Nullable TableVersion version, Expr point, Supplier<List<FileSegment>> ifNull) {
    Object value = ((Expr.Constant) point).value();
    if (value == null) {
      return ifNull.get();
    }
    if (version == null || version.history().snapshot(value).isEmpty()) {
      throw TableError.NO_SUCH_SNAPSHOT.error(table.name(), value);
    }
    return TableVersion.segments(
        version.history().files(version.history().snapshot(value).orElseThrow()));
  }

  /** The rows at the positions that are in use in some files, and not in others. */
  private static List<Plan> onlyIn(
      Table table, List<FileSegment> files, List<FileSegment> others, ReadScopes scopes) {
    Map<String, FileSegment> byLocation = new HashMap<>();
    others.forEach(other -> byLocation.put(other.file().location(), other));
    List<FileSegment> whole = new ArrayList<>();
    List<FileSegment> shared = new ArrayList<>();
    List<FilePlans.Numbered> thinner = new ArrayList<>();
    for (FileSegment file : files) {
      FileSegment other = byLocation.get(file.file().location());
      if (other == null) {
        whole.add(file);
      } else if (other.file().hasDeletes()
          && !other.file().version().equals(file.file().version())) {
        shared.add(file);
        thinner.add(other.renumbered(file.number()).numbered());
      }
    }
    List<Plan> parts = new ArrayList<>();
    if (!whole.isEmpty()) {
      parts.add(TableContents.of(table, whole).read(scopes));
    }
    if (!shared.isEmpty()) {
      Plan.Scan scan =
          new Plan.Scan(table, Plan.Scan.of(table).values(), FilePlans.idColumn(), null);
      Plan deleted = Plans.union(FilePlans.deletedIds(thinner));
      Expr isDeleted =
          new Expr.Compare(
              Comparison.EQUAL, scan.columns().getLast(), deleted.columns().getFirst());
      parts.add(
          Plan.select(
              new Plan.Join(
                  Plan.JoinKind.SEMI,
                  TableContents.of(table, shared).read(scan, scopes),
                  deleted,
                  isDeleted,
                  false),
              scan.values()));
    }
    return parts;
  }
}
