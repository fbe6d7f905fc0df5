package io.tarn.ir.type;

import io.tarn.ir.error.GeneralError;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An array that has several dimensions, or whose subscripts do not start at 1. Any other array is a
 * plain list. As a list, this one gives its elements with the last subscript varying fastest. No
 * engine holds one.
 */
public final class ShapedArray extends AbstractList<@Nullable Object> implements RandomAccess {
  private final List<?> elements;
  private final List<Dimension> dimensions;

  private ShapedArray(List<?> elements, List<Dimension> dimensions) {
    this.elements = elements;
    this.dimensions = dimensions;
  }

  /** The array of these elements and dimensions. An empty array has no dimensions. */
  public static List<?> of(List<?> elements, List<Dimension> dimensions) {
    List<?> plain = elementsOf(elements);
    return plain.isEmpty() || (dimensions.size() == 1 && dimensions.getFirst().lower() == 1)
        ? plain
        : new ShapedArray(plain, List.copyOf(dimensions));
  }

  /** An array of one dimension. */
  public static List<?> from(long lower, List<?> elements) {
    return lower == 1
        ? elementsOf(elements)
        : of(elements, List.of(Dimension.between(lower, lower + elements.size() - 1)));
  }

  /** Other elements in the places of an array's own. */
  public static List<?> like(List<?> array, List<?> elements) {
    return array instanceof ShapedArray shaped ? of(elements, shaped.dimensions) : elements;
  }

  public static List<Dimension> dimensionsOf(List<?> array) {
    if (array instanceof ShapedArray shaped) {
      return shaped.dimensions;
    }
    return array.isEmpty() ? List.of() : List.of(new Dimension(1, array.size()));
  }

  public static List<?> elementsOf(List<?> array) {
    return array instanceof ShapedArray shaped ? shaped.elements : array;
  }

  /** The first subscript of the first dimension. */
  public static int lowerBoundOf(List<?> array) {
    return array instanceof ShapedArray shaped ? shaped.dimensions.getFirst().lower() : 1;
  }

  public static boolean hasSeveralDimensions(List<?> array) {
    return array instanceof ShapedArray shaped && shaped.dimensions.size() > 1;
  }

  /** Returns an array for a place that knows only plain lists. */
  public static List<?> requirePlain(List<?> array) {
    if (array instanceof ShapedArray) {
      throw GeneralError.UNSUPPORTED
          .error(
              "an array with several dimensions, or a lower bound other than 1, in a table or between the steps of a query")
          .withHint("Variables hold such arrays. A query may return one, or use its elements.");
    }
    return array;
  }

  /**
   * Orders arrays of equal elements: by the number of dimensions, then their lengths, then their
   * bounds.
   */
  static int compareShapes(List<?> left, List<?> right) {
    return left instanceof ShapedArray || right instanceof ShapedArray
        ? Arrays.compare(shapeOf(left), shapeOf(right))
        : 0;
  }

  private static int[] shapeOf(List<?> array) {
    List<Dimension> dimensions = dimensionsOf(array);
    return IntStream.concat(
            IntStream.concat(
                IntStream.of(dimensions.size()), dimensions.stream().mapToInt(Dimension::length)),
            dimensions.stream().mapToInt(Dimension::lower))
        .toArray();
  }

  @Override
  public @Nullable Object get(int index) {
    return elements.get(index);
  }

  @Override
  public int size() {
    return elements.size();
  }
}
