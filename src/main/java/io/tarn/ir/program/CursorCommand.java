package io.tarn.ir.program;

import io.tarn.ir.plan.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement on a cursor. */
public sealed interface CursorCommand extends Command {
  Handle cursor();

  /** How a statement names a cursor. */
  sealed interface Handle {
    String name();
  }

  /** A variable that holds a cursor. */
  record Held(String name, int slot) implements Handle {}

  /**
   * A cursor of the running routine, or else of the connection; only the latter if it is global.
   */
  record Named(String name, boolean global) implements Handle {}

  /**
   * A cursor of the connection whose name is a value. It exists only while it is open.
   *
   * @param name that of the variable which holds the value, for messages
   */
  record Portal(String name, Expr value) implements Handle {}

  /**
   * Makes a cursor.
   *
   * @param query gives a {@link Command.Query}, perhaps through a {@link Command.Late}
   * @param capturesVariables whether the query reads variables as they are now, not when it opens
   * @param strict whether it is an error to open it twice, or to fetch fewer variables than columns
   */
  record Declare(
      Handle cursor,
      @Nullable Deferred<Command> query,
      boolean scrolls,
      Counting counting,
      boolean capturesVariables,
      boolean strict)
      implements CursorCommand {}

  /** Whether a cursor finds all its rows when it opens, and so can tell their number. */
  enum Counting {
    ALWAYS,
    NEVER,
    /** If it must sort, group or combine them. */
    IF_STORED
  }

  /** Makes a variable refer to another cursor. */
  record Alias(Held cursor, Handle other) implements CursorCommand {}

  /** Opens a cursor, with a new query if one is given. */
  record Open(Handle cursor, @Nullable Deferred<Command> query) implements CursorCommand {}

  /** Where a fetch counts from. */
  enum Origin {
    CURRENT,
    /** The start for a positive distance, and the end for a negative one. */
    EDGE
  }

  /**
   * Moves a cursor. With no targets, the row goes to the client.
   *
   * @param signalsEnd whether it raises NO_MORE_ROWS where there is no row
   */
  record Fetch(Handle cursor, Origin origin, Expr distance, List<Target> into, boolean signalsEnd)
      implements CursorCommand {}

  /** Puts the next row in a record variable, which becomes NULL after the last. */
  record FetchRecord(Handle cursor, int slot) implements CursorCommand {}

  /** Sends the rows that a cursor has left to the client, if it is open. */
  record Send(Held cursor) implements CursorCommand {}

  /** How far back a cursor can go. */
  enum Scrolling {
    NEVER,
    /** Among the rows that it has read lately. */
    WHILE_KEPT,
    ALWAYS
  }

  /** What ends a cursor that is not closed. */
  enum Lifetime {
    FRAME,
    /** The outermost frame that one of its variables has belonged to. */
    VARIABLE,
    TRANSACTION,
    /** The connection, once the transaction that opened it has committed. */
    CONNECTION
  }

  /**
   * Makes a cursor and opens it. A portal whose variable is NULL is given a name.
   *
   * @param query as for {@link Declare}; or a {@link Delivery} of some other statement's rows
   */
  record Start(
      Handle cursor, Deferred<Command> query, String text, Scrolling scrolling, Lifetime lifetime)
      implements CursorCommand {}

  /**
   * Moves a cursor that was started, and counts the rows that it stands on.
   *
   * @param stepwise whether it stands on each row on its way, rather than only on the last
   * @param destination null for the client
   */
  record Move(
      Handle cursor,
      Origin origin,
      Expr distance,
      boolean stepwise,
      Delivery.@Nullable Sink destination)
      implements CursorCommand {}

  /** Ends a cursor that was started, or all portals. */
  record Finish(Handle cursor, boolean all) implements CursorCommand {}

  record Close(Handle cursor) implements CursorCommand {}

  record Deallocate(Handle cursor) implements CursorCommand {}
}
