package io.tarn.analysis.routine;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.Variables;
import io.tarn.analysis.block.SqlBodies;
import io.tarn.analysis.block.SqlResults;
import io.tarn.analysis.block.Subprogram;
import io.tarn.analysis.program.Statements;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.session.NamedSettings;
import io.tarn.ir.Dialect;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the errors in a new routine's code that PostgreSQL reports when it is created. */
public final class Validation {
  private Validation() {}

  /** The statement is the one that was written, so errors have their places in its script. */
  static void check(Context context, Routine routine, RoutineStatement.Create create) {
    SessionState session = context.uncached().session();
    if (create.kind() == RoutineStatement.Kind.AGGREGATE
        || "off".equals(NamedSettings.read(session.settings(), "check_function_bodies"))) {
      return;
    }
    RoutineHeader header = Namesakes.header(routine);
    Context inside = context.inside(routine, routine.code().dialect(), Variables.NONE);
    NamedSettings.during(
        header.behaviour().settings(),
        session.settings(),
        change -> session.change(change, true),
        () -> {
          if (create.body() instanceof RoutineStatement.Statements sql) {
            bind(inside, Instances.subprogram(routine), sql.statements());
          }
          return compile(inside, routine, create);
        });
  }

  private static Program compile(Context context, Routine routine, RoutineStatement.Create create) {
    boolean isTrigger = Namesakes.header(routine).result() == Type.Pseudo.TRIGGER;
    return Instances.compile(
        context, isTrigger ? TriggerFunction.unattached(routine) : routine, create);
  }

  /** The routine that a statement has made, unless it is polymorphic or an aggregate. */
  public static Deferred<Optional<Routine>> madeBy(
      Dialect dialect, RoutineStatement.Create create) {
    return Context.defer(
        Language.of(dialect),
        Variables.NONE,
        null,
        context ->
            Namesakes.of(context, create.name()).stream()
                .filter(routine -> routine.code().text().equals(create.text().text()))
                .filter(routine -> Namesakes.header(routine).fold() == null)
                .filter(routine ->
                    Namesakes.header(routine).inputs().stream()
                        .noneMatch(input -> input.type() instanceof Type.Pseudo))
                .findFirst());
  }

  /** A routine's code, with the positions that it has in a script. */
  public static Deferred<Program> program(Routine routine, RoutineStatement.Create create) {
    return Context.defer(
        Language.of(routine.code().dialect()),
        Variables.NONE,
        routine,
        context -> compile(context, routine, create));
  }

  /** Queries and changes are bound, unless their types or tables are known only to a call. */
  private static void bind(Context context, Subprogram subprogram, List<Statement> statements) {
    List<Expr> parameters = new ArrayList<>();
    subprogram
        .header()
        .inputs()
        .forEach(input -> parameters.add(new Expr.Variable(parameters.size(), input.type())));
    if (parameters.stream().anyMatch(parameter -> parameter.type() instanceof Type.Pseudo)
        || !statements.stream()
            .allMatch(each -> each instanceof Statement.Select || each instanceof Dml)) {
      return;
    }
    Command last = Command.NOTHING;
    for (Statement statement : statements) {
      last =
          ExpressionBinder.at(
              statement.position(),
              () ->
                  Statements.bind(
                      context.seeing(SqlBodies.inlined(subprogram, parameters)), statement));
    }
    if (last instanceof Command.Query(Plan rows)
        && subprogram.header().result() != Type.Simple.VOID) {
      SqlResults.member(context, subprogram, rows.columns());
    }
  }
}
