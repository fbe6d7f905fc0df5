package io.tarn.analysis.plsql.function;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.tarn.analysis.Context;
import io.tarn.analysis.dml.ErrorLog;
import io.tarn.analysis.plsql.type.OracleTypeNames;
import io.tarn.analysis.program.Statements;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.OracleCodes;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.error.Source;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.Ddl;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * DBMS_MVIEW's refresh, DBMS_ERRLOG, and DBMS_STATS's gathering. Statistics are always computed
 * from all the rows, so the options that tune that have no effect.
 */
final class UpkeepPackages {
  private static final int CANNOT_ANALYZE = 20_000;
  private static final int UNSUPPORTED_COLUMN = 20_069;
  private static final String TUNING =
      "estimate_percent?, block_sample?, method_opt?, degree?, granularity?, cascade?, stattab?, statid?";

  private UpkeepPackages() {}

  static void define(Declarations all) {
    Map.of("auto_sample_size", 0, "auto_degree", 32_768, "default_degree", 32_767)
        .forEach((name, value) -> all.constant("dbms_stats." + name, value));
    all.function(
        "dbms_stats.auto_cascade|auto_invalidate()", _ -> Expr.nullOf(Type.Simple.BOOLEAN));
    all.procedure(
        "dbms_stats.gather_table_stats(ownname, tabname, partname?, "
            + TUNING
            + ", statown?, no_invalidate?, stattype?, force?, context?, options?)",
        call -> ofTables(call, 2, UpkeepPackages::gather));
    all.procedure(
        "dbms_stats.gather_schema_stats(ownname, "
            + TUNING
            + ", options?, statown?, no_invalidate?, force?)",
        call -> ofTables(call, 1, UpkeepPackages::gather));
    all.procedure(
        "dbms_stats.delete_table_stats(ownname, tabname)",
        call -> ofTables(call, 2, DefinitionCommand.DropStatistics::new));
    all.procedure(
        "dbms_mview.refresh(list, method?, rollback_seg?, push_deferred_rpc?, refresh_after_errors?, purge_option?, parallelism?, heap_size?, atomic_refresh?, nested?, out_of_place?)",
        call -> committing(call, 1, UpkeepPackages::refreshes));
    all.procedure(
        "dbms_errlog.create_error_log(dml_table_name, err_log_table_name?, err_log_table_owner?, err_log_table_space?, skip_unsupported?)",
        call -> committing(call, 5, UpkeepPackages::errorLog));
    // Nothing gathers statistics unasked, or by preferences.
    all.procedure(
        "dbms_stats.lock_table_stats|unlock_table_stats(ownname, tabname, stattype?)",
        call -> ofTables(call, 2, _ -> Command.NOTHING));
    all.procedure(
        "dbms_stats.set_table_prefs(ownname, tabname, pname, pvalue)",
        call -> ofTables(call, 2, _ -> Command.NOTHING));
    // Partitions have no statistics of their own.
    all.procedure(
        "dbms_stats.copy_table_stats(ownname, tabname, srcpartname, dstpartname, scale_factor?, flags?, force?)",
        call -> ofTables(call, 2, _ -> Command.NOTHING));
    all.procedure(
        "dbms_stats.lock_partition_stats|unlock_partition_stats(ownname, tabname, partname)",
        call -> ofTables(call, 2, _ -> Command.NOTHING));
    // An index is only recorded, and has nothing to measure.
    all.procedure(
        "dbms_stats.gather_index_stats(ownname, indname, partname?, estimate_percent?, stattab?, statid?, statown?, degree?, granularity?, no_invalidate?, force?)",
        _ -> commit());
  }

  private static Command gather(Table table) {
    return new DefinitionCommand.ComputeStatistics(table, table.columns(), false);
  }

  /** As in Oracle, the open transaction is committed. */
  private static Command commit() {
    return new Command.Transact(Command.Transact.Action.COMMIT, Expr.nullOf(Type.STRING), false);
  }

