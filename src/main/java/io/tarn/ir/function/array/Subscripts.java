package io.tarn.ir.function.array;

import io.tarn.ir.error.ArrayError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Entries that read and replace the parts of arrays and rows. Subscripts are integers of any width.
 */
public final class Subscripts {
  /** Stands for the bound that a slice leaves out, as in {@code a[:3]}. */
  public static final long NO_LOWER = Integer.MIN_VALUE - 1L;

  public static final long NO_UPPER = Integer.MAX_VALUE + 1L;

  /** (array, a subscript for each dimension); NULL if the array has no such element. */
  public static final ScalarFunction ELEMENT =
      ScalarFunction.of("element", Subscripts::element)
          .duckDb(call ->
              call.arguments().size() == 2
                  ? "list_extract({0}, CASE WHEN {1} > 0 THEN {1} END)"
                  : null);

  /** (array, a lower and an upper bound for each of its first dimensions) */
  public static final ScalarFunction SLICE =
      ScalarFunction.of("slice", a -> slice((List<?>) a[0], numbers(a, 1)))
          .duckDb(call ->
              call.arguments().size() == 3
                  ? "list_slice({0}, CASE WHEN {1} < 1 THEN 1 ELSE {1} END, CASE WHEN {2} < 0 THEN 0 ELSE {2} END)"
                  : null);

  /** (array, new element, subscripts). An array of one dimension grows to take it. */
  public static final ScalarFunction WITH_ELEMENT =
      ScalarFunction.editing("with_element", Subscripts::withElement);

  /**
   * (array, array of new elements, bounds as for a slice). NULL for the new elements changes
   * nothing.
   */
  public static final ScalarFunction WITH_SLICE =
      ScalarFunction.of("with_slice", a -> withSlice((List<?>) a[0], (List<?>) a[1], numbers(a, 2)))
          .acceptingNulls();

  /**
   * (row, new value, constant index from 0). A row that is NULL gets NULLs for its other fields.
   */
  public static final ScalarFunction WITH_FIELD =
      ScalarFunction.specialised("with_field", Subscripts::withField).acceptingNulls();

  private Subscripts() {}

  private static List<?> orEmpty(@Nullable Object array) {
    return array == null ? List.of() : (List<?>) array;
  }

  private static long[] numbers(Object[] arguments, int first) {
    long[] numbers = new long[arguments.length - first];
    for (int i = 0; i < numbers.length; i++) {
      if (!(arguments[first + i] instanceof Long number)) {
        throw ArrayError.NULL_ARGUMENT_GIVEN.error(
            "array subscript in assignment must not be null");
      }
      numbers[i] = number;
    }
    return numbers;
  }

  private static @Nullable Object element(Object[] arguments) {
    List<?> array = (List<?>) arguments[0];
    long index =
        array instanceof ShapedArray || arguments.length > 2
            ? indexOf(ShapedArray.dimensionsOf(array), numbers(arguments, 1))
            : (Long) arguments[1] - 1;
    return index >= 0 && index < array.size() ? array.get((int) index) : null;
  }

  /** The place of an element among all, or -1 if there is none with these subscripts. */
  private static int indexOf(List<Dimension> dimensions, long[] subscripts) {
    if (dimensions.size() != subscripts.length) {
      return -1;
    }
    int index = 0;
    for (int i = 0; i < subscripts.length; i++) {
      Dimension dimension = dimensions.get(i);
      if (!dimension.holds(subscripts[i])) {
        return -1;
      }
      index = index * dimension.length() + (int) (subscripts[i] - dimension.lower());
    }
    return index;
  }

  static List<?> slice(List<?> array, long[] bounds) {
    List<Dimension> dimensions = ShapedArray.dimensionsOf(array);
    if (bounds.length > 2 * dimensions.size()) {
      return List.of();
    }
    List<Dimension> part = new ArrayList<>(dimensions);
    for (int i = 0; i < bounds.length / 2; i++) {
      long lower = Math.max(bounds[2 * i], part.get(i).lower());
      long upper = Math.min(bounds[2 * i + 1], part.get(i).upper());
      if (lower > upper) {
        return List.of();
      }
      part.set(i, Dimension.between(lower, upper));
    }
    return ShapedArray.of(
        indexes(dimensions, part).mapToObj(array::get).toList(),
        part.stream().map(dimension -> new Dimension(1, dimension.length())).toList());
  }

  /** The places of the elements that lie in a part of an array, in order. */
  private static IntStream indexes(List<Dimension> whole, List<Dimension> part) {
    IntStream indexes = IntStream.of(0);
    for (int i = 0; i < whole.size(); i++) {
      Dimension all = whole.get(i);
      Dimension some = part.get(i);
      indexes =
          indexes.flatMap(outer -> {
            int first = outer * all.length() + some.lower() - all.lower();
            return IntStream.range(first, first + some.length());
          });
    }
    return indexes;
  }

