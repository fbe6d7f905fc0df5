package io.tarn.ir.function.array;

import io.tarn.ir.error.ArrayError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Entries that search, test and join the elements of arrays. Elements that are compared are keys. A
 * "mask" is an array of truth values, made from another with {@link Expr.Each}.
 */
public final class Elements {
  /** A longer array is hashed, or joined with, where it would be searched often. */
  private static final int MOST_SEARCHED = 100;

  /** (value, array): {@code value = ANY (array)}. */
  public static final ScalarFunction IS_AMONG =
      ScalarFunction.specialised("is_among", _ -> new Search())
          .acceptingNulls()
          .duckDb(
              "CASE WHEN len({1}) = 0 THEN FALSE WHEN list_contains({1}, {0}) THEN TRUE"
                  + " WHEN {0} IS NOT NULL AND len({1}) > 0 AND list_position({1}, NULL) IS NULL THEN FALSE END");

  /** (array, array): whether the first has each element of the second. NULL equals nothing. */
  public static final ScalarFunction CONTAINS =
      ScalarFunction.of(
              "array_contains", a -> ((List<?>) a[1]).stream().allMatch(memberOf((List<?>) a[0])))
          .duckDb(
              "CASE WHEN {0} IS NOT NULL THEN list_has_all({0}, {1}) AND list_position({1}, NULL) IS NULL END");

  public static final ScalarFunction OVERLAPS =
      ScalarFunction.of(
              "array_overlaps", a -> ((List<?>) a[1]).stream().anyMatch(memberOf((List<?>) a[0])))
          .duckDb("list_has_any({0}, {1})");

  /** (mask, and perhaps where to start): the first subscript at which it is true. */
  public static final ScalarFunction POSITION =
      ScalarFunction.of("array_position", Elements::position)
          .acceptingNulls()
          .duckDb(call -> call.arguments().size() == 1 ? "list_position({0}, TRUE)" : null);

  /** (mask): all the subscripts at which it is true. */
  public static final ScalarFunction POSITIONS =
      ScalarFunction.of("array_positions", a -> positions((List<?>) a[0]).toList());

  /** (array, mask): the elements at which the mask is true. */
  public static final ScalarFunction KEEP =
      ScalarFunction.of("array_keep", a -> keep((List<?>) a[0], (List<?>) a[1]))
          .duckDb("list_where({0}, {1})");

  /**
   * (array, its elements' keys, whether descending, whether NULL is first): one element for each
   * key, in order.
   */
  public static final ScalarFunction SORTED_SET =
      ScalarFunction.of("sorted_set", Elements::sortedSet);

  /** (value, array in ascending order): how many elements are not greater than the value. */
  public static final ScalarFunction BUCKET =
      ScalarFunction.of("array_bucket", a -> bucket(a[0], (List<?>) a[1]));

  /** (array of text, separator); NULLs are left out. */
  public static final ScalarFunction JOIN =
      ScalarFunction.of(
              "array_join",
              a ->
                  ((List<?>) a[0])
                      .stream()
                          .filter(Objects::nonNull)
                          .map(String.class::cast)
                          .collect(Collectors.joining((String) a[1])))
          .duckDb(call ->
              Templates.constant(call, 1) == null
                  ? null
                  : "CASE WHEN {0} IS NOT NULL THEN COALESCE(list_aggr({0}, 'string_agg', {1}), '') END");

  private Elements() {}

  /**
   * A search of a known array as IN, which an engine hashes and pushes down; anything else as it
   * is.
   */
  public static Expr unrolled(Expr expr) {
    if (expr instanceof Expr.Call(var function, var arguments, _)
        && function.equals(IS_AMONG)
        && arguments.getLast() instanceof Expr.Constant(List<?> array, Type.Array(Type element, _))
        && !array.isEmpty()
        && !Contents.of(arguments.getFirst()).isVolatile()) {
      if (array.size() > MOST_SEARCHED) {
        Computed member = new Computed(Column.fresh("", element), arguments.getLast());
        return new Expr.AnyRow(
            Comparison.EQUAL,
            arguments.getFirst(),
            new Plan.Expand(Plan.ONE_ROW, List.of(member), null));
      }
      return new Expr.InList(
          arguments.getFirst(),
          array.stream().<Expr>map(value -> new Expr.Constant(value, element)).toList());
    }
    return expr;
  }