  /** Does some work, which depends on the texts of the first arguments, between two commits. */
  private static Command committing(
      Given call, int texts, BiFunction<Context, List<String>, Stream<Deferred<Command>>> work) {
    Context context = call.rules().context();
    return new Command.Late(
        IntStream.range(0, texts).mapToObj(call::text).toList(),
        values ->
            context.defer(later -> {
              List<Deferred<Command>> steps = new ArrayList<>(List.of(Deferred.of(commit())));
              work.apply(
                      later,
                      values.stream()
                          .map(value -> Objects.toString(value.value(), "").replace("\"", ""))
                          .toList())
                  .forEach(steps::add);
              steps.add(Deferred.of(commit()));
              return new DefinitionCommand.Each(steps);
            }));
  }

  /** The first arguments name a schema, and perhaps one of its tables. */
  private static Command ofTables(Given call, int names, Function<Table, Command> action) {
    return committing(
        call,
        names,
        (context, texts) -> {
          List<Table> tables = tables(context, texts);
          tables.forEach(table -> context.permits().require(Privilege.ALTER, table));
          return tables.stream().map(action).map(Deferred::of);
        });
  }

  /** Tarn chooses between a full and an incremental refresh itself. */
  private static Stream<Deferred<Command>> refreshes(Context context, List<String> list) {
    return Splitter.on(',')
        .trimResults()
        .splitToStream(list.getFirst())
        .map(text -> Parser.name(Dialect.PLSQL, text))
        .map(name ->
            context.defer(later ->
                Statements.bind(
                    later, new Ddl.RefreshMaterializedView(name, false, true, name.position()))));
  }

  private static Stream<Deferred<Command>> errorLog(Context context, List<String> arguments) {
    Table table = context.names().table(Parser.name(Dialect.PLSQL, arguments.getFirst()));
    context.permits().require(Privilege.SELECT, table);
    List<String> columns =
        new ArrayList<>(
            Streams.zip(
                    ErrorLog.CONTROL.stream(),
                    Stream.of(
                        "NUMBER", "VARCHAR2(2000)", "UROWID", "VARCHAR2(2)", "VARCHAR2(2000)"),
                    (name, type) -> name + " " + type)
                .toList());
    for (TableColumn column : table.columns()) {
      String type = OracleTypeNames.nameOf(column.type());
      if (!type.endsWith("LOB")
          && !(column.type() instanceof Type.Row || column.type() instanceof Type.Array)) {
        columns.add(
            quoted(column.name()) + (type.equals("RAW") ? " RAW(2000)" : " VARCHAR2(4000)"));
      } else if (!arguments.getLast().equals("TRUE")) {
        throw OracleCodes.raise(
            UNSUPPORTED_COLUMN, "Unsupported column type(s) found: " + column.name());
      }
    }
    String name =
        (arguments.get(2).isEmpty() ? "" : quoted(arguments.get(2).toUpperCase(Locale.ROOT)) + ".")
            + quoted(
                (arguments.get(1).isEmpty() ? ErrorLog.usualName(table) : arguments.get(1))
                    .toUpperCase(Locale.ROOT));
    Source text =
        new Source(
            Source.DYNAMIC, "CREATE TABLE " + name + " (" + String.join(", ", columns) + ")");
    return Stream.of(
        context.defer(later ->
            Statements.bind(
                later.procedural(false), Parser.batch(Dialect.PLSQL, text, Set.of()).getFirst())));
  }

  private static String quoted(String name) {
    if (name.contains("\"")) {
      throw OracleError.INVALID_SQL_NAME.error();
    }
    return '"' + name + '"';
  }

  private static List<Table> tables(Context context, List<String> names) {
    SessionState session = context.uncached().session();
    Schema schema =
        names.getFirst().isEmpty()
            ? session.schema()
            : context.names().schema(session.database(), names.getFirst());
    List<Table> tables =
        schema == null
            ? List.of()
            : session.rights().visible().children(schema.id(), Namespace.OBJECT).stream()
                .filter(each ->
                    each instanceof Table
                        && (names.size() == 1 || each.name().equalsIgnoreCase(names.getLast())))
                .map(Table.class::cast)
                .toList();
    if (schema == null || (tables.isEmpty() && names.size() > 1)) {
      throw OracleCodes.raise(
          CANNOT_ANALYZE,
          "Unable to analyze \""
              + String.join("\".\"", names).toUpperCase(Locale.ROOT)
              + "\", insufficient privileges or does not exist");
    }
    return tables;
  }
}
