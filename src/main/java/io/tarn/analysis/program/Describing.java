package io.tarn.analysis.program;

import io.tarn.analysis.Context;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Bound;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.ShapedCall;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Routine;
import java.util.List;

/**
 * What is left of a statement under SET FMTONLY: its result's columns, and no effect on any data.
 */
final class Describing {
  private Describing() {}

  static Command only(Context context, Command command) {
    return switch (command) {
      case Command.Query(Plan plan) -> new Command.Describe(plan);
      case Command.Configure _, Command.Use _ -> command;
      case Command.Assign assign when isHarmless(assign.value()) -> command;
      case Command.Call call -> call(context, call);
      case ShapedCall shaped -> new ShapedCall(deferred(context, shaped.call()), shaped.shapes());
      case Command.Late late when late.inputs().stream().allMatch(Describing::isHarmless) ->
          new Command.Late(late.inputs(), values -> deferred(context, late.binder().apply(values)));
      case Write write -> output(write);
      default -> Command.NOTHING;
    };
  }

  /** A system procedure has several steps. Unlike a definition's, none needs another's effect. */
  private static Deferred<Command> deferred(Context context, Deferred<Command> deferred) {
    return environment -> {
      Bound<Command> bound = deferred.bind(environment);
      Command described =
          bound.value() instanceof Command.Steps(var steps)
              ? new Command.Steps(steps.stream().map(step -> deferred(context, step)).toList())
              : only(context, bound.value());
      return new Bound<>(described, bound.aboutSession(), bound.aboutFrame());
    };
  }

  private static boolean isHarmless(Expr value) {
    Contents contents = Contents.of(value);
    return contents.exprs().noneMatch(Expr.RoutineCall.class::isInstance)
        && contents.plans().noneMatch(Plan.Numbered.class::isInstance);
  }

  /** The callee is compiled to heed the setting too, which only this dialect's code does. */
  private static Command call(Context context, Command.Call call) {
    return switch (call.callee()) {
      case Command.Text _ -> call;
      case Command.Stored(Routine routine)
          when routine.code().dialect() == context.language().dialect() ->
          routine.kind() == Routine.Kind.PROCEDURE ? call : Command.NOTHING;
      default ->
          throw GeneralError.UNSUPPORTED.error(
              "a call of another dialect's code under SET FMTONLY");
    };
  }

  private static Command output(Write write) {
    return write.returned().stream()
        .filter(returned -> returned.into() == null)
        .findFirst()
        .<Command>map(returned ->
            new Command.Describe(new Plan.Values(Computed.columnsOf(returned.values()), List.of())))
        .orElse(Command.NOTHING);
  }
}
