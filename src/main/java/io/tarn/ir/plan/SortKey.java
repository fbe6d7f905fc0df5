package io.tarn.ir.plan;

import io.tarn.ir.type.Values;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One key of an ordering. Text is given as its collation's key, so it sorts by code point. */
public record SortKey(Expr value, boolean descending, boolean nullsFirst) {
  /** The order of rows that hold the values of these keys, from an index on. */
  public static Comparator<@Nullable Object[]> order(List<SortKey> keys, int first) {
    return (left, right) -> {
      int order = 0;
      for (int i = 0; i < keys.size() && order == 0; i++) {
        order = keys.get(i).compare(left[first + i], right[first + i]);
      }
      return order;
    };
  }

  public int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return nullsFirst
          ? Boolean.compare(left != null, right != null)
          : Boolean.compare(left == null, right == null);
    }
    return descending ? Values.compare(right, left) : Values.compare(left, right);
  }
}
