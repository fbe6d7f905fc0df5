package io.tarn.analysis.program;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.Variables;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Position;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.SessionStatement;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs one command of Tarn's own in a transaction of its own. */
public final class Autonomy {
  private Autonomy() {}

  /** The command has the rights of a module, if one is given. */
  public static Deferred<Command> committing(
      @Nullable CatalogObject module, Position position, Function<Context, Command> command) {
    Deferred<Program> program =
        Context.defer(
            Language.of(Dialect.PLSQL),
            Variables.NONE,
            module,
            context -> {
              Declarations slots = new Declarations();
              Assembly code = new Assembly(context, slots);
              code.runAlways(position, command);
              code.runAlways(
                  position,
                  later -> Statements.bind(later, new SessionStatement.End(true, false, position)));
              return code.finish(List.of(), slots.unnamed(Type.Simple.NULL))
                  .with(new Program.Framing(0, Program.Work.AUTONOMOUS));
            });
    return Deferred.of(new Command.Call(new Command.Compiled(program), List.of(), null, List.of()));
  }
}
