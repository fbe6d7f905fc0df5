package io.tarn.tables;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.SortKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a sorted index is built on: an order of the rows in each group that shares a key's value.
 */
public final class RowOrder {
  private final RowKey group;
  private final RowKey values;

  /** Only their directions count. */
  private final List<SortKey> directions;

  private final Comparator<@Nullable Object[]> comparator;

  /**
   * The keys may read nothing but the row. Rows that they hold equal stay in the table's order.
   *
   * @param row a column for each of the table's, in order
   * @param group with no parts, the whole table is one group
   */
  public RowOrder(List<Column> row, RowKey group, List<SortKey> keys) {
    this.group = group;
    this.values = new RowKey(row, keys.stream().map(SortKey::value).toList());
    this.directions =
        keys.stream()
            .map(key -> new SortKey(Expr.TRUE, key.descending(), key.nullsFirst()))
            .toList();
    this.comparator = SortKey.order(directions, 0);
  }

  RowKey group() {
    return group;
  }

  @Nullable Object[] valuesOf(@Nullable Object[] row) {
    return values.parts(row);
  }

  int compare(@Nullable Object[] left, @Nullable Object[] right) {
    return comparator.compare(left, right);
  }

  /** Compares only the first key. */
  int compareWithLimit(@Nullable Object[] keys, Object limit) {
    return directions.getFirst().compare(keys[0], limit);
  }

  /** Puts rows in this order. */
  public void sort(List<StoredRow> rows) {
    @SuppressWarnings("ArrayRecordComponent")
    record Keyed(@Nullable Object[] keys, StoredRow row) {}
    List<Keyed> keyed = new ArrayList<>(rows.size());
    rows.forEach(row -> keyed.add(new Keyed(valuesOf(row.values()), row)));
    keyed.sort((left, right) -> compare(left.keys, right.keys));
    rows.clear();
    keyed.forEach(each -> rows.add(each.row));
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof RowOrder that
            && group.equals(that.group)
            && values.equals(that.values)
            && directions.equals(that.directions));
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }
}
