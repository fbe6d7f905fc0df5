package io.tarn.ir.type;

import io.tarn.ir.error.ArrayError;
import java.util.List;

/** The subscripts that an array has along one of its axes. */
public record Dimension(int lower, int length) {
  public static final int MOST = 6;
  public static final int MOST_ELEMENTS = (1 << 27) - 1;

  /** The subscripts from one bound to the other, both included. */
  public static Dimension between(long lower, long upper) {
    if (upper - lower >= MOST_ELEMENTS || upper - lower < -1) {
      throw ArrayError.ARRAY_TOO_LARGE.error(MOST_ELEMENTS);
    }
    if (upper >= Integer.MAX_VALUE) {
      throw ArrayError.BOUND_TOO_LARGE.error(lower);
    }
    return new Dimension((int) lower, (int) (upper - lower + 1));
  }

  /** How many elements an array of these dimensions holds, which must be within the limits. */
  public static int elementsIn(List<Dimension> dimensions) {
    if (dimensions.size() > MOST) {
      throw ArrayError.TOO_MANY_DIMENSIONS.error(dimensions.size(), MOST);
    }
    long count = 1;
    for (Dimension dimension : dimensions) {
      count *= dimension.length;
      if (count > MOST_ELEMENTS) {
        throw ArrayError.ARRAY_TOO_LARGE.error(MOST_ELEMENTS);
      }
    }
    return (int) count;
  }

  public int upper() {
    return lower + length - 1;
  }

  public boolean holds(long subscript) {
    return subscript >= lower && subscript <= upper();
  }

  /** The bounds, as the text of an array has them. */
  @Override
  public String toString() {
    return "[" + lower + ":" + upper() + "]";
  }
}
