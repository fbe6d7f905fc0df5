package io.tarn.ir.function.collection;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.type.Values;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Entries that treat nested tables as multisets. Their elements are compared as they are held. */
public final class Multisets {
  public static final ScalarFunction UNION =
      ScalarFunction.of(
          "multiset_union",
          a -> Stream.concat(((List<?>) a[0]).stream(), ((List<?>) a[1]).stream()).toList());

  public static final ScalarFunction INTERSECT =
      ScalarFunction.of("multiset_intersect", a -> matched((List<?>) a[0], (List<?>) a[1], true));

  public static final ScalarFunction EXCEPT =
      ScalarFunction.of("multiset_except", a -> matched((List<?>) a[0], (List<?>) a[1], false));

  public static final ScalarFunction DISTINCT =
      ScalarFunction.of(
          "multiset_distinct",
          a -> {
            Set<@Nullable Object> seen = new HashSet<>();
            return ((List<?>) a[0])
                .stream().filter(element -> seen.add(Values.hashKey(element))).toList();
          });

  /** (part, whole); unknown where it depends on what a NULL element stands for. */
  public static final ScalarFunction WITHIN =
      ScalarFunction.of("multiset_within", a -> isWithin((List<?>) a[0], (List<?>) a[1]));

  public static final ScalarFunction SAME =
      ScalarFunction.of(
          "multiset_same",
          a ->
              ((List<?>) a[0]).size() == ((List<?>) a[1]).size()
                  ? isWithin((List<?>) a[0], (List<?>) a[1])
                  : Boolean.FALSE);

  /** (collection, value); false for an empty collection, whatever the value. */
  public static final ScalarFunction HOLDS =
      ScalarFunction.of(
              "multiset_holds",
              a ->
                  a[0] instanceof List<?> all
                      ? isWithin(Collections.singletonList(a[1]), all)
                      : null)
          .acceptingNulls();

  private Multisets() {}

  /**
   * The left elements that have a partner of their own on the right, or else those that have none.
   */
  private static List<?> matched(List<?> left, List<?> right, boolean wanted) {
    Multiset<@Nullable Object> partners = HashMultiset.create();
    right.forEach(element -> partners.add(Values.hashKey(element)));
    return left.stream()
        .filter(element -> partners.remove(Values.hashKey(element)) == wanted)
        .toList();
  }

  private static @Nullable Boolean isWithin(List<?> part, List<?> whole) {
    List<?> known = part.stream().filter(Objects::nonNull).toList();
    int unmatched = matched(known, whole, false).size();
    if (part.size() > whole.size() || unmatched > whole.stream().filter(Objects::isNull).count()) {
      return false;
    }
    return (unmatched == 0 && known.size() == part.size()) ? true : null;
  }
}
