package io.tarn.analysis.lake;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.dml.ColumnValues;
import io.tarn.analysis.query.CommonTables;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.QueryError;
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
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Binds the writing of an external table's rows. */
public final class ExternalWrites {
  private ExternalWrites() {}

  /** Adds files to the table's folder. Columns that are not listed are NULL. */
  public static Command insert(Context context, ExternalTable table, Dml.Insert insert) {
    context.permits().require(Privilege.INSERT, table);
    if (table.isLoaded()) {
      throw GeneralError.UNSUPPORTED.error("INSERT into a table with ORGANIZATION EXTERNAL");
    }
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
    Scope scope = CommonTables.declare(context, change.with(), change.options(), Scope.EMPTY);
    List<TableColumn> listed =
        insert.columns().isEmpty()
            ? table.columns()
            : Loads.columns(table.columns(), insert.columns());
    boolean standard = context.has(Language.Trait.STANDARD_INSERT);
    Plan rows =
        standard
                && query.body() instanceof QueryBody.Values written
                && query.equals(Query.of(written))
            ? values(context, written, listed, scope)
            : new QueryBinder(context).bind(query, scope);
    if (standard && insert.columns().isEmpty() && rows.columns().size() < listed.size()) {
      listed = listed.subList(0, rows.columns().size());
    }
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
        ? new LakeCommand.CopyOut(
            new Command.Query(rows), located.format(), path, true, context.permits().actor(table))
        : new LakeCommand.WriteFiles(
            null,
            path,
            ExternalTables.layout(context, table),
            rows,
            List.of(),
            LakeCommand.Existing.KEEP,
            context.permits().actor(table));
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
        existing,
        context.permits().actor());
  }

  /** Each value goes straight to its column's type. */
  private static Plan values(
      Context context, QueryBody.Values written, List<TableColumn> columns, Scope scope) {
    ExpressionBinder binder = new ExpressionBinder(context, scope.nested(List.of()));
    int width = written.rows().getFirst().size();
    List<List<Expr>> rows = new ArrayList<>();
    for (List<Expression> row : written.rows()) {
      if (row.size() != width || width > columns.size()) {
        throw row.size() != width
            ? QueryError.ROW_WIDTHS_DIFFER.error()
            : ChangeError.WIDTH_DIFFERS_FROM_TABLE.error(columns.size(), width);
      }
      rows.add(
          IntStream.range(0, width)
              .mapToObj(i ->
                  ColumnValues.fit(context, binder.bind(row.get(i)), columns.get(i), "expression"))
              .toList());
    }
    return new Plan.Values(
        columns.stream().limit(width).map(column -> Column.fresh("", column.type())).toList(),
        rows);
  }
}
