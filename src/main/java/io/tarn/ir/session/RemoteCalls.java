package io.tarn.ir.session;

import io.tarn.ir.program.Command;
import io.tarn.ir.result.Output;
import io.tarn.ir.schema.Database;
import io.tarn.ir.type.Type;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a network client can ask of its connection without writing SQL. Each method that takes an
 * output is a request of its own, whose errors go there.
 */
public interface RemoteCalls {
  /**
   * What a call has left.
   *
   * @param result the return status, or a function's value
   * @param values for each argument; those of outputs are new
   */
  record Returned(@Nullable Object result, Type resultType, List<@Nullable Object> values) {}

  /** Calls a routine of any dialect. Returns null if an error ended the call. */
  @Nullable Returned call(
      String routine, List<CallArgument> arguments, List<@Nullable Object> values, Output output);

  /** Gives rows to the statement that waits for them. */
  void load(List<Type> types, Iterator<@Nullable Object[]> rows, Output output);

  /** Begins or ends a transaction or savepoint, whose name may be empty; false for an error. */
  boolean transact(Command.Transact.Action action, String name, Output output);

  /** Sets one of the dialect's options, named in lower case; false for an error. */
  boolean configure(String option, String value, Output output);

  /**
   * Sets the database in which the connection starts, with its present settings; false for an
   * error.
   */
  boolean startIn(String database, Output output);

  /** Puts the connection back as it was at its login, but keeps what it has compiled. */
  void reset(boolean keepsTransaction);

  Database database();

  int connectionId();

  /** Whether the latest transaction to end was rolled back. */
  boolean lastTransactionUndone();
}
