package io.tarn.ir.session;

import org.jspecify.annotations.Nullable;

/** What programs can ask about a cursor. A cursor variable's value is one of these. */
public interface CursorState {
  boolean isOpen();

  /** Whether the last fetch found a row; null before the first. */
  @Nullable Boolean found();

  long rowsFetched();

  /**
   * The value that the current row had in a column, by its place, that identifies it in a table.
   */
  @Nullable Object currentValue(long table, int place);

  /** Notes that the current row has these values in its table's columns now. */
  void follow(@Nullable Object[] row);

  /** How many rows the open cursor has. */
  long size();
}
