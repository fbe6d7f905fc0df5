package io.tarn.analysis.lake;

import io.tarn.analysis.Context;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.query.Range;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.lake.FileColumn;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Openness;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Option;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds OPENROWSET, and the reading of external tables. */
public final class Rowsets {
  private static final Type PATH = Type.Text.nvarchar(1024);

  private Rowsets() {}

  public static Input bind(Context context, FromItem.Rowset rowset) {
    Options options = new Options(rowset.options());
    String source = options.text("data_source");
    FileSet files =
        new FileSet(
            source == null ? null : LakeObjects.dataSource(context, source),
            rowset.paths(),
            null,
            context.permits().actor());
    FileLayout layout = Layouts.ofRowset(context, options);
    options.refuseOthers();
    List<FileColumn> columns = columns(context, rowset, files, layout);
    Plan.FileScan scan = scan(files, layout, columns);
    Range range = Range.of(List.of(), columns.stream().map(FileColumn::column).toList());
    return new Input(
        scan,
        new Range(List.of(), range.fields(), (name, arguments) -> method(scan, name, arguments))
            .as(rowset.alias()));
  }

  private static List<FileColumn> columns(
      Context context, FromItem.Rowset rowset, FileSet files, FileLayout layout) {
    ColumnBinding values = ColumnBinding.of(context, layout);
    if (layout instanceof FileLayout.Whole whole) {
      if (!rowset.columns().isEmpty()) {
        throw GeneralError.UNSUPPORTED.error(
            "a WITH clause with SINGLE_BLOB, SINGLE_CLOB or SINGLE_NCLOB");
      }
      Type text =
          Option.find(rowset.options(), "single_nclob").isPresent()
              ? Type.Text.nvarchar(Type.UNLIMITED)
              : Type.STRING;
      return List.of(
          values.named(
              "BulkColumn",
              whole.charset() == null ? new Type.Binary(Type.UNLIMITED, false) : text));
    }
    return rowset.columns().isEmpty()
        ? context.observe(environment -> environment.inferColumns(files, layout)).stream()
            .map(values::inferred)
            .toList()
        : rowset.columns().stream().map(values::declared).toList();
  }

  /** The rows of files in one of COPY's forms, whose reader gives each field its column's type. */
  public static Plan copied(FileSet files, FileLayout.Copied layout, List<Column> columns) {
    return Plan.select(
        scan(
            files,
            layout,
            columns.stream()
                .map(column ->
                    new FileColumn(
                        column, "", List.of(column.name()), 0, true, (value, _) -> value))
                .toList()),
        columns);
  }

  private static Plan read(Context context, ExternalTable table, ExternalTable.Located located) {
    if (Openness.isOpen(table.columns())) {
      throw GeneralError.UNSUPPORTED.error("an open table with Greenplum's LOCATION");
    }
    RecordTables.refuseAny(table.columns());
    if (located.writable()) {
      throw RelationError.WRONG_OBJECT_TYPE
          .error("cannot read from a WRITABLE external table")
          .withHint("Create the table as READABLE instead.");
    }
    FileSet files =
        new FileSet(null, located.paths(), table.name(), context.permits().actor(table));
    FileLayout layout = ExternalTables.layout(context, table);
    if (layout instanceof FileLayout.Copied copied) {
      return copied(
          files,
          copied,
          table.columns().stream()
              .map(column -> Column.fresh(column.name(), TypeIdentity.nearest(column.type())))
              .toList());
    }
    ColumnBinding values = ColumnBinding.of(context, layout);
    return PartitionColumns.addTo(
        context,
        scan(
            files,
            layout,
            table.columns().stream()
                .map(column -> values.named(column.name(), column.type()))
                .toList()),
        table);
  }

  public static Plan read(Context context, ExternalTable table) {
    if (table.located() != null) {
      return read(context, table, table.located());
    }
    FileSet files =
        new FileSet(
            ExternalTables.source(context, table),
            List.of(PartitionColumns.pattern(table)),
            table.name(),
            context.permits().actor(table));
    FileLayout layout = ExternalTables.layout(context, table);
    ColumnBinding values = ColumnBinding.of(context, layout);
    List<FileColumn> stored =
        table.columns().stream()
            .filter(column -> !table.partitionBy().contains(column.name()))
            .map(column ->
                layout instanceof FileLayout.Records
                    ? RecordTables.column(
                        context, column, table.columns().stream().map(TableColumn::name).toList())
                    : values.named(column.name(), column.type()))
            .toList();
    return PartitionColumns.addTo(context, scan(files, layout, stored), table);
  }

  static Plan.FileScan scan(FileSet files, FileLayout layout, List<FileColumn> columns) {
    List<Column> wildcards =
        Stream.generate(() -> Column.fresh("", PATH)).limit(files.wildcardCount()).toList();
    return new Plan.FileScan(
        files, layout, columns, Column.fresh("", PATH), Column.fresh("", PATH), wildcards);
  }

  private static @Nullable Expr method(Plan.FileScan scan, String name, List<Expr> arguments) {
    if (name.equals("filename")) {
      if (!arguments.isEmpty()) {
        throw TypeError.ARGUMENT_COUNT.error(name, 0);
      }
      return scan.name();
    }
    if (!name.equals("filepath") || arguments.isEmpty()) {
      return name.equals("filepath") ? scan.path() : null;
    }
    if (arguments.size() > 1 || !(arguments.getFirst() instanceof Expr.Constant(Long number, _))) {
      throw LakeError.WILDCARD_NOT_CONSTANT.error();
    }
    if (number < 1 || number > scan.wildcards().size()) {
      throw LakeError.WILDCARD_OUT_OF_RANGE.error(scan.wildcards().size());
    }
    return scan.wildcards().get(number.intValue() - 1);
  }
}
