package io.tarn.analysis.tsql.system;

import com.google.common.base.Strings;
import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.Variables;
import io.tarn.analysis.ddl.ResultColumns;
import io.tarn.analysis.function.Operands;
import io.tarn.analysis.program.ResultShapes;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.Source;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.SelectItem;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Binds sp_describe_first_result_set, which analyses a batch without running it. */
public final class FirstResult {
  private static final int DEEPEST_CALL = 32;

  private record Described(Inventory inventory, TableColumn column, TypeFacts type) {
    Optional<TypeFacts> alias() {
      return Optional.of(type).filter(facts -> facts.userId() >= TypeFacts.SYSNAME);
    }
  }

  private FirstResult() {}

  static Command describe(ProcedureCall call) {
    refuseBrowsing(!Set.of("", "0").contains(call.word("browse_information_mode")));
    return call.result(view(columns(call.context(), call.required("tsql"), call.text("params"))));
  }

  /** Binds sys.dm_exec_describe_first_result_set, which gives the same rows to a query. */
  public static Plan rows(Arguments call) {
    if (call.count() != 3) {
      throw (call.count() < 3 ? RoutineError.TOO_FEW_ARGUMENTS : RoutineError.TOO_MANY_ARGUMENTS)
          .error(call.name());
    }
    List<Expr> arguments =
        List.of(
            Operands.as(call, 0, SystemView.DEFINITION),
            Operands.as(call, 1, SystemView.DEFINITION),
            Operands.bigint(call, 2));
    return new Plan.SessionScan(
        (session, values) -> {
          refuseBrowsing(values[2] instanceof Long mode && mode != 0);
          Inventory here = Inventory.current(session);
          return view(columns(here.context(), Objects.toString(values[0], ""), (String) values[1]))
              .rows(here);
        },
        arguments,
        view(List.of()).columns());
  }

  private static void refuseBrowsing(boolean asked) {
    if (asked) {
      throw GeneralError.UNSUPPORTED.error("browse information");
    }
  }

  static List<TableColumn> columns(Context context, String text, @Nullable String parameterList) {
    List<ParameterDefinition> parameters =
        Parser.parameters(Dialect.TSQL, new Source("@params", Objects.toString(parameterList, "")));
    List<Statement> batch =
        Parser.batch(
            Dialect.TSQL,
            new Source("@tsql", text),
            parameters.stream().map(ParameterDefinition::name).collect(Collectors.toSet()));
    return first(context, parameters, batch, 0).orElse(List.of());
  }

  private static SystemView<Described> view(List<TableColumn> columns) {
    return SystemView.of(inventory ->
            columns.stream()
                .map(column -> new Described(inventory, column, TypeFacts.of(inventory, column))))
        .off("is_hidden")
        .integer("column_ordinal", c -> c.column().id())
        .name("name", c -> Strings.emptyToNull(c.column().name()))
        .bit("is_nullable", c -> c.column().nullable())
        .integer("system_type_id", c -> c.type().base().id())
        .column("system_type_name", Type.Text.nvarchar(256), c -> c.type().declaration())
        .small("max_length", c -> c.type().length())
        .tiny("precision", c -> c.type().precision())
        .tiny("scale", c -> c.type().scale())
        .name("collation_name", c -> c.type().collation())
        .integer("user_type_id", c -> c.alias().map(TypeFacts::userId).orElse(null))
        .name("user_type_database", c -> c.alias().map(_ -> c.inventory().name()).orElse(null))
        .name(
            "user_type_schema",
            c ->
                c.alias()
                    .map(facts -> facts.schema() instanceof Schema schema ? schema.name() : "sys")
                    .orElse(null))
        .name("user_type_name", c -> c.alias().map(TypeFacts::name).orElse(null))
        .absent("assembly_qualified_type_name", SystemView.LONG_TEXT)
        .absent("xml_collection_id", Type.Int.INT32)
        .absent(
            "xml_collection_database xml_collection_schema xml_collection_name", SystemView.NAME)
        .off("is_xml_document")
        .bit(
            "is_case_sensitive",
            c ->
                c.type().collation() instanceof String name
                    && !c.inventory().context().rules().collation(name).ignoresCase())
        .off("is_fixed_length_clr_type")
        .absent(
            "source_server source_database source_schema source_table source_column",
            SystemView.NAME)
        .bit("is_identity_column", c -> c.column().identity() != null)
        .absent("is_part_of_unique_key is_updateable is_computed_column", Type.Simple.BIT)
        .off("is_sparse_column_set")
        .absent("ordinal_in_order_by_list", Type.Int.INT16)
        .absent("order_by_is_descending", Type.Simple.BIT)
        .absent("order_by_list_length", Type.Int.INT16)
        .absent("tds_type_id tds_length tds_collation_id", Type.Int.INT32)
        .absent("tds_collation_sort_id", Type.Int.UINT8);
  }

