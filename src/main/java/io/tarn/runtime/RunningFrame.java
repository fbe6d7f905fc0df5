package io.tarn.runtime;

import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.RunningCode;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.session.CursorState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A frame as built-in routines see it. */
record RunningFrame(Frame frame) implements RunningCode {
  @Override
  public @Nullable RunningCode caller() {
    return frame.caller() instanceof Frame caller ? new RunningFrame(caller) : null;
  }

  @Override
  public @Nullable CatalogObject module() {
    return frame.module();
  }

  @Override
  public @Nullable String place() {
    return frame.program().whereabouts().at(frame.place(), false);
  }

  @Override
  public @Nullable Object variable(int slot) {
    return frame.variable(slot);
  }

  @Override
  public void set(int slot, @Nullable Object value) {
    frame.set(slot, value, frame.typeOf(slot));
  }

  @Override
  public void perform(Deferred<Command> command) {
    Actions.prepare(command).accept(frame);
  }

  @Override
  public CursorState open(Deferred<Command> query, boolean local) {
    CursorCommand.Declare declaration =
        new CursorCommand.Declare(
            new CursorCommand.Named("", !local),
            null,
            false,
            CursorCommand.Counting.NEVER,
            false,
            false);
    Cursor cursor = new Cursor(declaration, Cursor.site(query), frame, local ? frame : null);
    cursor.followVariables();
    cursor.open(frame.connection());
    Map<String, Cursor> holder = local ? frame.cursors() : frame.connection().cursors();
    holder
        .entrySet()
        .removeIf(each -> each.getValue().followsVariables() && !each.getValue().isOpen());
    holder.put(frame.connection().portals().newName(), cursor);
    return cursor;
  }
}
