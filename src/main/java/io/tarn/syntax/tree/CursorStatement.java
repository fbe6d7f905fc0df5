package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import org.jspecify.annotations.Nullable;

/** SQL's statements on the cursors that a connection knows by name. */
public sealed interface CursorStatement extends Statement {
  /** Whether a cursor can go backwards. */
  enum Scroll {
    UNSTATED,
    YES,
    NO
  }

  /** How a count is meant. */
  enum Direction {
    /** So many rows onwards, or all for no count. */
    FORWARD,
    BACKWARD,
    /** The one row of that number. */
    ABSOLUTE,
    RELATIVE
  }

  /** NEXT is RELATIVE 1, LAST is ABSOLUTE -1, and so on. */
  record Movement(Direction direction, @Nullable Expression count) {}

  /** A cursor that holds outlasts its transaction. */
  record DeclareCursor(
      String name, Scroll scroll, boolean holds, Statement query, String text, Position position)
      implements CursorStatement {}

  /** FETCH, or if it sends nothing MOVE. */
  record Fetch(String name, Movement movement, boolean sends, Position position)
      implements CursorStatement {}

  /** With no name, all. */
  record CloseCursor(@Nullable String name, Position position) implements CursorStatement {}
}
