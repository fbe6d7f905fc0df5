package io.tarn.analysis.routine;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.postgres.Overloads;
import io.tarn.analysis.postgres.function.Definition;
import io.tarn.analysis.postgres.function.PostgresFunctions;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.SetCalls;
import io.tarn.ir.error.ArrayError;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.SignatureError;
import io.tarn.ir.function.array.Constructors;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds calls of the functions that have headers, from any dialect. */
public final class FunctionCalls {
  private FunctionCalls() {}

  /** Returns null if the call is not of one of these. */
  public static @Nullable Expr bind(ExpressionBinder binder, Expression.Call call) {
    Context context = binder.context();
    boolean needsSchema = context.has(Language.Trait.QUALIFIED_FUNCTION_CALLS);
    if ((needsSchema && call.name().qualifier().isEmpty()) || call.star()) {
      return null;
    }
    Resolution found =
        resolve(
            binder,
            call.name(),
            call.arguments(),
            binder.standsInFrom(call) ? binder.declaredRow() : null);
    if (found == null) {
      return null;
    } else if (Namesakes.header(found.routine()).fold() != null) {
      context.calls(found.routine());
      return UserAggregates.bind(binder, call, found.routine());
    } else if (call.over() != null
        || call.distinct()
        || call.filter() != null
        || !call.withinGroup().isEmpty()) {
      throw SignatureError.OTHER_KIND_OF_ROUTINE.error(
          call.name() + " is not an aggregate or window function");
    }
    Routine function = found.routine();
    RoutineHeader header = Namesakes.header(function);
    context.calls(function);
    boolean inFrom = binder.standsInFrom(call);
    if (inFrom && header.result() == Type.Pseudo.RECORD) {
      throw ArrayError.DEFINITION_LIST.error("required for functions returning \"record\"");
    } else if (inFrom && header.outputs().size() > 1 && binder.declaredRow() != null) {
      throw ArrayError.DEFINITION_LIST.error("redundant for a function with OUT parameters");
    } else if (function.kind() == Routine.Kind.TABLE_FUNCTION) {
      return binder.sets().add(rows(context, found), header.result());
    }
    Expr value = value(context, found);
    return inFrom && header.outputs().size() == 1 && !(value.type() instanceof Type.Row)
        ? binder
            .sets()
            .add(
                SetCalls.named(
                    header.outputs().getFirst().name(),
                    Constructors.array(value.type(), List.of(value))))
        : value;
  }

  static Expr value(Context context, Resolution call) {
    return Inlining.value(context, call.routine(), call.arguments()) instanceof Expr inlined
        ? inlined
        : new Expr.RoutineCall(
            call.routine(), call.arguments(), Namesakes.header(call.routine()).result());
  }

  /** The rows of a function that returns a set, in a dialect where only FROM can call one. */
  public static @Nullable Plan table(ExpressionBinder binder, FromItem.TableFunction call) {
    Resolution found = resolve(binder, call.name(), call.arguments(), null);
    if (found == null || found.routine().kind() != Routine.Kind.TABLE_FUNCTION) {
      return null;
    }
    Plan rows = rows(binder.context(), found);
    return new Plan.Project(
        rows,
        rows.columns().stream()
            .map(column ->
                Computed.fresh(
                    column.name().isEmpty() ? call.name().last() : column.name(), column))
            .toList());
  }

  private static Plan rows(Context context, Resolution call) {
    return Inlining.rows(context, call.routine(), call.arguments()) instanceof Plan inlined
        ? inlined
        : new Plan.RoutineScan(
            call.routine(),
            call.arguments(),
            Instances.subprogram(call.routine()).columns().stream()
                .map(field -> Column.fresh(field.name(), field.type()))
                .toList());
  }

  private static @Nullable Resolution resolve(
      ExpressionBinder binder, Name name, List<Expression> arguments, Type.@Nullable Row declared) {
    Context context = binder.context();
    List<Routine> namesakes = Namesakes.of(context, name);
    boolean isBuiltIn =
        !namesakes.isEmpty()
            && name.qualifier().isEmpty()
            && context.language().functions().find(name.last()) != null;
    List<Overloads.Candidate<Object>> rivals = isBuiltIn ? rivals(context, name) : List.of();
    // A PostgreSQL user's own nvl or decode comes before the one that has no signatures.
    if (namesakes.isEmpty() || (isBuiltIn && !context.has(Language.Trait.OVERLOADED_ROUTINES))) {
      return null;
    }
    Resolution.Given given = Resolution.Given.of(arguments, binder::bind);
    Overloads.Use use = given.use("function", name);
    Resolution found = Resolution.find(context, namesakes, rivals, given, use, declared);
    if (found == null) {
      if (isBuiltIn || context.names().callee(name) instanceof Routine) {
        return null;
      }
      throw use.unmatched();
    } else if (found.routine().kind() == Routine.Kind.PROCEDURE) {
      throw SignatureError.OTHER_KIND_OF_ROUTINE
          .error(Namesakes.title(found.routine()) + " is a procedure")
          .withHint("To call a procedure, use CALL.");
    } else if (Namesakes.header(found.routine()).result() == Type.Pseudo.TRIGGER) {
      throw BlockError.FORBIDDEN_HERE.error("trigger functions can only be called as triggers");
    }
    context.permits().requireCall(found.routine(), name);
    return found;
  }

  private static List<Overloads.Candidate<Object>> rivals(Context context, Name name) {
    return context.language().functions() instanceof PostgresFunctions library
        ? library.definitions(name.last()).stream()
            .map(Definition::candidate)
            .map(each ->
                new Overloads.Candidate<Object>(each.subject(), each.parameters(), each.variadic()))
            .toList()
        : List.of();
  }
}
