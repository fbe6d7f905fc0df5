package io.tarn.analysis.tsql.system;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.dml.Changes;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.SyntaxError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Parser;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Binds sp_describe_undeclared_parameters. A parameter takes the type of the column or parameter
 * that it is given to, or of the value that it is compared or combined with.
 */
final class UndeclaredParameters {
  private static final Type OTHERWISE = Type.Text.nvarchar(4000);

  private final Context context;
  private final Map<String, Variables.Variable> variables =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<String> names = new ArrayList<>();
  private final Set<String> outputs = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private record Suggested(int place, String name, TypeFacts type, boolean isOutput) {}

  private UndeclaredParameters(Context context) {
    this.context = context;
  }

  static Command describe(ProcedureCall call) {
    List<Suggested> suggestions = new UndeclaredParameters(call.context()).suggest(call);
    return call.result(
        SystemView.of(_ -> suggestions.stream())
            .integer("parameter_ordinal", Suggested::place)
            .name("name", Suggested::name)
            .integer("suggested_system_type_id", s -> s.type().base().id())
            .column(
                "suggested_system_type_name", Type.Text.nvarchar(256), s -> s.type().declaration())
            .small("suggested_max_length", s -> s.type().length())
            .tiny("suggested_precision", s -> s.type().precision())
            .tiny("suggested_scale", s -> s.type().scale())
            .absent("suggested_user_type_id", Type.Int.INT32)
            .absent(
                "suggested_user_type_database suggested_user_type_schema suggested_user_type_name",
                SystemView.NAME)
            .absent("suggested_assembly_qualified_type_name", SystemView.LONG_TEXT)
            .absent("suggested_xml_collection_id", Type.Int.INT32)
            .absent(
                "suggested_xml_collection_database suggested_xml_collection_schema suggested_xml_collection_name",
                SystemView.NAME)
            .off(
                "suggested_is_xml_document suggested_is_case_sensitive suggested_is_fixed_length_clr_type")
            .on("suggested_is_input")
            .bit("suggested_is_output", Suggested::isOutput)
            .absent("formal_parameter_name", SystemView.NAME)
            .integer("suggested_tds_type_id", s -> s.type().base().nullableId())
            .integer(
                "suggested_tds_length", s -> s.type().length() < 0 ? 0xFFFF : s.type().length()));
  }

  private List<Suggested> suggest(ProcedureCall call) {
    Parser.parameters(
            Dialect.TSQL, new Source("@params", Objects.toString(call.text("params"), "")))
        .forEach(parameter ->
            FirstResult.declare(context, variables, parameter.name(), parameter.type()));
    List<Record> nodes = Nodes.within(parse(new Source("@tsql", call.required("tsql"))));
    for (Record node : nodes) {
      if (node instanceof Control.Declare.Variable declared) {
        FirstResult.declare(context, variables, declared.name(), declared.type());
      } else if (node instanceof Control.DeclareTable) {
        throw GeneralError.UNSUPPORTED.error(
            "describing the parameters of a batch that has table variables");
      }
    }
    nodes.stream()
        .filter(Expression.Variable.class::isInstance)
        .map(Expression.Variable.class::cast)
        .sorted(Comparator.comparingInt(use -> use.position().offset()))
        .forEach(use -> variables.computeIfAbsent(use.name(), this::undeclared));
    Map<Integer, Type> inferred = context.startInferring();
    nodes.forEach(node -> bind(node, call.inventory()));
    return IntStream.range(0, names.size())
        .mapToObj(i -> {
          Type type = inferred.getOrDefault(i, OTHERWISE);
          TableColumn column = TableColumn.plain(0, "", type, "decimal");
          return new Suggested(
              i + 1,
              names.get(i),
              TypeFacts.of(call.inventory(), column),
              outputs.contains(names.get(i)));
        })
        .toList();
  }

  /** Takes every variable to be a parameter, until the text turns out to declare it. */
  private static List<Statement> parse(Source source) {
    Set<String> assumed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Tokens tokens = new Tokens(source, 0, Parser.vocabulary(Dialect.TSQL));
        !tokens.atEnd(); ) {
      Token token = tokens.next();
      if (token.is(Token.Kind.VARIABLE) && !token.text().startsWith("@@")) {
        assumed.add(token.text());
      }
    }
    while (true) {
      try {
        return Parser.batch(Dialect.TSQL, source, assumed);
      } catch (SqlException e) {
        if (e.condition() != SyntaxError.VARIABLE_DECLARED_TWICE
            || !assumed.remove(e.arguments().getFirst())) {
          throw e;
        }
      }
    }
  }

  private Variables.Variable undeclared(String name) {
    names.add(name);
    return new Variables.Inlined(new Expr.Variable(names.size() - 1, Type.Simple.NULL));
  }

  private void bind(Record node, Inventory inventory) {
    Context inside = context.seeing(variables::get);
    switch (node) {
      case Statement.Select select -> new QueryBinder(inside).statement(select.query());
      case Dml change -> Changes.bind(inside, change);
      case Control.Call call
          when call.procedure() instanceof Expression.Reference(Name name, _)
              && context.names().callee(name) instanceof Routine routine ->
          pass(
              call,
              Shapes.parameters(new SystemObject(inventory, routine, null))
                  .map(Shapes.Parameter::column)
                  .toList());
      default -> {}
    }
  }

  private void pass(Control.Call call, List<SystemColumn> parameters) {
    for (int i = 0; i < call.arguments().size(); i++) {
      Control.Call.Argument argument = call.arguments().get(i);
      if (argument.value() instanceof Expression.Variable(String name, _) && names.contains(name)) {
        int place = i + 1;
        parameters.stream()
            .filter(parameter ->
                argument.name() == null
                    ? parameter.position() == place
                    : parameter.name().equalsIgnoreCase(argument.name()))
            .forEach(parameter ->
                context.infer(
                    new Expr.Variable(names.indexOf(name), Type.Simple.NULL),
                    parameter.column().type()));
        if (argument.output()) {
          outputs.add(name);
        }
      }
    }
  }
}
