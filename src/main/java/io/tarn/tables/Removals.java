package io.tarn.tables;

import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ids of the rows that a transaction has removed, in the order of their removal. */
final class Removals implements UndoLog.Undo {
  static final BitSet NONE = new BitSet();

  private final Map<Integer, BitSet> bySegment = new HashMap<>();
  private final Mirror mirror = new Mirror(List.of(Type.Int.INT64));
  private long[] ids = {};
  private int size;

  int size() {
    return size;
  }

  long get(int index) {
    return ids[index];
  }

  /**
   * The removed positions of a segment, which the caller must not change. The set only ever grows:
   * an undo puts another in its place.
   */
  BitSet positions(int segment) {
    return size == 0 ? NONE : bySegment.getOrDefault(segment, NONE);
  }

  /** Returns false if the row was removed already. */
  boolean add(long id) {
    BitSet positions = bySegment.computeIfAbsent(Segment.numberOf(id), _ -> new BitSet());
    if (positions.get(Segment.positionOf(id))) {
      return false;
    }
    positions.set(Segment.positionOf(id));
    if (size == ids.length) {
      ids = Arrays.copyOf(ids, Math.max(8, size * 2));
    }
    ids[size++] = id;
    return true;
  }

  @Override
  public void backTo(int newSize) {
    Set<Integer> copied = new HashSet<>();
    while (size > newSize) {
      long id = ids[size - 1];
      int segment = Segment.numberOf(id);
      if (copied.add(segment)) {
        bySegment.put(segment, (BitSet) positions(segment).clone());
      }
      positions(segment).clear(Segment.positionOf(id));
      size--;
    }
    mirror.truncate(newSize);
  }

  /** Plans of one column, which together give the ids. */
  List<Plan> plans(ReadScopes scopes) {
    return mirror.plans(asRows(ids, size), null, scopes);
  }

  static List<@Nullable Object[]> asRows(long[] values, int count) {
    return new AbstractList<@Nullable Object[]>() {
      @Override
      public @Nullable Object[] get(int index) {
        return new Object[] {values[index]};
      }

      @Override
      public int size() {
        return count;
      }
    };
  }

  void release() {
    mirror.truncate(0);
  }
}
