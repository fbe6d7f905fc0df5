package io.tarn.ir.program;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.session.CursorState;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A running program, for the built-in routines that do more than give a value. */
public interface RunningCode {
  @Nullable RunningCode caller();

  /** Null for a batch, a block or dynamic SQL. */
  @Nullable CatalogObject module();

  /** What an error's context would say of its present statement. */
  @Nullable String place();

  @Nullable Object variable(int slot);

  /** Sets a variable that has a declared type. */
  void set(int slot, @Nullable Object value);

  /** Runs a statement as a part of the present one. */
  void perform(Deferred<Command> command);

  /**
   * Opens a cursor, which ends with the program if it is {@code local}, or else with the
   * connection.
   */
  CursorState open(Deferred<Command> query, boolean local);

  /** This program and its callers, innermost first. */
  default Stream<RunningCode> andCallers() {
    return Stream.iterate(this, Objects::nonNull, RunningCode::caller);
  }
}
