package io.tarn.ir.function.array;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.ShapedArray;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Entries that tell the shape of an array. One that is empty has no dimensions, so most give NULL
 * for it.
 */
public final class Extents {
  public static final ScalarFunction CARDINALITY =
      ScalarFunction.of("cardinality", a -> (long) ((List<?>) a[0]).size())
          .duckDb("CAST(len({0}) AS INTEGER)");

  public static final ScalarFunction DIMENSION_COUNT =
      ScalarFunction.of(
              "array_ndims", a -> ((List<?>) a[0]).isEmpty() ? null : (Object) (long) of(a).size())
          .duckDb("CASE WHEN len({0}) > 0 THEN 1 END");

  /** The bounds as text: {@code [1:2][1:3]}. */
  public static final ScalarFunction BOUNDS =
      ScalarFunction.of(
          "array_dims", a -> ((List<?>) a[0]).isEmpty() ? null : ArrayText.bounds(of(a)));

  private static final String LENGTH_SQL =
      "CASE WHEN {1} = 1 AND len({0}) > 0 THEN CAST(len({0}) AS INTEGER) END";

  /** This and the next two take an array and the number of a dimension. */
  public static final ScalarFunction LENGTH =
      ScalarFunction.of(
              "array_length",
              a -> dimension(a) instanceof Dimension d ? (Object) (long) d.length() : null)
          .duckDb(LENGTH_SQL);

  public static final ScalarFunction UPPER =
      ScalarFunction.of(
              "array_upper",
              a -> dimension(a) instanceof Dimension d ? (Object) (long) d.upper() : null)
          .duckDb(LENGTH_SQL);

  public static final ScalarFunction LOWER =
      ScalarFunction.of(
              "array_lower",
              a -> dimension(a) instanceof Dimension d ? (Object) (long) d.lower() : null)
          .duckDb("CASE WHEN {1} = 1 AND len({0}) > 0 THEN 1 END");

  /**
   * (array, dimension, whether in reverse): an array of the subscripts of that dimension, if it
   * exists.
   */
  public static final ScalarFunction SUBSCRIPTS =
      ScalarFunction.of("subscripts", Extents::subscripts)
          .duckDb(
              "CAST(CASE WHEN {1} <> 1 OR {1} IS NULL THEN NULL WHEN {2} THEN range(len({0}), 0, -1)"
                  + " WHEN NOT {2} THEN range(1, len({0}) + 1) END AS INTEGER[])");

  private Extents() {}

  private static List<Dimension> of(Object[] arguments) {
    return ShapedArray.dimensionsOf((List<?>) arguments[0]);
  }

  private static @Nullable Dimension dimension(Object[] arguments) {
    List<Dimension> dimensions = of(arguments);
    long number = (Long) arguments[1];
    return number >= 1 && number <= dimensions.size() ? dimensions.get((int) number - 1) : null;
  }

  private static @Nullable List<Long> subscripts(Object[] arguments) {
    if (!(dimension(arguments) instanceof Dimension dimension)) {
      return arguments[1].equals(1L) ? List.of() : null;
    }
    List<Long> all =
        IntStream.rangeClosed(dimension.lower(), dimension.upper()).asLongStream().boxed().toList();
    return (Boolean) arguments[2] ? all.reversed() : all;
  }
}
