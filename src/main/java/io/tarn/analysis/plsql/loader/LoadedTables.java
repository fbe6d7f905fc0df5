package io.tarn.analysis.plsql.loader;

import io.tarn.analysis.Context;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.ddl.Placement;
import io.tarn.analysis.lake.LakeObjects;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.syntax.plsql.LoaderGrammar;
import io.tarn.syntax.tree.TableElement;
import io.tarn.syntax.tree.UnitStatement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Defines external tables with ORGANIZATION EXTERNAL. Each keeps its clauses as properties. */
public final class LoadedTables {
  private LoadedTables() {}

  static String clause(CatalogObject table, UnitStatement.LoaderClause clause, String otherwise) {
    return table.identity().properties().getOrDefault(key(clause), otherwise);
  }

  private static String key(UnitStatement.LoaderClause clause) {
    return ExternalTable.LOADER + clause.name();
  }

  public static Command define(Context context, UnitStatement.DefineLoaded statement) {
    Identity identity;
    List<TableColumn> columns = new ArrayList<>();
    if (!statement.columns().isEmpty()) {
      identity = Placement.fresh(context, statement.name());
      for (TableElement.Column written : statement.columns()) {
        if (columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(written.name()))) {
          throw RelationError.COLUMN_REPEATED.error(written.name()).at(written.position());
        }
        Type type = TypeNames.resolve(context, written.type(), TypeRules.TypeUse.DECLARATION);
        columns.add(
            TableColumn.plain(columns.size() + 1, written.name(), type, TypeIdentity.name(type)));
      }
    } else if (context.names().require(statement.name()) instanceof ExternalTable old
        && old.isLoaded()) {
      identity = old.identity().modified();
      columns.addAll(old.columns());
    } else {
      throw GeneralError.UNSUPPORTED.error(
          "this change, unless to a table with ORGANIZATION EXTERNAL");
    }
    Map<String, String> properties = new HashMap<>(identity.properties());
    statement.clauses().forEach((clause, text) -> properties.put(key(clause), text));
    DataSource directory =
        LakeObjects.dataSource(
            context,
            Objects.requireNonNull(properties.get(key(UnitStatement.LoaderClause.DIRECTORY))));
    String first =
        LoaderGrammar.location(
                Objects.requireNonNull(properties.get(key(UnitStatement.LoaderClause.LOCATION))))
            .getFirst()
            .name();
    ExternalTable table =
        new ExternalTable(
            identity.withProperties(properties),
            List.copyOf(columns),
            directory.id(),
            0,
            first,
            List.of(),
            FileLayout.Rejection.NONE,
            false,
            null,
            new FileLayout.Whole(null));
    LoadedRows.check(context, table);
    return Command.Define.put(table);
  }
}
