package io.tarn.analysis.block;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.Position;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.program.Program;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import java.util.List;

/** Compiles the routines whose code is plain SQL. */
public final class SqlBodies {
  private SqlBodies() {}

  public static Program compile(
      Context context, Subprogram subprogram, List<Statement> statements, Position start) {
    Emitter out =
        new Emitter(
            context,
            "SQL function \"" + subprogram.name() + "\"",
            BlockScope.of(subprogram.name(), Procedural.Conflict.COLUMN),
            start);
    Returning results = new Returning(out, subprogram);
    boolean givesResult = subprogram.header().result() != Type.Simple.VOID;
    if (givesResult && (statements.isEmpty() || !SqlSteps.givesRows(statements.getLast()))) {
      throw SqlResults.mismatch(
          context,
          subprogram,
          "Function's final statement must be SELECT or INSERT/UPDATE/DELETE RETURNING.");
    }
    for (int i = 0; i < statements.size(); i++) {
      Statement statement = statements.get(i);
      boolean isResult = givesResult && i == statements.size() - 1;
      out.during(statement.position(), "statement " + (i + 1));
      out.run(later -> {
        if (SqlSteps.controlsTransaction(statement)) {
          throw BlockError.FORBIDDEN_HERE.error(
              SqlSteps.nameOf(statement) + " is not allowed in an SQL function");
        }
        return new Delivery(
            SqlSteps.bind(later, subprogram, statement),
            isResult ? results.ofLastStatement(later) : new Delivery.Nowhere());
      });
    }
    return results.finish();
  }

  /** The scope in which a body reads some values as its parameters. */
  public static BlockScope inlined(Subprogram subprogram, List<? extends Expr> arguments) {
    BlockScope scope = BlockScope.of(subprogram.name(), Procedural.Conflict.COLUMN);
    for (int i = 0; i < arguments.size(); i++) {
      Variables.Inlined argument = new Variables.Inlined(arguments.get(i));
      scope =
          scope
              .with("$" + (i + 1), argument)
              .with(subprogram.header().inputs().get(i).name(), argument);
    }
    return scope;
  }
}
