package io.tarn.analysis.tsql.system;

import io.tarn.analysis.dictionary.ExpressionText;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.TableColumn;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of sys.indexes or sys.stats; with no index, a table's heap. */
record SystemIndex(SystemObject table, Constraint.@Nullable Index index, int number) {
  /** One of an index's columns: its place among all of them, and its place in the key or else 0. */
  record Part(
      SystemIndex index, SystemColumn column, int place, int keyPlace, boolean descending) {}

  @Nullable String name() {
    return index == null ? null : index.name();
  }

  boolean has(Constraint.Index.Trait trait) {
    return index != null && index.has(trait);
  }

  boolean is(Constraint.Index.Kind kind) {
    return index != null && index.kind() == kind;
  }

  boolean isStatistics() {
    return has(Constraint.Index.Trait.STATISTICS);
  }

  boolean isUnique() {
    return index != null && index.kind() != Constraint.Index.Kind.PLAIN;
  }

  int type() {
    return index == null
        ? 0
        : (index.clustered() ? 1 : 2) + (has(Constraint.Index.Trait.COLUMNSTORE) ? 4 : 0);
  }

  String typeDescription() {
    return index == null
        ? "HEAP"
        : (index.clustered() ? "CLUSTERED" : "NONCLUSTERED")
            + (has(Constraint.Index.Trait.COLUMNSTORE) ? " COLUMNSTORE" : "");
  }

  @Nullable String filter() {
    return index != null && index.filter() instanceof Code code ? ExpressionText.of(code) : null;
  }

  Stream<Part> parts() {
    if (index == null) {
      return Stream.empty();
    }
    List<Integer> all =
        index.columns().isEmpty()
            ? table.table().columns().stream().map(TableColumn::id).toList()
            : Stream.concat(index.columns().stream(), index.layout().included().stream()).toList();
    int keys = has(Constraint.Index.Trait.COLUMNSTORE) ? 0 : index.columns().size();
    List<Integer> descending = index.layout().descending();
    return IntStream.range(0, all.size())
        .mapToObj(i ->
            new Part(
                this,
                table.field(all.get(i)),
                i + 1,
                i < keys ? i + 1 : 0,
                descending.contains(all.get(i))));
  }

  long rows() {
    return table.inventory().session().rowsIn(table.table());
  }
}
