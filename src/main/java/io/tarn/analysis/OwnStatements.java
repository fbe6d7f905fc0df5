package io.tarn.analysis;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Target;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements that mean something different in each dialect. */
public interface OwnStatements {
  Command setOptions(Context context, Control.SetOptions statement);

  /**
   * Completes a client's value: one that names something in the catalog, or that stands for NULL.
   */
  default @Nullable Object resolved(SessionState session, @Nullable Object value, Type type) {
    return value;
  }

  /** Drops a temporary table whose time is up, with whatever was made along with it. */
  default Command expire(Context context, Table table) {
    return new Command.Define(List.of(table), List.of());
  }

  /** Gives the connection a variable that a script's command declares. */
  default void declareBindVariable(SessionState session, String name, String type) {
    throw GeneralError.UNSUPPORTED.error("bind variables in this dialect");
  }

  /** The rows of a view that only this dialect has; null if the name is not one. */
  default @Nullable Plan systemView(Context context, Name name) {
    return null;
  }

  /** Binds a call of a built-in procedure; null if the name is not one. */
  @Nullable Command systemCall(
      Context context, Name procedure, List<Command.Argument> arguments, @Nullable Target status);
}
