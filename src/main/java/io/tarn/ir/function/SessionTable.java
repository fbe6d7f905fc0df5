package io.tarn.ir.function;

import io.tarn.ir.session.SessionState;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Computes rows from the connection's state or the catalog, as the system views do. */
@FunctionalInterface
public interface SessionTable {
  List<@Nullable Object[]> rows(SessionState session, @Nullable Object[] arguments);

  /** How many rows the view holds in the source system at least, whatever its user has made. */
  default long rowsInSource() {
    return 0;
  }

  /**
   * A view with no arguments that can spare the work for columns and rows that a query does not
   * need. Its methods may leave NULL in the columns that are not wanted.
   */
  interface Searchable extends SessionTable {
    List<@Nullable Object[]> all(SessionState session, boolean[] wanted);

    /**
     * Whether {@link #find} pays for the column at this index.
     *
     * @param often whether it would be called for many values
     */
    boolean isKey(int column, boolean often);

    /** At least the rows that have this value in a key column. */
    List<@Nullable Object[]> find(SessionState session, boolean[] wanted, int column, Object value);

    /** Whether {@link #named} pays for the column at this index. */
    default boolean isName(int column) {
      return false;
    }

    /** At least the rows whose name passes a test. The other objects' definitions are not read. */
    default List<@Nullable Object[]> named(
        SessionState session, boolean[] wanted, Predicate<String> test) {
      return all(session, wanted);
    }
  }
}
