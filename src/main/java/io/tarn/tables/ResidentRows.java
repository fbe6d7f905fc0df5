package io.tarn.tables;

import io.tarn.engine.EngineConnection;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.TableColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A segment's rows as Java values, removed ones included, with the indexes built on them. */
final class ResidentRows {
  private static final int MOST_INDEXES = 8;
  private static final int INDEX_BYTES_PER_ROW = 24;

  private final List<@Nullable Object[]> rows;
  private List<TableColumn> columns;
  private long rowBytes;
  private int pins;
  private volatile RowIndex[] indexes = {};
  private volatile List<SortedIndex> sorted = List.of();

  ResidentRows(List<TableColumn> columns, List<@Nullable Object[]> rows) {
    this(columns, rows, rows.stream().mapToLong(MemoryBudget::estimate).sum());
  }

  private ResidentRows(List<TableColumn> columns, List<@Nullable Object[]> rows, long rowBytes) {
    this.columns = columns;
    this.rows = rows;
    this.rowBytes = rowBytes;
  }

  void add(@Nullable Object[] row) {
    rows.add(row);
    rowBytes += MemoryBudget.estimate(row);
  }

  /** Roughly what it takes, with room for at least one index. */
  long byteCount() {
    return rowBytes
        + (long) rows.size()
            * INDEX_BYTES_PER_ROW
            * Math.max(1, indexes.length + 2 * sorted.size());
  }

  /**
   * Reads a plan of the columns' values and the row's id, which gives each row its position.
   * Returns null if they take more than so many bytes.
   */
  static @Nullable ResidentRows load(
      List<TableColumn> columns,
      Plan rowsWithIds,
      long rowCount,
      long mostBytes,
      EngineConnection engine) {
    List<@Nullable Object[]> rows =
        new ArrayList<>(Collections.nCopies(Math.toIntExact(rowCount), Evaluation.NO_ROW));
    long bytes = 0;
    try (Rows found = engine.query(rowsWithIds)) {
      while (found.next()) {
        long id = (Long) Objects.requireNonNull(found.get(columns.size()));
        @Nullable Object[] row = found.row(columns.size());
        bytes += MemoryBudget.estimate(row);
        if (bytes > mostBytes) {
          return null;
        }
        rows.set(Segment.positionOf(id), row);
      }
    }
    return new ResidentRows(columns, rows, bytes);
  }

  @SuppressWarnings("ReferenceEquality")
  static boolean areAlike(List<TableColumn> some, List<TableColumn> others) {
    return some == others
        || (some.size() == others.size()
            && IntStream.range(0, some.size())
                .allMatch(i -> some.get(i).id() == others.get(i).id()));
  }

  boolean isLaidOutAs(List<TableColumn> wanted) {
    if (!areAlike(columns, wanted)) {
      return false;
    }
    // The next comparison will then be of one object with itself.
    columns = wanted;
    return true;
  }

  List<@Nullable Object[]> rows() {
    return rows;
  }

  /** Other threads may share the rows of a file, which never grow. */
  RowIndex index(RowKey key) {
    for (RowIndex index : indexes) {
      if (index.isOn(key)) {
        index.catchUp(rows);
        return index;
      }
    }
    RowIndex index = new RowIndex(key);
    index.catchUp(rows);
    indexes =
        Stream.concat(Stream.of(index), Arrays.stream(indexes).limit(MOST_INDEXES - 1))
            .toArray(RowIndex[]::new);
    return index;
  }

  SortedIndex sorted(RowOrder key) {
    for (SortedIndex index : sorted) {
      if (index.isOn(key)) {
        index.catchUp(rows);
        return index;
      }
    }
    SortedIndex index = new SortedIndex(key);
    index.catchUp(rows);
    sorted = Stream.concat(Stream.of(index), sorted.stream().limit(MOST_INDEXES - 1)).toList();
    return index;
  }

  /** Counts a reader that comes or goes, who may need rows that have been removed since. */
  void pin(int change) {
    pins += change;
  }

  boolean isPinned() {
    return pins > 0;
  }

  void relink(int position) {
    for (RowIndex index : indexes) {
      index.relink(position);
    }
  }

  void truncate(int size) {
    for (RowIndex index : indexes) {
      index.truncate(size);
    }
    sorted.forEach(index -> index.truncate(size));
    List<@Nullable Object[]> later = rows.subList(size, rows.size());
    later.forEach(row -> rowBytes -= MemoryBudget.estimate(row));
    later.clear();
  }
}
