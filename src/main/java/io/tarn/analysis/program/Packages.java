package io.tarn.analysis.program;

import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Language;
import io.tarn.analysis.Units;
import io.tarn.analysis.Variables;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Statement;
import java.util.List;

/** Compiles what a package declares. */
public final class Packages {
  private Packages() {}

  /** The program that gives a package's variables their first values. */
  public static Deferred<Program> initialisation(RoutinePackage owner, Declarations variables) {
    return Context.defer(
        Language.of(owner.specification().dialect()),
        Variables.NONE,
        owner,
        context ->
            context.language().units() instanceof Units units
                ? units.program(context)
                : new ControlFlow(context, variables, Body.BATCH)
                    .compile(
                        List.of(),
                        owner.parts().stream()
                            .flatMap(part -> members(owner, part).stream())
                            .filter(member ->
                                !(member instanceof Ddl.CreateProcedure
                                    || member instanceof Ddl.CreateFunction))
                            .toList()));
  }

  public static List<Statement> members(RoutinePackage owner, Code part) {
    return ((Ddl.CreatePackage) Definitions.of(owner, part)).members();
  }
}