  private static List<?> withElement(@Nullable Object owner, Object[] arguments) {
    return arguments.length == 3
            && arguments[0] instanceof ElementTree tree
            && arguments[2] instanceof Long subscript
            && subscript >= 1
            && subscript <= tree.size() + 1
        ? ElementTree.with(tree, (int) (subscript - 1), arguments[1], owner)
        : withElement(orEmpty(arguments[0]), arguments[1], numbers(arguments, 2), owner);
  }

  private static List<?> withElement(
      List<?> array, @Nullable Object value, long[] subscripts, @Nullable Object owner) {
    if (array.isEmpty()) {
      return ShapedArray.of(
          Collections.singletonList(value),
          Arrays.stream(subscripts).mapToObj(only -> Dimension.between(only, only)).toList());
    }
    List<Dimension> dimensions = ShapedArray.dimensionsOf(array);
    if (dimensions.size() != subscripts.length) {
      throw ArrayError.SUBSCRIPT_COUNT.error();
    }
    int lower = dimensions.getFirst().lower();
    List<?> elements = ShapedArray.elementsOf(array);
    if (subscripts.length == 1 && subscripts[0] >= lower) {
      int index = Dimension.between(lower, subscripts[0]).length() - 1;
      return ShapedArray.from(lower, ElementTree.with(elements, index, value, owner));
    }
    if (subscripts.length == 1) {
      return replaced(
          array,
          Collections.singletonList(value),
          List.of(Dimension.between(subscripts[0], subscripts[0])));
    }
    int index = indexOf(dimensions, subscripts);
    if (index < 0) {
      throw ArrayError.SUBSCRIPT_RANGE.error();
    }
    return ShapedArray.of(ElementTree.with(elements, index, value, owner), dimensions);
  }

  private static @Nullable List<?> withSlice(
      @Nullable List<?> array, @Nullable List<?> source, long[] bounds) {
    if (source == null) {
      return array;
    }
    List<Dimension> dimensions = ShapedArray.dimensionsOf(orEmpty(array));
    int given = bounds.length / 2;
    if (!dimensions.isEmpty() && given > dimensions.size()) {
      throw ArrayError.SUBSCRIPT_COUNT.error();
    }
    List<Dimension> part = new ArrayList<>();
    for (int i = 0; i < given; i++) {
      part.add(
          assigned(
              dimensions.isEmpty() ? null : dimensions.get(i), bounds[2 * i], bounds[2 * i + 1]));
    }
    dimensions.stream().skip(given).forEach(part::add);
    int count = Dimension.elementsIn(part);
    if (source.size() < count) {
      throw ArrayError.SOURCE_TOO_SMALL.error();
    }
    return array == null || array.isEmpty()
        ? ShapedArray.of(source.subList(0, count), part)
        : replaced(array, source, part);
  }

  private static Dimension assigned(@Nullable Dimension present, long lower, long upper) {
    if (present == null) {
      if (lower == NO_LOWER || upper == NO_UPPER) {
        throw ArrayError.SLICE_NEEDS_BOUNDS.error();
      }
      return Dimension.between(lower, upper);
    }
    long first = lower == NO_LOWER ? present.lower() : lower;
    long last = upper == NO_UPPER ? present.upper() : upper;
    if (first > last) {
      throw ArrayError.BOUNDS_REVERSED.error();
    }
    return Dimension.between(first, last);
  }

  /** Only an array of one dimension grows to take in a part that lies outside it. */
  private static List<?> replaced(List<?> array, List<?> source, List<Dimension> part) {
    List<Dimension> present = ShapedArray.dimensionsOf(array);
    List<Dimension> whole =
        IntStream.range(0, part.size())
            .mapToObj(i ->
                Dimension.between(
                    Math.min(present.get(i).lower(), part.get(i).lower()),
                    Math.max(present.get(i).upper(), part.get(i).upper())))
            .toList();
    if (whole.size() > 1 && !whole.equals(present)) {
      throw ArrayError.SUBSCRIPT_RANGE.error();
    }
    @Nullable Object[] elements = new Object[Dimension.elementsIn(whole)];
    Iterator<?> kept = array.iterator();
    indexes(whole, present).forEachOrdered(index -> elements[index] = kept.next());
    Iterator<?> added = source.iterator();
    indexes(whole, part).forEachOrdered(index -> elements[index] = added.next());
    return ShapedArray.of(Arrays.asList(elements), whole);
  }

  private static Body withField(Expr.Call call) {
    int width = ((Type.Row) call.type()).fields().size();
    return arguments -> {
      Object[] fields = arguments[0] instanceof List<?> row ? row.toArray() : new Object[width];
      fields[((Long) arguments[2]).intValue()] = arguments[1];
      return Arrays.asList(fields);
    };
  }
}
