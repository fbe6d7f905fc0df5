package io.tarn.ir.program;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a running table function has given so far. It is the value of a variable. */
public final class ResultRows {
  private final List<@Nullable Object[]> rows;

  /** Takes the empty list that is to hold them. */
  public ResultRows(List<@Nullable Object[]> rows) {
    this.rows = rows;
  }

  /** The rows that a variable's value stands for; NULL stands for none. */
  public static ResultRows of(@Nullable Object value) {
    return value instanceof ResultRows given ? given : new ResultRows(new ArrayList<>());
  }

  public List<@Nullable Object[]> rows() {
    return rows;
  }
}
