package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.RowPins;
import io.tarn.analysis.Variables;
import io.tarn.analysis.routine.Namesakes;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.error.ArrayError;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.function.array.Constructors;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds PostgreSQL's functions in FROM. Any function may stand there: one that gives a value gives
 * a row.
 */
final class FunctionRows {
  private final Context context;
  private final Scope outer;
  private final RowFunctions collector = new RowFunctions(List.of()).allowingSets(true);
  private final SetCalls sets = collector.sets().inFrom();
  private final List<Computed> outputs = new ArrayList<>();

  FunctionRows(Context context, Scope outer) {
    this.context = context;
    this.outer = outer;
  }

  Input bind(FromItem.TableFunction function) {
    return bind(
        new FromItem.RowsFrom(List.of(function), false, function.alias(), function.position()));
  }

  Input bind(FromItem.RowsFrom item) {
    List<FromItem.TableFunction> functions =
        item.functions().stream().flatMap(FunctionRows::separated).toList();
    String name =
        item.alias() == null || item.alias().name().isEmpty()
            ? functions.getFirst().name().last()
            : item.alias().name();
    boolean isScalar = false;
    for (FromItem.TableFunction function : functions) {
      Expr value =
          ExpressionBinder.at(
              function.position(),
              () -> member(function, functions.size() > 1 || item.ordinality()));
      isScalar = functions.size() == 1 && !(value.type() instanceof Type.Row);
      ExpressionBinder.at(
          function.position(),
          () ->
              outputs.addAll(
                  columns(
                      RowPins.known(context, value),
                      function,
                      functions.size() == 1 ? name : function.name().last())));
    }
    Column ordinal = item.ordinality() ? Column.fresh("ordinality", Type.Int.INT64) : null;
    if (ordinal != null) {
      outputs.add(Computed.fresh(ordinal.name(), ordinal));
    }
    Plan rows =
        new Plan.Project(
            ordinal == null ? collector.addTo(Plan.ONE_ROW) : sets.addTo(Plan.ONE_ROW, ordinal),
            outputs);
    Range range = Range.of(List.of(name), rows.columns());
    range =
        item.alias() == null
            ? range
            : range.loosely(
                new FromItem.Alias(name, item.alias().columns(), item.alias().position()));
    return new Input(rows, isScalar && ordinal == null ? range.with(Range.Whole.SCALAR) : range);
  }

  /** UNNEST of several arrays is short for one call on each. */
  private static Stream<FromItem.TableFunction> separated(FromItem.TableFunction function) {
    return function.name().last().equals("unnest") && function.arguments().size() > 1
        ? function.arguments().stream()
            .map(array ->
                new FromItem.TableFunction(
                    function.name(), List.of(array), function.columns(), null, function.position()))
        : Stream.of(function);
  }

  /**
   * The current member of a function's set, or else its one value, as a column or a row of columns.
   */
  private Expr member(FromItem.TableFunction function, boolean needsSet) {
    if (new Sources(context, outer).tableFunction(function) instanceof Plan rows) {
      List<Type.Field> fields =
          rows.columns().stream()
              .map(column -> new Type.Field(column.name(), column.type()))
              .toList();
      return sets.add(rows, new Type.Row(fields));
    }
    int before = sets.count();
    Expression.Call call =
        Expression.Call.of(
            function.name(), function.arguments().stream().filter(this::isPassed).toList());
    collector.expect(call, declared(function));
    Expr value = new ExpressionBinder(context, outer.nested(List.of())).with(collector).bind(call);
    if (collector.hasWindows()) {
      throw QueryError.MISPLACED_WINDOW.error();
    }
    boolean isMember =
        sets.feeds(value) && (value instanceof Column || Composites.written(value) != null);
    if (sets.count() - before > 1 || (sets.feeds(value) && !isMember)) {
      throw ArrayError.SET_INSIDE_FROM_CALL.error();
    }
    if (isMember || !(needsSet || value.type() instanceof Type.Row)) {
      return value;
    }
    Expr typed = value.type() == Type.Simple.NULL ? Expr.nullOf(Type.STRING) : value;
    return sets.add(Constructors.array(typed.type(), List.of(typed)));
  }

  /**
   * JDBC's {@code {? = call f(?)}} has a parameter of type void for each result, which PostgreSQL
   * drops.
   */
  private boolean isPassed(Expression argument) {
    return !(argument instanceof Expression.Variable(String name, _)
        && context.variables().find(name) instanceof Variables.Slot slot
        && slot.declared() == Type.Simple.VOID);
  }

  private Type.@Nullable Row declared(FromItem.TableFunction function) {
    return function.columns().isEmpty()
        ? null
        : new Type.Row(
            function.columns().stream()
                .map(column -> new Type.Field(column.name(), Sources.typeOf(context, column)))
                .toList());
  }

  private List<Computed> columns(Expr value, FromItem.TableFunction function, String name) {
    Type.Row declared = declared(function);
    if (value.type() == Type.Pseudo.RECORD) {
      throw SetCalls.undeclaredRecord();
    }
    if (!(value.type() instanceof Type.Row row)) {
      if (declared != null) {
        throw ArrayError.DEFINITION_LIST.error("only allowed for functions returning \"record\"");
      }
      boolean hasOwnName =
          value instanceof Column column && sets.feeds(column) && !column.name().isEmpty();
      return List.of(
          Computed.fresh(
              hasOwnName ? ((Column) value).name() : outputName(function).orElse(name), value));
    }
    List<Expr> values = Composites.fields(value);
    if (declared != null && row.name() != null) {
      throw ArrayError.DEFINITION_LIST.error(
          "redundant for a function returning a named composite type");
    }
    if (declared == null && row.equals(Composites.row(values).type())) {
      throw SetCalls.undeclaredRecord();
    }
    List<Type.Field> fields = (declared == null ? row : declared).fields();
    if (!identities(fields).equals(identities(row.fields()))) {
      throw ArrayError.RETURNED_ROW_DIFFERS.error();
    }
    return IntStream.range(0, fields.size())
        .mapToObj(i ->
            Computed.fresh(
                fields.get(i).name(),
                Domains.checked(
                    context,
                    declared == null ? 0 : Domains.named(context, function.columns().get(i).type()),
                    context
                        .rules()
                        .convert(
                            values.get(i), fields.get(i).type(), TypeRules.Conversion.ASSIGN))))
        .toList();
  }

  /**
   * The name of the one output parameter that all users' functions of this name have, if they do.
   */
  private Optional<String> outputName(FromItem.TableFunction function) {
    Set<List<String>> names =
        Namesakes.of(context, function.name()).stream()
            .map(routine ->
                Objects.requireNonNull(routine.header()).outputs().stream()
                    .map(RoutineHeader.Parameter::name)
                    .toList())
            .filter(outputs -> outputs.size() < 2)
            .collect(Collectors.toSet());
    return names.size() == 1
        ? names.iterator().next().stream().filter(only -> !only.isEmpty()).findFirst()
        : Optional.empty();
  }

  private static List<Integer> identities(List<Type.Field> fields) {
    return fields.stream().map(field -> TypeIdentity.oid(field.type())).toList();
  }
}
