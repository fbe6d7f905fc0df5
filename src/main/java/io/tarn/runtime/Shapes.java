package io.tarn.runtime;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.program.Explanation;
import io.tarn.ir.program.JointWrites;
import io.tarn.ir.program.SessionCommand;
import io.tarn.ir.program.Write;
import io.tarn.ir.result.Shape;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells what a bound statement will give its client. */
final class Shapes {
  private Shapes() {}

  static Shape of(@Nullable Command command) {
    return switch (command) {
      case Command.Query(Plan plan) -> of(plan.columns());
      case Explanation explanation -> of(explanation.columns());
      case JointWrites joint -> of(joint.main());
      case Write write ->
          write.returned().stream()
              .filter(returned -> returned.into() == null)
              .findFirst()
              .map(returned -> of(returned.values().stream().map(Computed::column).toList()))
              .orElse(Shape.NOTHING);
      case Command.Call(Command.Stored(Routine routine), _, _, _, _)
          when routine.header() != null && routine.header().result() instanceof Type.Row outputs ->
          Shape.of(outputs.fields());
      case Command.Define _,
          DefinitionCommand _,
          Command.Evaluate _,
          Command.Truncate _,
          SessionCommand _ ->
          Shape.NOTHING;
      case null, default -> Shape.UNKNOWN;
    };
  }

  private static Shape of(List<Column> columns) {
    return Shape.of(Column.fields(columns));
  }
}
