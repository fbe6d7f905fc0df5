package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.analysis.Names;
import io.tarn.analysis.dml.Changes;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.error.TableDefinitionError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.View;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Binds CREATE TABLE, with or without a query, and SELECT INTO. */
final class TableCreation {
  private TableCreation() {}

  static Command create(Context context, Ddl.CreateTable statement) {
    if (statement.creation() == Creation.OR_REPLACE) {
      throw GeneralError.UNSUPPORTED.error("CREATE OR REPLACE TABLE");
    }
    boolean temporary = statement.temporary() || Names.isTemporary(statement.name());
    if (statement.creation() == Creation.IF_NOT_EXISTS
        && (temporary
            ? Placement.temporary(context, statement.name()) == null
            : Placement.existing(context, statement.name()) != null)) {
      return Command.NOTHING;
    }
    TableDraft draft = draft(context, statement.name(), temporary);
    Plan rows =
        statement.query() == null ? null : new QueryBinder(context).statement(statement.query());
    if (rows != null) {
      copy(
          draft,
          ResultColumns.of(context, Objects.requireNonNull(statement.query()), rows),
          statement.queryColumns());
    } else if (statement.like() != null) {
      like(draft, context.names().require(statement.like()), statement.like());
    } else {
      draft.add(statement.definition(), true);
    }
    if (!statement.partitioning().isEmpty()) {
      TableOptions.partition(draft, statement.partitioning());
    }
    TableOptions.apply(draft, statement.options());
    return rows == null
        ? Command.Define.put(draft.table())
        : filling(context, draft.table(), List.of(), rows);
  }

  /**
   * The new table's identity column is the one that IDENTITY() makes, or that a plain query of one
   * table passes on.
   */
  static Command selectInto(Context context, Name name, Query written) {
    TableDraft draft = draft(context, name, Names.isTemporary(name));
    Query query = withoutIdentityCalls(written);
    Plan rows = new QueryBinder(context).statement(query);
    List<TableColumn> columns = ResultColumns.of(context, query, rows);
    List<Column> given = new ArrayList<>(rows.columns());
    TableColumn inherited =
        columns.stream().filter(column -> column.identity() != null).findFirst().orElse(null);
    for (TableColumn column : columns) {
      Expression.Identity call = identityCall(written, column.name());
      if (call != null && inherited != null) {
        throw TableDefinitionError.INHERITED_IDENTITY.error(name, inherited.name());
      }
      draft.add(
          (call == null ? column : numbered(context, column, call))
              .as(draft.newColumnId(), column.name()));
      given.removeIf(value -> call != null && value.name().equals(column.name()));
    }
    List<Name> filled =
        given.stream().map(value -> Name.of(value.name(), name.position())).toList();

    return filling(context, draft.table(), filled, Plan.select(rows, given));
  }

  private static TableDraft draft(Context context, Name name, boolean temporary) {
    Identity identity =
        temporary ? Placement.temporary(context, name) : Placement.fresh(context, name);
    if (identity == null) {
      throw NameError.OBJECT_EXISTS.error(name.last()).at(name.position());
    }
    return TableDraft.fresh(
        context, identity, temporary ? Table.Kind.TEMPORARY : Table.Kind.STORED);
  }

  private static Command filling(Context context, Table table, List<Name> columns, Plan rows) {
    return new Command.Steps(
        List.of(
            Deferred.of(Command.Define.put(table)),
            context.defer(later -> Changes.insert(later, table, columns, rows))));
  }

  private static void copy(TableDraft draft, List<TableColumn> columns, List<String> names) {
    if (!names.isEmpty() && names.size() != columns.size()) {
      throw (names.size() < columns.size() ? QueryError.TOO_FEW_NAMES : QueryError.TOO_MANY_NAMES)
          .error(draft.name());
    }
    for (int i = 0; i < columns.size(); i++) {
      draft.add(
          plain(
              columns.get(i),
              draft.newColumnId(),
              names.isEmpty() ? columns.get(i).name() : names.get(i)));
    }
  }

  private static void like(TableDraft draft, CatalogObject model, Name written) {
    switch (model) {
      case Table table -> {
        copy(draft, table.columns(), List.of());
        draft.partitionBy(
            table.partitioning().stream()
                .map(level ->
                    new Table.Partition(
                        table.columns().indexOf(table.column(level.column())) + 1,
                        level.transform()))
                .toList());
      }
      case View view ->
          copy(
              draft,
              ResultColumns.of(
                  draft.context(),
                  Views.definition(view).query(),
                  Views.rows(draft.context(), view)),
              view.columns());
      default -> throw NameError.WRONG_KIND.error(written, "table or view");
    }
  }

  private static TableColumn plain(TableColumn column, int id, String name) {
    return new TableColumn(
        id,
        name,
        column.type(),
        column.declaredType(),
        column.nullable(),
        null,
        null,
        false,
        column.aliasType());
  }

  private static TableColumn numbered(
      Context context, TableColumn column, Expression.Identity call) {
    return new TableColumn(
        column.id(),
        column.name(),
        column.type(),
        ResultColumns.typeName(context, asCast(call), column.type()),
        false,
        ColumnDefinitions.counter(column.name(), column.type(), call.numbering()),
        null);
  }

  private static Expression.@Nullable Identity identityCall(Query query, String column) {
    for (SelectItem item :
        query.body() instanceof QueryBody.Select select ? select.items() : List.<SelectItem>of()) {
      if (item instanceof SelectItem.Value(Expression.Identity call, String alias, _, _)
          && column.equals(alias)) {
        return call;
      }
    }
    return null;
  }

  /** Each IDENTITY() becomes a NULL of its type, which holds the column's place. */
  private static Query withoutIdentityCalls(Query query) {
    if (!(query.body() instanceof QueryBody.Select select)) {
      return query;
    }
    List<SelectItem> items =
        select.items().stream()
            .map(item ->
                item
                        instanceof
                        SelectItem.Value(
                            Expression.Identity call,
                            String alias,
                            String text,
                            Position position)
                    ? new SelectItem.Value(asCast(call), alias, text, position)
                    : item)
            .toList();
    return new Query(
        query.with(),
        new QueryBody.Select(
            select.distinct(),
            select.distinctOn(),
            select.top(),
            items,
            select.from(),
            select.where(),
            select.groupBy(),
            select.having(),
            select.windows(),
            select.position()),
        query.orderBy(),
        query.offset(),
        query.fetch(),
        query.withTies(),
        query.locks(),
        query.format(),
        query.options(),
        query.position());
  }

  private static Expression asCast(Expression.Identity call) {
    return new Expression.Cast(
        Expression.Cast.Kind.CAST,
        false,
        new Expression.Literal(Expression.Literal.Kind.NULL, "null", call.position()),
        call.type(),
        null,
        call.position());
  }
}
