package io.tarn.runtime.materialized;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Coverage;
import io.tarn.ir.schema.Coverage.Batch;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import io.tarn.tables.Transaction;
import io.tarn.tables.iceberg.StoredColumn;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** The hidden table that keeps a view's partial results, and in its definition what they cover. */
record PartialsTable(Table table) {
  private static final TableColumn TAG = TableColumn.plain(1, "batch", Type.Int.INT64, "");

  static boolean canHold(List<Column> columns) {
    Iterator<Integer> ids = Stream.iterate(TAG.id() + 1, id -> id + 1).iterator();
    try {
      StoredColumn.check(
          new Table(
              Identity.of(0, CatalogObject.ROOT, ""),
              Table.Kind.STORED,
              columnsFor(columns, ids::next),
              List.of(),
              List.of()));
      return true;
    } catch (SqlException _) {
      return false;
    }
  }

  private static List<TableColumn> columnsFor(List<Column> values, IntSupplier ids) {
    List<TableColumn> columns = new ArrayList<>(List.of(TAG));
    for (Column value : values) {
      int id = ids.getAsInt();
      columns.add(TableColumn.plain(id, "value_" + id, value.type(), ""));
    }
    return columns;
  }

  /** A view's table, with no rows and these columns after the tag. */
  static PartialsTable emptied(Transaction tables, Table view, List<Column> values) {
    Table old = tables.catalog().partialsOf(view);
    if (old == null) {
      old =
          new Table(
              Identity.of(tables.newObjectId(), CatalogObject.ROOT, Long.toString(view.id())),
              Table.Kind.STORED,
              List.of(TAG),
              List.of(),
              List.of(),
              List.of(new Facet.Partials(view.id(), Coverage.of(null))));
      tables.put(old);
    } else {
      tables.truncate(old);
    }
    Table present = old;
    if (present.columns().stream()
        .skip(1)
        .map(TableColumn::type)
        .toList()
        .equals(values.stream().map(Column::type).toList())) {
      return new PartialsTable(present);
    }
    Table table =
        new Table(
            old.identity(),
            old.kind(),
            columnsFor(values, () -> tables.newColumnId(present)),
            List.of(),
            List.of(),
            old.facets());
    tables.put(table);
    return new PartialsTable(table);
  }

  void record(Transaction tables, Table view, Coverage coverage) {
    tables.put(
        new Table(
            table.identity(),
            table.kind(),
            table.columns(),
            List.of(),
            List.of(),
            List.of(new Facet.Partials(view.id(), coverage))));
  }

  /** All partial results, without their tags. */
  Plan rows() {
    return untagged(Plan.Scan.of(table));
  }

  Plan rowsOf(List<Batch> batches) {
    return untagged(tagged(Plan.Scan.of(table), batches));
  }

  /** A plan of one column, with the ids of some batches' rows. */
  Plan idsOf(List<Batch> batches) {
    Column id = Column.fresh("", Type.Int.INT64);
    return Plan.select(
        tagged(new Plan.Scan(table, Plan.Scan.of(table).values(), id, null), batches), List.of(id));
  }

  private static Plan tagged(Plan.Scan scan, List<Batch> batches) {
    List<Expr> tags = Batch.joining(batches).tags().stream().<Expr>map(Expr::bigint).toList();
    return new Plan.Filter(
        scan, tags.isEmpty() ? Expr.FALSE : new Expr.InList(scan.values().getFirst(), tags));
  }

  private static Plan untagged(Plan rows) {
    return Plan.select(rows, rows.columns().subList(1, rows.columns().size()));
  }

  /** Partial results as rows of the table. */
  static Plan withTag(Plan partials, long tag) {
    return new Plan.Project(
        partials,
        Stream.concat(
                Stream.of(Computed.fresh("", Expr.bigint(tag))),
                Computed.passing(partials.columns()).stream())
            .toList());
  }
}
