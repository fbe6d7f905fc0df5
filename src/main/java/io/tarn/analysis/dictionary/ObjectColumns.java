package io.tarn.analysis.dictionary;

import com.google.common.cache.CacheBuilder;
import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Variables;
import io.tarn.analysis.ddl.Modules;
import io.tarn.analysis.ddl.ResultColumns;
import io.tarn.analysis.ddl.RoutineCreation;
import io.tarn.analysis.ddl.TableDefinitions;
import io.tarn.analysis.ddl.Views;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Bound;
import io.tarn.ir.program.Environment;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.schema.View;
import io.tarn.ir.session.SessionState;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.TableDefinition;
import java.util.List;
import java.util.Map;

/** The columns of any object, which for most kinds are known only by binding its definition. */
public final class ObjectColumns {
  private static final int MOST_REMEMBERED = 10_000;
  private static final Map<CatalogObject, Bound<List<TableColumn>>> COLUMNS =
      CacheBuilder.newBuilder()
          .weakKeys()
          .maximumSize(MOST_REMEMBERED)
          .<CatalogObject, Bound<List<TableColumn>>>build()
          .asMap();

  private ObjectColumns() {}

  /** None for an object that has no rows, or whose definition no longer binds. */
  public static List<TableColumn> of(SessionState session, CatalogObject object) {
    if (object instanceof Table table) {
      return table.columns();
    }
    if (object instanceof ExternalTable table) {
      return table.columns();
    }
    Environment environment = session.environment();
    Bound<List<TableColumn>> known = COLUMNS.get(object);
    try {
      if (known == null || !known.holdsIn(environment)) {
        known =
            Context.outsideStatements(session, Dialect.TSQL)
                .defer(context -> bind(context, object))
                .bind(environment);
        COLUMNS.put(object, known);
      }
      return known.value();
    } catch (SqlException _) {
      return List.of();
    }
  }

  private static List<TableColumn> bind(Context context, CatalogObject object) {
    Code code = object instanceof UserType type ? type.code() : Modules.codeOf(object);
    if (code == null
        || object instanceof Trigger
        || (object instanceof Routine routine && routine.kind() == Routine.Kind.PROCEDURE)) {
      return List.of();
    }
    Context inside = context.inside(object, code.dialect(), Variables.NONE);
    return switch (Definitions.of(object, code)) {
      case Ddl.CreateView definition when object instanceof View view ->
          ResultColumns.of(inside, definition.query(), Views.rows(context, view)).stream()
              .map(column ->
                  view.columns().isEmpty()
                      ? column
                      : column.as(column.id(), view.columns().get(column.id() - 1)))
              .toList();
      case Ddl.CreateTableType type ->
          TableDefinitions.described(inside, object.name(), type.definition()).columns();
      case Ddl.CreateFunction function
          when function.returns() instanceof Ddl.Returns.TableVariable(_, TableDefinition table) ->
          TableDefinitions.described(inside, object.name(), table).columns();
      case Ddl.CreateFunction function
          when function.returns() instanceof Ddl.Returns.Inline(Query query)
              && RoutineCreation.inlineRows(context, (Routine) object, function)
                  instanceof Plan rows ->
          ResultColumns.of(inside, query, rows);
      default -> List.of();
    };
  }
}
