package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.Units;
import io.tarn.analysis.Variables;
import io.tarn.analysis.plsql.loader.LoadedRows;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.routine.TriggerCode;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.program.Target;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitDeclaration;
import io.tarn.syntax.tree.UnitStatement;
import io.tarn.syntax.tree.UnitStep;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The way into PL/SQL for the shared binders. */
public final class PlsqlUnits implements Units {
  @Override
  public @Nullable Command statement(Context context, Statement statement) {
    return switch (statement) {
      case UnitStatement.Anonymous(Procedural.Block block, Position start) ->
          anonymous(context, block, start);
      case UnitStep step ->
          anonymous(
              context,
              new Procedural.Block(null, List.of(), List.of(step), List.of(), step.position()),
              step.position());
      default ->
          UnitDefinitions.defines(statement) ? new UnitDefinitions(context).bind(statement) : null;
    };
  }

  private static Command anonymous(Context context, Procedural.Block block, Position start) {
    Deferred<Program> program =
        Context.defer(
            context.language(),
            Variables.NONE,
            null,
            later ->
                Mistakes.compiling(
                    start,
                    () ->
                        RoutineCompiler.anonymous(later, block, start, context.variables(), null)));
    return new Command.Call(new Command.Compiled(program), List.of(), null, List.of());
  }

  @Override
  public List<SqlException> mistakes(Context context, Statement statement) {
    return Validity.errors(context, statement);
  }

  @Override
  public Program program(Context context) {
    return switch (context.module()) {
      case Routine routine ->
          RoutineCompiler.compile(context, Member.of(routine), Member.Ending.PLAIN);
      case RoutinePackage owner -> OpenPackage.of(owner).initialisation(context, null);
      case null, default ->
          throw new IllegalArgumentException("has no program: " + context.module());
    };
  }

  @Override
  public @Nullable Expr expression(ExpressionBinder binder, Expression expression) {
    return new Meanings(binder).bind(expression);
  }

  @Override
  public Input table(ExpressionBinder binder, FromItem.TableFunction item) {
    return item.name().last().equals(JsonRows.NAME)
        ? JsonRows.of(binder, item)
        : CollectionRows.of(binder, item);
  }

  @Override
  public Plan rows(Context context, ExternalTable table) {
    return LoadedRows.of(context, table);
  }

  @Override
  public boolean isProcedure(Context context, Name name) {
    return Symbols.find(context, name) instanceof UnitScope.Found found
        && found.symbol() instanceof Member member
        && !member.isFunction();
  }

  @Override
  public Command call(
      Context context,
      Name procedure,
      List<Command.Argument> arguments,
      @Nullable Target status,
      boolean answers) {
    if (!(Symbols.find(context, procedure) instanceof UnitScope.Found found)
        || !(found.symbol() instanceof Member)) {
      throw MemberCalls.notProcedure(procedure.toString());
    }
    List<Heading.Argument> given =
        arguments.stream()
            .filter(argument -> argument.value() != null)
            .map(argument ->
                new Heading.Argument(
                    argument.name() instanceof String label && label.startsWith("@")
                        ? label.substring(1)
                        : argument.name(),
                    Heading.Argument.settled(context, Objects.requireNonNull(argument.value())),
                    argument::variable))
            .toList();
    if (arguments.stream()
        .dropWhile(argument -> argument.value() != null)
        .anyMatch(later -> later.value() != null && later.name() == null)) {
      throw GeneralError.UNSUPPORTED.error("DEFAULT before other arguments of a PL/SQL routine");
    }
    return MemberCalls.procedure(context, found.symbols(), given, status, answers);
  }

  @Override
  public List<UnitDeclaration.Subprogram> publicRoutines(RoutinePackage owner) {
    return Validity.publicRoutines(owner);
  }

  @Override
  public List<Trigger> timings(Trigger trigger) {
    return OpenTrigger.of(trigger).timings(trigger);
  }

  @Override
  public List<String> predecessors(Trigger trigger) {
    return OpenTrigger.of(trigger).definition().follows().stream().map(Name::last).toList();
  }

  @Override
  public TriggerCode trigger(Context context, Trigger timing, CatalogObject relation) {
    return new TriggerSection(context, timing, relation);
  }
}
