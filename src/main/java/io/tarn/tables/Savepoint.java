package io.tarn.tables;

/** A moment in a transaction. Changes only grow, so it is just their count. */
public record Savepoint(long changes) {
  /** Before every change that can still be undone. */
  public static final Savepoint START = new Savepoint(0);
}
