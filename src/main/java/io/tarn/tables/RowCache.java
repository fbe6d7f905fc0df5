package io.tarn.tables;

import io.tarn.ir.schema.TableColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Java copy of rows that are kept elsewhere, which the {@link MemoryBudget} may take away. */
final class RowCache {
  private volatile @Nullable ResidentRows copy;
  private long lastUse;

  /** How often the copy was missed. Threads may lose counts, which only delays a load. */
  private int misses;

  /** What the rows turned out to take, if they did not fit. */
  private long knownBytes;

  @Nullable ResidentRows get() {
    return copy;
  }

  @Nullable ResidentRows get(List<TableColumn> columns) {
    ResidentRows rows = copy;
    return rows != null && rows.isLaidOutAs(columns) ? rows : null;
  }

  void set(ResidentRows rows, long time) {
    copy = rows;
    lastUse = time;
    misses = 0;
  }

  void clear() {
    copy = null;
  }

  void use(long time) {
    lastUse = time;
  }

  long lastUse() {
    return lastUse;
  }

  long byteCount() {
    return copy instanceof ResidentRows rows ? rows.byteCount() : 0;
  }

  int countMiss() {
    return ++misses;
  }

  void forgetMisses() {
    misses = 0;
  }

  long knownBytes() {
    return knownBytes;
  }

  void noteTooLarge(long bytes) {
    knownBytes = bytes;
    misses = 0;
  }
}
