package io.tarn.analysis.lake;

import io.tarn.analysis.Context;
import io.tarn.analysis.dml.BulkLoads;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.Scope;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.lake.FileColumn;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.AwaitedRows;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.LakeDdl;
import io.tarn.syntax.tree.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Binds BULK INSERT, as an insert from a scan of files, and a client's INSERT BULK. */
final class Loads {
  /**
   * These say how to load quickly. A load is one statement, and its constraints are always checked.
   */
  private static final List<String> HINTS =
      List.of(
          "tablock",
          "order",
          "batchsize",
          "rows_per_batch",
          "kilobytes_per_batch",
          "check_constraints");

  private Loads() {}

  /** A file has a field for each column, also for one whose values the table makes itself. */
  static Command bulkInsert(Context context, LakeDdl.BulkInsert statement) {
    Table table = context.names().table(statement.table());
    Options options = new Options(statement.options());
    String source = options.text("data_source");
    FileLayout.Delimited layout = TextLayouts.ofBulkInsert(context, options);
    boolean keepsIdentity = options.find("keepidentity") != null;
    boolean keepsNulls = options.find("keepnulls") != null;
    boolean firesTriggers = options.find("fire_triggers") != null;
    HINTS.forEach(options::find);
    options.refuseOthers();
    TextValues values = new TextValues(context, layout);
    List<FileColumn> fields = new ArrayList<>();
    Map<TableColumn, Expr> loaded = new LinkedHashMap<>();
    for (TableColumn column : table.columns()) {
      boolean isLoaded = isLoaded(column, keepsIdentity);
      fields.add(values.named(column.name(), isLoaded ? column.type() : Type.STRING));
      if (isLoaded) {
        loaded.put(column, fields.getLast().column());
      }
    }
    FileSet files =
        new FileSet(
            source == null ? null : LakeObjects.dataSource(context, source),
            List.of(statement.path()),
            null,
            context.permits().actor());
    return BulkLoads.insert(
        context, table, Rowsets.scan(files, layout, fields), loaded, keepsNulls, firesTriggers);
  }

  /** An identity column that is listed keeps the client's values. */
  static Command insertBulk(Context context, LakeDdl.InsertBulk statement) {
    Options options = new Options(statement.options());
    boolean keepsNulls = options.find("keep_nulls") != null;
    boolean firesTriggers = options.find("fire_triggers") != null;
    HINTS.forEach(options::find);
    options.refuseOthers();
    Function<Context, List<TableColumn>> listed =
        now -> columns(now.names().table(statement.table()).columns(), statement.columns());
    context.permits().requireOwn(Privilege.INSERT, context.names().table(statement.table()));
    var _ = listed.apply(context);
    AwaitedRows awaited =
        rows ->
            context.defer(later ->
                BulkLoads.insert(
                    later,
                    later.names().table(statement.table()),
                    rows,
                    BulkLoads.byPosition(later, listed.apply(later), rows),
                    keepsNulls,
                    firesTriggers));
    return new Command.Evaluate(
        SessionFunction.of(
                "await_rows",
                (session, _) -> {
                  session.context().put(AwaitedRows.KEY, awaited);
                  return null;
                })
            .call(Type.Simple.NULL));
  }

  static boolean isLoaded(TableColumn column, boolean keepsIdentity) {
    return column.computed() == null && (keepsIdentity || column.identity() == null);
  }

  /** The columns that a list names, each once. */
  static List<TableColumn> columns(List<TableColumn> all, List<Name> names) {
    List<Column> shown =
        all.stream().map(column -> Column.fresh(column.name(), column.type())).toList();
    Scope scope = Scope.EMPTY.nested(List.of(Range.of(List.of(), shown)));
    List<TableColumn> listed = new ArrayList<>();
    for (Name name : names) {
      TableColumn column =
          all.get(shown.indexOf(scope.require(Name.of(name.last(), name.position()))));
      if (listed.contains(column)) {
        throw ChangeError.COLUMN_ASSIGNED_TWICE.error(name.last()).at(name.position());
      }
      listed.add(column);
    }
    return listed;
  }
}
