package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.block.Reports;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.routine.TriggerCode;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.Dialect;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.UnitStatement;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Binds a change's calls of the code that a trigger runs at one time. */
final class TriggerSection implements TriggerCode {
  /** Takes the names of the assigned columns, and another. */
  private static final ScalarFunction ASSIGNS =
      ScalarFunction.of(
              "assigns",
              a ->
                  a[0] instanceof List<?> names
                      && a[1] instanceof String name
                      && names.contains(name.toUpperCase(Locale.ROOT)))
          .acceptingNulls();

  private final Context context;
  private final OpenTrigger trigger;
  private final Trigger timing;
  private final Type.Row row;

  TriggerSection(Context caller, Trigger timing, CatalogObject relation) {
    this.context = caller.inside(timing, Dialect.PLSQL, Variables.NONE);
    this.trigger = OpenTrigger.of(timing);
    this.timing = timing;
    this.row = OpenTrigger.rowOf(context, relation);
  }

  /** INSERTING, UPDATING or DELETING. */
  static Expr predicate(ExpressionBinder binder, String name, List<Expression> arguments) {
    Context context = binder.context();
    if (name.equals("updating") && arguments.size() == 1) {
      return ASSIGNS.call(
          Type.Simple.BOOLEAN,
          fact(context, OpenTrigger.ASSIGNED, OpenTrigger.COLUMN_NAMES),
          Fitting.convert(context, binder.bind(arguments.getFirst()), Type.VARCHAR));
    } else if (!arguments.isEmpty()) {
      throw Mistakes.wrongArguments(name.toUpperCase(Locale.ROOT));
    }
    Trigger.Event event =
        name.equals("inserting")
            ? Trigger.Event.INSERT
            : name.equals("updating") ? Trigger.Event.UPDATE : Trigger.Event.DELETE;
    return new Expr.Compare(
        Comparison.NOT_DISTINCT,
        fact(context, OpenTrigger.EVENT, Type.STRING),
        Expr.string(event.name()));
  }

  /**
   * A parameter of the innermost running trigger, which the routines that it calls may ask about
   * too.
   */
  private static Expr fact(Context context, String parameter, Type type) {
    if (Symbols.inScope(context, List.of(parameter)) instanceof UnitScope.Found found) {
      return ((Symbol.Variable) found.symbol()).read(context);
    }
    return Reports.effect(
            "trigger_fact",
            (session, _) ->
                session
                    .environment()
                    .running()
                    .andCallers()
                    .filter(code ->
                        code.module() instanceof Routine section
                            && session.catalog().byId(section.id()) instanceof Trigger trigger
                            && trigger.name().equals(section.name()))
                    .findFirst()
                    .map(code -> code.variable(OpenTrigger.slotOf(parameter)))
                    .orElse(null))
        .call(type);
  }

  @Override
  public Expr condition(List<Column> before, List<Column> after) {
    UnitStatement.CreateTrigger definition = trigger.definition();
    if (definition.when() == null || !Objects.requireNonNull(timing.call()).forEachRow()) {
      return Expr.TRUE;
    }
    UnitScope rows =
        UnitScope.of(timing)
            .with(definition.oldName(), standing(before))
            .with(definition.newName(), standing(after));
    return new ExpressionBinder(context.seeing(rows), Scope.EMPTY).condition(definition.when());
  }

  private Symbol standing(List<Column> columns) {
    return Symbol.Variable.standingFor(row(columns));
  }

  @Override
  public Expr row(List<Column> columns) {
    return columns.isEmpty() ? Expr.nullOf(row) : Composites.row(row, columns);
  }

  @Override
  public Expr call(Occasion occasion) {
    List<String> assigned =
        occasion.event() == Trigger.Event.UPDATE
            ? occasion.assigned().stream()
                .map(name -> name.toUpperCase(Locale.ROOT))
                .sorted()
                .toList()
            : List.of();
    return new Expr.RoutineCall(
        trigger.routine(timing),
        List.of(
            row(occasion.before()),
            row(occasion.after()),
            Expr.string(occasion.event().name()),
            new Expr.Constant(assigned, OpenTrigger.COLUMN_NAMES)),
        row);
  }

  @Override
  public boolean readsTransitionTables() {
    return false;
  }
}
