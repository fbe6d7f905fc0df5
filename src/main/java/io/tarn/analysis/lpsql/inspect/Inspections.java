package io.tarn.analysis.lpsql.inspect;

import io.tarn.analysis.Context;
import io.tarn.analysis.dictionary.Described;
import io.tarn.analysis.dictionary.Dictionary;
import io.tarn.analysis.dictionary.Tabulation;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.syntax.tree.Inspect;
import io.tarn.syntax.tree.Name;
import java.util.List;
import java.util.stream.Stream;

/** Binds the statements about the catalog and its statistics. */
public final class Inspections {
  private Inspections() {}

  public static Command bind(Context context, Inspect statement) {
    context.uncached();
    return switch (statement) {
      case Inspect.ShowObjects show -> new Command.Query(ObjectLists.of(context, show));
      case Inspect.ShowTable show -> new Command.Query(show(context, show));
      case Inspect.ComputeStats compute -> compute(context, compute);
      case Inspect.DropStats(Name table, _) ->
          new DefinitionCommand.DropStatistics(context.names().table(table));
      case Inspect.Refresh(Name table, _) -> {
        // Every request looks for other programs' commits by itself.
        if (table != null) {
          context.names().require(table);
        }
        yield Command.NOTHING;
      }
    };
  }

  private static Plan show(Context context, Inspect.ShowTable show) {
    if (show.kind() == Inspect.ShowTable.Kind.DESCRIBE
        && Dictionary.view(context, show.table()) instanceof Plan view) {
      return Descriptions.columns(context, view);
    }
    Described object = new Described(context, context.names().require(show.table()));
    return switch (show.kind()) {
      case DESCRIBE -> Descriptions.columns(object);
      case DESCRIBE_FORMATTED -> Descriptions.formatted(object);
      case CREATE ->
          new Tabulation<String>()
              .text("result", text -> text)
              .scan(_ -> Stream.ofNullable(object.definition()));
      case HISTORY -> Descriptions.history(context.names().table(show.table()));
      case COLUMN_STATS -> {
        if (!(object.object() instanceof ExternalTable)) {
          context.names().table(show.table());
        }
        yield ColumnStatistics.of(object);
      }
      case TABLE_STATS -> FileLists.statistics(context.names().table(show.table()));
      case PARTITIONS -> FileLists.partitions(context.names().table(show.table()));
      case FILES -> FileLists.files(context.names().table(show.table()));
    };
  }

  private static Command compute(Context context, Inspect.ComputeStats statement) {
    if (context.names().require(statement.table()) instanceof ExternalTable) {
      throw GeneralError.UNSUPPORTED.error("statistics of external tables");
    }
    Table table = context.names().table(statement.table());
    List<TableColumn> named =
        statement.columns().stream()
            .map(name -> table.column(name).orElseThrow(() -> NameError.UNKNOWN_COLUMN.error(name)))
            .distinct()
            .toList();
    return new DefinitionCommand.ComputeStatistics(
        table, named.isEmpty() ? table.columns() : named, statement.incremental());
  }
}
