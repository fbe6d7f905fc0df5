package io.tarn.ir.program;

import io.tarn.ir.session.PreparedText;
import io.tarn.ir.session.Setting;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement about the connection itself. */
public sealed interface SessionCommand extends Command {
  /** Opens a transaction block, which does not nest. The modes last as long as it does. */
  record Begin(Map<Setting, Object> modes) implements SessionCommand {}

  /**
   * Ends the client's transaction block, or in a procedure the transaction of its call.
   *
   * @param chains whether another starts at once, with the same modes
   */
  record End(boolean commits, boolean chains) implements SessionCommand {}

  /** A statement that is bound once the open transaction is committed, and then commits itself. */
  record Committed(Deferred<Command> statement) implements SessionCommand {}

  record Save(String name) implements SessionCommand {}

  /** Goes back to a savepoint, which stays; or else forgets it. Later ones are forgotten. */
  record Leave(String name, boolean undoes) implements SessionCommand {}

  record Prepare(String name, PreparedText statement) implements SessionCommand {}

  /** With no name, all. */
  record Deallocate(@Nullable String name) implements SessionCommand {}

  /**
   * Drops the temporary tables, or else all that the connection has made or set since its login.
   */
  record Discard(boolean onlyTemporaryTables) implements SessionCommand {}

  /** Forgets the values that the connection has taken from sequences. */
  record ForgetSequences() implements SessionCommand {}
}