  /** Hashes an array that it is given twice in a row. Threads may race: each sees a whole state. */
  private static final class Search implements Body {
    private record Seen(List<?> array, @Nullable Set<?> members) {}

    private volatile @Nullable Seen last;

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object apply(Object[] arguments) {
      if (!(arguments[1] instanceof List<?> array)) {
        return null;
      }
      if (array.size() <= MOST_SEARCHED || arguments[0] == null) {
        return isAmong(arguments[0], array);
      }
      Seen seen = last;
      if (seen == null || seen.array != array) {
        last = new Seen(array, null);
        return isAmong(arguments[0], array);
      }
      Set<?> members = seen.members == null ? keysOf(array) : seen.members;
      last = seen.members == null ? new Seen(array, members) : seen;
      return members.contains(Values.hashKey(arguments[0]))
          ? Boolean.valueOf(true)
          : members.contains(null) ? null : false;
    }
  }

  private static Set<?> keysOf(List<?> array) {
    Set<@Nullable Object> members = HashSet.newHashSet(array.size());
    array.forEach(element -> members.add(Values.hashKey(element)));
    return members;
  }

  private static @Nullable Boolean isAmong(@Nullable Object value, List<?> array) {
    boolean unknown = false;
    for (Object element : array) {
      if (value == null || element == null) {
        unknown = true;
      } else if (Values.compare(value, element) == 0) {
        return true;
      }
    }
    return unknown ? null : false;
  }

  private static Predicate<@Nullable Object> memberOf(List<?> array) {
    Set<?> members = keysOf(array);
    return value -> value != null && members.contains(Values.hashKey(value));
  }

  private static @Nullable Long position(Object[] arguments) {
    if (!(arguments[0] instanceof List<?> mask) || mask.isEmpty()) {
      return null;
    }
    Stream<Long> positions = positions(mask);
    if (!((arguments.length > 1 ? arguments[1] : (Object) Long.MIN_VALUE) instanceof Long start)) {
      throw ArrayError.NULL_ARGUMENT_GIVEN.error("initial position must not be null");
    }
    return positions.filter(position -> position >= start).findFirst().orElse(null);
  }

  private static Stream<Long> positions(List<?> mask) {
    if (ShapedArray.hasSeveralDimensions(mask)) {
      throw ArrayError.NEEDS_ONE_DIMENSION.error("searching for elements in");
    }
    long lower = ShapedArray.lowerBoundOf(mask);
    return chosen(mask).mapToObj(index -> lower + index);
  }

  private static List<?> keep(List<?> array, List<?> mask) {
    if (ShapedArray.hasSeveralDimensions(array)) {
      throw ArrayError.NEEDS_ONE_DIMENSION.error("removing elements from");
    }
    return ShapedArray.from(
        ShapedArray.lowerBoundOf(array), chosen(mask).mapToObj(array::get).toList());
  }

  private static List<?> sortedSet(Object[] arguments) {
    List<?> keys = (List<?>) arguments[1];
    SortKey order = new SortKey(Expr.TRUE, (Boolean) arguments[2], (Boolean) arguments[3]);
    Map<@Nullable Object[], @Nullable Object> sorted =
        new TreeMap<>(SortKey.order(List.of(order), 0));
    for (int i = 0; i < keys.size(); i++) {
      sorted.putIfAbsent(new Object[] {keys.get(i)}, ((List<?>) arguments[0]).get(i));
    }
    return new ArrayList<>(sorted.values());
  }

  private static long bucket(Object value, List<?> thresholds) {
    if (ShapedArray.hasSeveralDimensions(thresholds)) {
      throw ArrayError.SUBSCRIPT_COUNT.error();
    }
    if (thresholds.stream().anyMatch(Objects::isNull)) {
      throw ArrayError.NULL_ARGUMENT_GIVEN.error("thresholds array must not contain NULLs");
    }
    // PostgreSQL halves the range without checking the order, which shows if there is none.
    int low = 0;
    int high = thresholds.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Values.compare(thresholds.get(middle), value) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static IntStream chosen(List<?> mask) {
    return IntStream.range(0, mask.size())
        .filter(index -> mask.get(index) instanceof Boolean truth && truth);
  }
}
