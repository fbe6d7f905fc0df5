package io.tarn.ir.result;

import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A result that is read once, forwards. */
public interface Rows extends AutoCloseable {
  /** Moves to the next row; false at the end. An error of the query can arise here. */
  boolean next();

  /** The value of a column of the current row, counting from 0, in its type's Java class. */
  @Nullable Object get(int column);

  @Override
  void close();

  /** A copy of the current row. */
  default @Nullable Object[] row(int width) {
    @Nullable Object[] row = new Object[width];
    for (int i = 0; i < width; i++) {
      row[i] = get(i);
    }
    return row;
  }

  /** The same rows, after whose closing something else is done. */
  default Rows closing(Runnable after) {
    Rows rows = this;
    return new Rows() {
      @Override
      public boolean next() {
        return rows.next();
      }

      @Override
      public @Nullable Object get(int column) {
        return rows.get(column);
      }

      @Override
      public void close() {
        try {
          rows.close();
        } finally {
          after.run();
        }
      }
    };
  }

  /** The same rows, with the values of some columns changed unless they are NULL. */
  default Rows changing(BitSet columns, UnaryOperator<Object> change) {
    Rows rows = this;
    return new Rows() {
      @Override
      public boolean next() {
        return rows.next();
      }

      @Override
      public @Nullable Object get(int column) {
        Object value = rows.get(column);
        return value != null && columns.get(column) ? change.apply(value) : value;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  /** The same rows, with an action taken on arriving at each. */
  default Rows peeking(Runnable action) {
    Rows rows = this;
    return new Rows() {
      @Override
      public boolean next() {
        boolean more = rows.next();
        if (more) {
          action.run();
        }
        return more;
      }

      @Override
      public @Nullable Object get(int column) {
        return rows.get(column);
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  static Rows of(List<@Nullable Object[]> rows) {
    return new Rows() {
      private int index = -1;

      @Override
      public boolean next() {
        return ++index < rows.size();
      }

      @Override
      public @Nullable Object get(int column) {
        return rows.get(index)[column];
      }

      @Override
      public void close() {}
    };
  }
}
