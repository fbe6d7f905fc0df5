package io.tarn.tables;

import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.TableColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a table's rows, each at a fixed position. A row's id is its segment's number and its
 * position, 32 bits each.
 */
abstract sealed class Segment permits FileSegment, RowBuffer {
  private final int number;
  private final RowCache cache;

  Segment(int number, RowCache cache) {
    this.number = number;
    this.cache = cache;
  }

  static int numberOf(long rowId) {
    return (int) (rowId >>> 32);
  }

  static int positionOf(long rowId) {
    return (int) rowId;
  }

  final int number() {
    return number;
  }

  final long firstId() {
    return (long) number << 32;
  }

  final RowCache cache() {
    return cache;
  }

  /** Removed rows included. */
  abstract long rowCount();

  /** The rows as Java values in these columns, if they are at hand. */
  @Nullable ResidentRows resident(List<TableColumn> columns) {
    return cache.get(columns);
  }

  /** All rows, removed ones included: the columns' values, then the id. */
  abstract Plan allRows(List<TableColumn> columns, ReadScopes scopes);

  /** Reads the rows, and keeps them if there is room. Null if they take more than so many bytes. */
  final @Nullable ResidentRows load(List<TableColumn> columns, long mostBytes, ReadScopes scopes) {
    try (var _ = scopes.begin()) {
      ResidentRows rows =
          ResidentRows.load(
              columns, allRows(columns, scopes), rowCount(), mostBytes, scopes.engine());
      if (rows == null) {
        cache.noteTooLarge(mostBytes + 1);
      } else {
        scopes.budget().keep(cache, rows);
      }
      return rows;
    }
  }
}
