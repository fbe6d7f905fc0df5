package io.tarn.tables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The positions of a list's rows, by the hash of their group and then in a {@link RowOrder}. The
 * list changes at its end.
 */
final class SortedIndex {
  /**
   * Ranks whose rows are all gone, for as long as these two sets of positions only grow. A queue
   * would otherwise pass all its finished rows on the way to each next one.
   */
  record Gap(BitSet deleted, BitSet removed, int from, int to) {}

  private final List<@Nullable Object[]> values = new ArrayList<>();
  private RowOrder order;
  private int[] hashes = {};
  private int[] positions = {};

  /** Readers of a file's rows may overwrite each other's, which only costs them time. */
  private volatile @Nullable Gap gap;

  SortedIndex(RowOrder order) {
    this.order = order;
  }

  boolean isOn(RowOrder other) {
    if (!order.equals(other)) {
      return false;
    }
    // The next comparison will then be of one object with itself.
    order = other;
    return true;
  }

  /** Takes in the rows that were added since the last call. If a key fails, it takes none. */
  void catchUp(List<@Nullable Object[]> rows) {
    int known = values.size();
    if (rows.size() == known) {
      return;
    }
    if (rows.size() > positions.length) {
      positions = Arrays.copyOf(positions, Math.max(rows.size(), 2 * positions.length));
      hashes = Arrays.copyOf(hashes, positions.length);
    }
    List<@Nullable Object[]> added = new ArrayList<>(rows.size() - known);
    for (int position = known; position < rows.size(); position++) {
      hashes[position] = order.group().of(rows.get(position)).hashCode();
      added.add(order.valuesOf(rows.get(position)));
    }
    values.addAll(added);
    int[] sorted = added.size() == 1 ? new int[] {known} : sortedFrom(known);
    int unmoved = known;
    for (int i = sorted.length - 1; i >= 0; i--) {
      int position = sorted[i];
      int rank = countWhile(unmoved, other -> compare(other, position) <= 0);
      System.arraycopy(positions, rank, positions, rank + i + 1, unmoved - rank);
      positions[rank + i] = position;
      unmoved = rank;
      noteInsertion(rank);
    }
  }

  /** Sorting plain numbers first leaves the slower comparison little to do. */
  private int[] sortedFrom(int first) {
    Integer[] sorted =
        IntStream.range(first, values.size())
            .mapToLong(position -> (long) hashes[position] << Integer.SIZE | position)
            .sorted()
            .mapToObj(both -> (int) both)
            .toArray(Integer[]::new);
    Arrays.sort(sorted, this::compare);
    return Arrays.stream(sorted).mapToInt(Integer::intValue).toArray();
  }

  private int compare(int left, int right) {
    return hashes[left] != hashes[right]
        ? Integer.compare(hashes[left], hashes[right])
        : order.compare(values.get(left), values.get(right));
  }

  private void noteInsertion(int rank) {
    if (gap instanceof Gap(var deleted, var removed, int from, int to) && rank < to) {
      gap =
          rank <= from
              ? new Gap(deleted, removed, from + 1, to + 1)
              : new Gap(deleted, removed, from, rank);
    }
  }

  int positionAt(int rank) {
    return positions[rank];
  }

  @Nullable Object[] valuesAt(int rank) {
    return values.get(positions[rank]);
  }

  /**
   * The rank at which a group's rows reach a value of the first key, or else pass it.
   *
   * @param limit null for the group's start, or else its end
   */
  int rankOf(int hash, @Nullable Object limit, boolean passes) {
    return countWhile(
        values.size(),
        position -> {
          int side =
              hashes[position] != hash || limit == null
                  ? Integer.compare(hashes[position], hash)
                  : order.compareWithLimit(values.get(position), limit);
          return side < 0 || (side == 0 && passes);
        });
  }

  /** The rank at which a group's rows start, past any whose first key is NULL. */
  int rankAfterNulls(int hash) {
    int start = rankOf(hash, null, false);
    return start < values.size() && valuesAt(start)[0] == null
        ? countWhile(
            values.size(),
            position ->
                hashes[position] < hash
                    || (hashes[position] == hash && values.get(position)[0] == null))
        : start;
  }

  /** How many of the first ranks hold a position that passes a test; those come first. */
  private int countWhile(int size, IntPredicate test) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(positions[middle])) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Nullable Gap gap() {
    return gap;
  }

  void remember(Gap found) {
    gap = found;
  }

  void truncate(int newSize) {
    if (newSize < values.size()) {
      gap = null;
      int kept = 0;
      for (int rank = 0; rank < values.size(); rank++) {
        if (positions[rank] < newSize) {
          positions[kept++] = positions[rank];
        }
      }
      values.subList(newSize, values.size()).clear();
    }
  }
}
