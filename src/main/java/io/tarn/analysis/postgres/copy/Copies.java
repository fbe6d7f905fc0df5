package io.tarn.analysis.postgres.copy;

import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.standard.Relations;
import io.tarn.analysis.dml.BulkLoads;
import io.tarn.analysis.lake.Rowsets;
import io.tarn.analysis.program.Statements;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.Scope;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.CopyError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.JointWrites;
import io.tarn.ir.program.LakeCommand;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.View;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Binds COPY. */
public final class Copies {
  private Copies() {}

  public static Command bind(Context context, PostgresDdl.Copy statement) {
    if (statement.table() == null) {
      return unload(context, statement, query(context, Objects.requireNonNull(statement.query())));
    }
    CatalogObject relation = new Relations(context).require(statement.table());
    if (!(relation instanceof Table table) || table.facet(Facet.Materialized.class) != null) {
      String kind =
          relation instanceof View
              ? "view"
              : relation instanceof Table ? "materialized view" : "non-table relation";
      throw RelationError.WRONG_OBJECT_TYPE
          .error(
              "cannot copy "
                  + (statement.loads() ? "to " : "from ")
                  + kind
                  + " \""
                  + relation.name()
                  + "\"")
          .withHint(statement.loads() ? null : "Try the COPY (SELECT ...) TO variant.");
    }
    List<TableColumn> columns = columns(table, statement.columns());
    if (statement.loads()) {
      return load(context, statement, table, columns);
    }
    context.permits().require(Privilege.SELECT, table);
    Plan.Scan scan = Plan.Scan.of(table);
    return unload(
        context,
        statement,
        new Command.Query(
            Plan.select(
                scan,
                columns.stream()
                    .map(column -> scan.values().get(table.columns().indexOf(column)))
                    .toList())));
  }

  private static List<TableColumn> columns(Table table, List<String> names) {
    if (names.isEmpty()) {
      return table.columns().stream().filter(column -> column.computed() == null).toList();
    }
    Set<TableColumn> columns = new LinkedHashSet<>();
    for (String name : names) {
      TableColumn column = Relations.column(table, name);
      if (column.computed() != null) {
        throw CopyError.COLUMN_NOT_COPIED
            .error("column \"" + name + "\" is a generated column")
            .withDetail("Generated columns cannot be used in COPY.");
      } else if (!columns.add(column)) {
        throw RelationError.COLUMN_REPEATED.error(name);
      }
    }
    return List.copyOf(columns);
  }

  private static Command query(Context context, Statement query) {
    if (!(query instanceof Statement.Select || query instanceof Dml)
        || query instanceof Dml.Merge) {
      throw RelationError.FEATURE_NOT_SUPPORTED.error(
          query instanceof Dml
              ? "MERGE not supported in COPY"
              : "COPY (SELECT INTO) is not supported");
    }
    return Statements.bind(context, query);
  }

  private static List<Column> resultOf(Command rows) {
    return switch (rows) {
      case Command.Query(Plan plan) -> plan.columns();
      case JointWrites joint -> resultOf(joint.main());
      case Write write when !write.returned().isEmpty() ->
          Computed.columnsOf(write.returned().getFirst().values());
      default ->
          throw RelationError.FEATURE_NOT_SUPPORTED.error(
              "COPY query must have a RETURNING clause");
    };
  }

  private static Command unload(Context context, PostgresDdl.Copy statement, Command rows) {
    requireClient(context, statement);
    return new LakeCommand.CopyOut(
        rows,
        CopyOptions.format(
            statement.options(), resultOf(rows).stream().map(Column::name).toList(), false),
        statement.file(),
        false,
        context.permits().actor());
  }

  private static void requireClient(Context context, PostgresDdl.Copy statement) {
    if (statement.file() == null && context.uncached().session().callDepth() > 0) {
      throw RelationError.FEATURE_NOT_SUPPORTED.error("cannot COPY to/from client in PL/pgSQL");
    }
  }

  private static Command load(
      Context context, PostgresDdl.Copy statement, Table table, List<TableColumn> columns) {
    requireClient(context, statement);
    FileLayout.Copied layout =
        new FileLayout.Copied(
            CopyOptions.format(
                statement.options(), columns.stream().map(TableColumn::name).toList(), true),
            table.name(),
            table.id());
    List<Column> fields =
        columns.stream()
            .map(column -> Column.fresh(column.name(), TypeIdentity.nearest(column.type())))
            .toList();
    Plan.PreviousRows sent = Write.placeholder(fields);
    Plan rows =
        statement.file() == null
            ? sent
            : Rowsets.copied(
                new FileSet(null, List.of(statement.file()), null, context.permits().actor()),
                layout,
                fields);
    Map<TableColumn, Expr> values = BulkLoads.byPosition(context, columns, rows);
    if (statement.where() != null) {
      if (!Nodes.within(statement.where(), Query.class).isEmpty()) {
        throw RelationError.FEATURE_NOT_SUPPORTED.error(
            "cannot use subquery in COPY FROM WHERE condition");
      }
      rows =
          new Plan.Filter(
              rows,
              new ExpressionBinder(
                      context,
                      Scope.EMPTY.nested(List.of(Range.of(context.names().path(table), fields))))
                  .condition(statement.where()));
    }
    Write write = BulkLoads.insert(context, table, rows, values, true, true);
    return statement.file() == null ? write.fedBy(new Write.Sent(layout, sent)) : write;
  }
}
