package io.tarn.tables;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are all at hand as Java values. It must not change while it is read, unless it
 * is {@link #pinned}. Each way of reading returns false if the visitor stopped it.
 */
public final class ResidentTable {
  private static final int FEW_ROWS = 48;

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
   * @param size how many of the rows belong to it
   */
  record Part(Segment segment, ResidentRows rows, BitSet deleted, BitSet removed, int size) {
    Part(Segment segment, ResidentRows rows, BitSet deleted, BitSet removed) {
      this(segment, rows, deleted, removed, rows.rows().size());
    }

    boolean has(int position) {
      return position < size && !deleted.get(position) && !removed.get(position);
    }

    boolean give(int position, Visitor visitor) {
      return visitor.visit(segment.firstId() + position, rows.rows().get(position));
    }
  }

  private final Part[] parts;

  ResidentTable(Part[] parts) {
    this.parts = parts;
  }

  /**
   * The rows as they are now, whatever is changed until {@link #unpin}. Only {@link #ordered} must
   * still not meet a change while it runs.
   */
  public ResidentTable pinned() {
    Part[] kept = new Part[parts.length];
    for (int i = 0; i < kept.length; i++) {
      Part part = parts[i];
      kept[i] = new Part(part.segment, part.rows, part.deleted, (BitSet) part.removed.clone());
    }
    pin(1);
    return new ResidentTable(kept);
  }

  public void unpin() {
    pin(-1);
  }

  private void pin(int change) {
    for (Part part : parts) {
      if (part.segment instanceof RowBuffer) {
        part.rows.pin(change);
      }
    }
  }

  /** Builds an index now, so that a key which fails in some row does so before any is given. */
  public void prepare(RowKey key) {
    for (Part part : parts) {
      part.rows.index(key);
    }
  }

  public void prepare(RowOrder order) {
    for (Part part : parts) {
      part.rows.sorted(order);
    }
  }

  /** Whether finding the rows in which a key has a value would pass more than a few. */
  public boolean isCommon(RowKey key, Object value) {
    int passed = 0;
    for (Part part : parts) {
      RowIndex index = part.rows.index(key);
      boolean shrinks = part.segment instanceof RowBuffer;
      for (int at = index.first(value); at != RowIndex.END; at = index.after(at)) {
        if (shrinks && (at = live(part, index, at)) == RowIndex.END) {
          break;
        }
        if (++passed > FEW_ROWS) {
          return true;
        }
      }
    }
    return false;
  }

  /** Gives all rows, in the table's order. */
  public boolean scan(Visitor visitor) {
    for (Part part : parts) {
      for (int position = part.removed.nextClearBit(0);
          position < part.size;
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
      if (part.segment instanceof RowBuffer && !part.rows.isPinned()) {
        index.unlink(position);
      }
      position = next;
    }
    return position;
  }

  /**
   * Gives a group's rows in their order, and perhaps some of other groups among them.
   *
   * @param first the value of the first key at which to start; null for no limit
   * @param last the one at which to end; with either limit, NULLs may be left out
   */
  public boolean ordered(
      RowOrder order,
      Object group,
      @Nullable Object first,
      @Nullable Object last,
      Visitor visitor) {
    int hash = group.hashCode();
    Run[] runs = new Run[parts.length];
    for (int i = 0; i < runs.length; i++) {
      SortedIndex index = parts[i].rows.sorted(order);
      runs[i] =
          new Run(
              parts[i],
              index,
              first == null && last != null
                  ? index.rankAfterNulls(hash)
                  : index.rankOf(hash, first, false),
              index.rankOf(hash, last, true));
    }
    while (true) {
      Run best = null;
      for (Run run : runs) {
        if (run.skipRemoved() && (best == null || order.compare(run.keys(), best.keys()) < 0)) {
          best = run;
        }
      }
      if (best == null) {
        return true;
      }
      if (!best.part.give(best.index.positionAt(best.rank++), visitor)) {
        return false;
      }
    }
  }

  /** What is left of one segment's share of a range. */
  private static final class Run {
    private final Part part;
    private final SortedIndex index;
    private final int end;
    private int rank;

    Run(Part part, SortedIndex index, int from, int end) {
      this.part = part;
      this.index = index;
      this.rank = from;
      this.end = end;
    }

    /** Returns whether a row is left. */
    @SuppressWarnings("ReferenceEquality")
    boolean skipRemoved() {
      int start = rank;
      while (rank < end && !part.has(index.positionAt(rank))) {
        rank =
            index.gap() instanceof SortedIndex.Gap(var deleted, var removed, int from, int to)
                    && deleted == part.deleted
                    && removed == part.removed
                    && from <= rank
                    && rank < to
                ? to
                : rank + 1;
      }
      if (rank - start > FEW_ROWS) {
        index.remember(new SortedIndex.Gap(part.deleted, part.removed, start, rank));
      }
      return rank < end;
    }

    @Nullable Object[] keys() {
      return index.valuesAt(rank);
    }
  }
}
