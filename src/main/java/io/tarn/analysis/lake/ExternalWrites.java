package io.tarn.analysis.lake;

import io.tarn.analysis.Context;
import io.tarn.analysis.query.CommonTables;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.LakeCommand;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Binds the writing of an external table's rows. */
public final class ExternalWrites {
  private ExternalWrites() {}

  /** Adds files to the table's folder. Columns that are not listed are NULL. */
  public static Command insert(Context context, ExternalTable table, Dml.Insert insert) {
    Dml.Change change = insert.change();
    if (!(insert.rows() instanceof Dml.Rows.Of(Query query))
        || change.top() != null
        || !change.outputs().isEmpty()
        || insert.overwrite()
        || insert.onConflict() != null
        || !insert.partition().isEmpty()) {
      throw GeneralError.UNSUPPORTED.error(
          "TOP, OUTPUT, EXEC, DEFAULT VALUES, OVERWRITE or PARTITION in an INSERT into an external table");
    }
    Plan rows =
        new QueryBinder(context)
            .bind(
                query, CommonTables.declare(context, change.with(), change.options(), Scope.EMPTY));
    List<TableColumn> listed =
        insert.columns().isEmpty()
            ? table.columns()
            : Loads.columns(table.columns(), insert.columns());
    if (listed.size() != rows.columns().size()) {
      throw ChangeError.WIDTH_DIFFERS_FROM_TABLE.error(listed.size(), rows.columns().size());
    }
    List<Computed> values = new ArrayList<>();
    for (TableColumn column : table.columns()) {
      int index = listed.indexOf(column);
      values.add(
          Computed.fresh(
              column.name(),
              index < 0
                  ? Expr.nullOf(column.type())
                  : context
                      .rules()
                      .convert(
                          rows.columns().get(index), column.type(), TypeRules.Conversion.STORE)));
    }
    Plan whole = new Plan.Project(rows, values);
    return table.located() == null
        ? write(context, table, whole, LakeCommand.Existing.KEEP)
        : write(context, table, table.located(), whole);
  }

  /**
   * The first location takes all the rows. One of gpfdist is a file that grows, and any other a
   * folder.
   */
  private static Command write(
      Context context, ExternalTable table, ExternalTable.Located located, Plan rows) {
    if (!located.writable()) {
      throw RelationError.WRONG_OBJECT_TYPE.error(
          "cannot change a readable external table \"" + table.name() + "\"");
    }
    String path = located.paths().getFirst();
    return located.format() != null && path.toLowerCase(Locale.ROOT).startsWith("gpfdist")
        ? new LakeCommand.CopyOut(new Command.Query(rows), located.format(), path, true)
        : new LakeCommand.WriteFiles(
            null,
            path,
            ExternalTables.layout(context, table),
            rows,
            List.of(),
            LakeCommand.Existing.KEEP);
  }

  /**
   * The rows have the table's columns. Parquet has no type that keeps an offset, so those are
   * written as text.
   */
  static Command write(
      Context context, ExternalTable table, Plan rows, LakeCommand.Existing existing) {
    Plan written =
        new Plan.Project(
            rows,
            rows.columns().stream()
                .map(column ->
                    Computed.fresh(
                        column.name(),
                        column.type() instanceof Type.TimestampWithOffset
                            ? context
                                .rules()
                                .convert(column, Type.STRING, TypeRules.Conversion.CAST)
                            : column))
                .toList());
    List<String> names = written.columns().stream().map(Column::name).toList();
    return new LakeCommand.WriteFiles(
        ExternalTables.source(context, table),
        table.location(),
        ExternalTables.layout(context, table),
        written,
        table.partitionBy().stream()
            .map(name -> written.columns().get(names.indexOf(name)))
            .toList(),
        existing);
  }
}
