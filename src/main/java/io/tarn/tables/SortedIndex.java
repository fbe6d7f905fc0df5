package io.tarn.tables;

import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The positions of a list's rows in the order of a key, NULLs first. The list changes at its end.
 */
final class SortedIndex {
  /** More new rows than this are sorted in, rather than inserted one by one. */
  private static final int MOST_INSERTED = 64;

  static final Comparator<@Nullable Object> ORDER = Comparator.nullsFirst(Values::compare);

  private final RowKey key;
  private final List<@Nullable Object> values = new ArrayList<>();
  private int[] positions = {};

  SortedIndex(RowKey key) {
    this.key = key;
  }

  boolean isOn(RowKey other) {
    return key.equals(other);
  }

  /** Takes in the rows that were added since the last call. */
  void catchUp(List<@Nullable Object[]> rows) {
    if (rows.size() == size()) {
      return;
    }
    if (rows.size() > positions.length) {
      positions = Arrays.copyOf(positions, Math.max(rows.size(), 2 * positions.length));
    }
    List<@Nullable Object> added =
        rows.subList(size(), rows.size()).stream().<@Nullable Object>map(key::only).toList();
    if (added.size() <= MOST_INSERTED) {
      added.forEach(this::insert);
      return;
    }
    values.addAll(added);
    positions =
        IntStream.range(0, size())
            .boxed()
            .sorted(Comparator.comparing(values::get, ORDER))
            .mapToInt(position -> position)
            .toArray();
  }

  private void insert(@Nullable Object value) {
    int rank = countBefore(value, true);
    System.arraycopy(positions, rank, positions, rank + 1, size() - rank);
    positions[rank] = size();
    values.add(value);
  }

  int size() {
    return values.size();
  }

  int positionAt(int rank) {
    return positions[rank];
  }

  @Nullable Object valueAt(int rank) {
    return values.get(positions[rank]);
  }

  /** How many values are less than this one, or else not greater. */
  int countBefore(@Nullable Object value, boolean withEqual) {
    int low = 0;
    int high = size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = ORDER.compare(valueAt(middle), value);
      if (order < 0 || (order == 0 && withEqual)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  void truncate(int newSize) {
    if (newSize < size()) {
      positions = Arrays.stream(positions, 0, size()).filter(each -> each < newSize).toArray();
      values.subList(newSize, values.size()).clear();
    }
  }
}
