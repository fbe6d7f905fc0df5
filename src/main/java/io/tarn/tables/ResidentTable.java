package io.tarn.tables;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are all at hand as Java values. It must not change while it is read. Each way
 * of reading returns false if the visitor stopped it.
 */
public final class ResidentTable {
  /** Takes a row, whose id lasts until the next insert into the table. */
  @FunctionalInterface
  public interface Visitor {
    /** Returns whether to go on. */
    boolean visit(long id, @Nullable Object[] values);
  }

  /**
   * One segment.
   *
   * @param deleted the positions that earlier transactions removed
   * @param removed those that this one has
   */
  record Part(Segment segment, ResidentRows rows, BitSet deleted, BitSet removed) {
    boolean has(int position) {
      return !deleted.get(position) && !removed.get(position);
    }

    boolean give(int position, Visitor visitor) {
      return visitor.visit(segment.firstId() + position, rows.rows().get(position));
    }
  }

  private final Part[] parts;

  ResidentTable(Part[] parts) {
    this.parts = parts;
  }

  /** Gives all rows, in the table's order. */
  public boolean scan(Visitor visitor) {
    for (Part part : parts) {
      int size = part.rows.rows().size();
      for (int position = part.removed.nextClearBit(0);
          position < size;
          position = part.removed.nextClearBit(position + 1)) {
        if (!part.deleted.get(position) && !part.give(position, visitor)) {
          return false;
        }
      }
    }
    return true;
  }

  public List<StoredRow> list() {
    List<StoredRow> all = new ArrayList<>();
    scan((id, values) -> all.add(new StoredRow(id, values)));
    return all;
  }

  /** Gives the rows in which a key has a value, in the table's order. */
  public boolean find(RowKey key, Object value, Visitor visitor) {
    for (Part part : parts) {
      RowIndex index = part.rows.index(key);
      int first = live(part, index, index.first(value));
      if (first == RowIndex.END) {
        continue;
      }
      boolean alone = live(part, index, index.after(first)) == RowIndex.END;
      if (!(alone ? part.give(first, visitor) : giveChain(part, index, first, visitor))) {
        return false;
      }
    }
    return true;
  }

  /** Counts the rows in which a key has a value, but no further than a limit. */
  public int count(RowKey key, Object value, int limit) {
    int count = 0;
    for (int i = parts.length - 1; i >= 0 && count < limit; i--) {
      RowIndex index = parts[i].rows.index(key);
      int position = live(parts[i], index, index.first(value));
      while (position != RowIndex.END && ++count < limit) {
        position = live(parts[i], index, index.after(position));
      }
    }
    return count;
  }

  private static boolean giveChain(Part part, RowIndex index, int first, Visitor visitor) {
    int[] chain = new int[16];
    int length = 0;
    for (int at = first; at != RowIndex.END; at = live(part, index, index.after(at))) {
      chain = Ints.ensureCapacity(chain, length + 1, length);
      chain[length++] = at;
    }
    Arrays.sort(chain, 0, length);
    for (int i = 0; i < length; i++) {
      if (!part.give(chain[i], visitor)) {
        return false;
      }
    }
    return true;
  }

  /** The first position of a chain, from this one on, whose row is still there. */
  private static int live(Part part, RowIndex index, int from) {
    int position = from;
    while (position != RowIndex.END && !part.has(position)) {
      int next = index.after(position);
      if (part.segment instanceof RowBuffer) {
        index.unlink(position);
      }
      position = next;
    }
    return position;
  }

  /** Gives the rows in which a key of one part is NULL. */
  public boolean findNulls(RowKey key, Visitor visitor) {
    return merge(key, _ -> 0, index -> index.countBefore(null, true), false, visitor);
  }

  /**
   * Gives the rows in which a key of one part is not NULL, in its order.
   *
   * @param low the least value to give; null for no limit
   * @param high the greatest
   */
  public boolean range(
      RowKey key,
      @Nullable Object low,
      @Nullable Object high,
      boolean descending,
      Visitor visitor) {
    return merge(
        key,
        index -> index.countBefore(low, low == null),
        index -> high == null ? index.size() : index.countBefore(high, true),
        descending,
        visitor);
  }

  private boolean merge(
      RowKey key,
      ToIntFunction<SortedIndex> from,
      ToIntFunction<SortedIndex> to,
      boolean descending,
      Visitor visitor) {
    List<Run> runs = new ArrayList<>(parts.length);
    for (Part part : parts) {
      SortedIndex index = part.rows.sorted(key);
      runs.add(new Run(part, index, from.applyAsInt(index), to.applyAsInt(index), descending));
    }
    while (true) {
      Run best = null;
      for (Run run : runs) {
        if (run.skipRemoved() && (best == null || run.precedes(best))) {
          best = run;
        }
      }
      if (best == null) {
        return true;
      }
      if (!best.part.give(best.take(), visitor)) {
        return false;
      }
    }
  }

  /** What is left of one segment's share of a range. */
  private static final class Run {
    private final Part part;
    private final SortedIndex index;
    private final int step;
    private int rank;
    private int left;

    Run(Part part, SortedIndex index, int from, int to, boolean descending) {
      this.part = part;
      this.index = index;
      this.step = descending ? -1 : 1;
      this.rank = descending ? to - 1 : from;
      this.left = to - from;
    }

    /** Returns whether a row is left. */
    boolean skipRemoved() {
      while (left > 0 && !part.has(index.positionAt(rank))) {
        take();
      }
      return left > 0;
    }

    boolean precedes(Run other) {
      int order = SortedIndex.ORDER.compare(index.valueAt(rank), other.index.valueAt(other.rank));
      return step > 0 ? order < 0 : order > 0;
    }

    int take() {
      int position = index.positionAt(rank);
      rank += step;
      left--;
      return position;
    }
  }
}