  /** The columns of the first query in some code, or in a procedure that it calls before that. */
  private static Optional<List<TableColumn>> first(
      Context context, List<ParameterDefinition> parameters, List<Statement> body, int depth) {
    Map<String, Variables.Variable> variables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    parameters.stream()
        .filter(parameter -> !parameter.readOnly())
        .forEach(parameter -> declare(context, variables, parameter.name(), parameter.type()));
    Set<Statement> ofCursors = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Record node : Nodes.within(body)) {
      switch (node) {
        case Control.Declare.Variable variable ->
            declare(context, variables, variable.name(), variable.type());
        case Control.CursorQuery.Written(Statement query) -> ofCursors.add(query);
        case Control.DeclareTable _, Control.Execute _, Dml.Output _ ->
            throw GeneralError.UNSUPPORTED.error(
                "describing a batch that has table variables, OUTPUT or dynamic SQL before its first query");
        case Statement.Select select when returnsRows(select) && !ofCursors.contains(select) -> {
          Context inside = context.seeing(variables::get);
          return Optional.of(
              ResultColumns.of(
                  inside, select.query(), new QueryBinder(inside).statement(select.query())));
        }
        case Control.Shaped shaped when !shaped.resultSets().isEmpty() -> {
          return Optional.of(ResultShapes.columns(context, shaped.resultSets().getFirst()));
        }
        case Control.Call call
            when called(context, call, depth).orElse(null) instanceof List<TableColumn> columns -> {
          return Optional.of(columns);
        }
        default -> {}
      }
    }
    return Optional.empty();
  }

  private static Optional<List<TableColumn>> called(Context context, Control.Call call, int depth) {
    if (depth == DEEPEST_CALL
        || !(call.procedure() instanceof Expression.Reference(Name name, _))
        || SystemProcedures.isKnown(name)) {
      throw GeneralError.UNSUPPORTED
          .error("describing the result of this call")
          .at(call.position());
    }
    if (context.names().object(name) instanceof Routine routine
        && Definitions.of(routine, routine.code()) instanceof Ddl.CreateProcedure procedure) {
      context.permits().requireCall(routine, name);
      return first(
          context.inside(routine, routine.code().dialect(), Variables.NONE),
          procedure.parameters(),
          procedure.body(),
          depth + 1);
    }
    throw NameError.UNKNOWN_PROCEDURE.error(name).at(call.position());
  }

  private static boolean returnsRows(Statement.Select select) {
    return select.intoTable() == null
        && select.intoVariables().isEmpty()
        && !(select.query().body() instanceof QueryBody.Select body
            && body.items().getFirst() instanceof SelectItem.Assignment);
  }

  static void declare(
      Context context,
      Map<String, Variables.Variable> variables,
      String name,
      @Nullable TypeName type) {
    if (type != null && !type.name().equals("cursor")) {
      variables.put(
          name,
          new Variables.Inlined(
              new Expr.Variable(
                  0, TypeNames.resolve(context, type, TypeRules.TypeUse.DECLARATION))));
    }
  }
}
