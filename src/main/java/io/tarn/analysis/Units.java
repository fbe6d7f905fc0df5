package io.tarn.analysis;

import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.routine.TriggerCode;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Program;
import io.tarn.ir.program.Target;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitDeclaration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The procedural code of a language that resolves its names and compiles its stored units itself.
 */
public interface Units {
  /** Those of the language of the package or routine that another dialect's call names. */
  static @Nullable Units ofCallee(Context context, Name name) {
    RoutinePackage owner =
        name.qualifier().isEmpty() ? null : context.names().packageNamed(name.qualifier());
    Code code =
        owner != null
            ? owner.specification()
            : context.names().callee(name) instanceof Routine routine ? routine.code() : null;
    return code == null ? null : Language.of(code.dialect()).units();
  }

  /** Binds a statement that runs a block or defines a unit; null for any other. */
  @Nullable Command statement(Context context, Statement statement);

  /**
   * Binds all the code of a block, or of the unit that a statement has defined, and gives its
   * mistakes, at their places in the statement.
   */
  List<SqlException> mistakes(Context context, Statement statement);

  /** The program of the context's routine, or that which starts its package. */
  Program program(Context context);

  /** Binds an expression that is made of variables, routines or their parts; null for any other. */
  @Nullable Expr expression(ExpressionBinder binder, Expression expression);

  /** The rows of a collection in FROM. */
  Input table(ExpressionBinder binder, FromItem.TableFunction item);

  boolean isProcedure(Context context, Name name);

  /** Binds another dialect's call of a procedure. */
  Command call(
      Context context,
      Name procedure,
      List<Command.Argument> arguments,
      @Nullable Target status,
      boolean answers);

  /** The routines that a package's specification declares, once for each overload. */
  List<UnitDeclaration.Subprogram> publicRoutines(RoutinePackage owner);

  /** A trigger once for each time at which it has code to run. */
  List<Trigger> timings(Trigger trigger);

  /** The names of the triggers that must fire before one. */
  List<String> predecessors(Trigger trigger);

  /** Takes one of a trigger's timings, and the relation that a change names. */
  TriggerCode trigger(Context context, Trigger timing, CatalogObject relation);

  /** The rows of an external table that this language has defined in its own way. */
  Plan rows(Context context, ExternalTable table);
}
