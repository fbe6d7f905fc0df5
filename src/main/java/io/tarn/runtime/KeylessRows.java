package io.tarn.runtime;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.program.TrackedQuery;
import io.tarn.ir.type.Type;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a cursor's row again in a table that has no key. An UPDATE gives a row a new place, so it
 * is known by the columns that no statement has assigned since the cursor was opened.
 */
final class KeylessRows {
  private static final Set<Type> SEARCHABLE =
      Set.of(
          Type.Simple.BIT,
          Type.Simple.DATE,
          Type.Simple.DATETIME,
          Type.Simple.SMALL_DATETIME,
          Type.Simple.UUID);

  private final TrackedQuery query;
  private final Supplier<Stream<@Nullable Object[]>> opened;

  /** Where the unassigned columns stand in the cursor's rows. */
  private List<Integer> stable = List.of();

  private @Nullable Multiset<List<@Nullable Object>> twins;

  KeylessRows(TrackedQuery query, Supplier<Stream<@Nullable Object[]>> opened) {
    this.query = query;
    this.opened = opened;
  }

  /** Takes the table's assigned columns, and returns those of a row by which to look for it. */
  List<Integer> clues(@Nullable Object[] row, Set<Integer> assigned) {
    List<Integer> left =
        IntStream.range(query.width(), row.length)
            .filter(i -> !assigned.contains(query.placeOf(i)))
            .filter(i -> query.table().columns().get(query.placeOf(i)).computed() == null)
            .boxed()
            .toList();
    if (!left.equals(stable)) {
      stable = left;
      twins = null;
    }
    return stable.stream()
        .filter(i -> row[i] != null)
        .filter(i -> isSearchable(query.rows().columns().get(i).type()))
        .toList();
  }

  /** Whether every engine finds a value of the type equal to itself. */
  private static boolean isSearchable(Type type) {
    return switch (type) {
      case Type.Int _, Type.Text _, Type.Decimal _, Type.Timestamp _ -> true;
      default -> SEARCHABLE.contains(type);
    };
  }

  /** The row as it is now, among those that its clues have found; null if it is gone. */
  @Nullable Object @Nullable [] among(List<@Nullable Object[]> found, @Nullable Object[] row) {
    List<@Nullable Object> identity = values(row, stable.stream());
    List<@Nullable Object[]> heirs =
        found.stream().filter(each -> values(each, stable.stream()).equals(identity)).toList();
    List<@Nullable Object> stored = span(row, query.width(), row.length);
    for (@Nullable Object[] heir : heirs) {
      if (span(heir, query.width(), row.length).equals(stored)) {
        return heir;
      }
    }
    if (heirs.isEmpty()) {
      return null;
    } else if (heirs.size() == twins().count(identity)
        && heirs.stream().map(heir -> span(heir, 0, query.width())).distinct().count() == 1) {
      return heirs.getFirst();
    }
    throw GeneralError.UNSUPPORTED
        .error("a dynamic cursor over rows that differ only in columns that were updated")
        .withHint("Give " + query.table().name() + " a key, or declare the cursor STATIC.");
  }

  private Multiset<List<@Nullable Object>> twins() {
    if (twins == null) {
      Multiset<List<@Nullable Object>> counted = HashMultiset.create();
      opened.get().forEach(row -> counted.add(values(row, stable.stream())));
      twins = counted;
    }
    return twins;
  }

  private static List<@Nullable Object> span(@Nullable Object[] row, int from, int to) {
    return values(row, IntStream.range(from, to).boxed());
  }

  private static List<@Nullable Object> values(@Nullable Object[] row, Stream<Integer> indexes) {
    return indexes
        .<@Nullable Object>map(
            i -> row[i] instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : row[i])
        .toList();
  }
}
