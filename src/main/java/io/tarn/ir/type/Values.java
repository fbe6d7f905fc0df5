package io.tarn.ir.type;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Order and equality of the Java values of one type, the same as an engine's. */
public final class Values {
  private Values() {}

  @SuppressWarnings("unchecked")
  public static int compare(Object left, Object right) {
    return switch (left) {
      case Long number -> Long.compare(number, (Long) right);
      case String text -> compareCodePoints(text, (String) right);
      // Adding zero turns -0.0 into 0.0, which SQL holds equal.
      case Double number -> Double.compare(number + 0.0, (Double) right + 0.0);
      case Float number -> Float.compare(number + 0.0f, (Float) right + 0.0f);
      case byte[] bytes -> Arrays.compareUnsigned(bytes, (byte[]) right);
      case UUID id -> id.toString().compareTo(right.toString());
      case List<?> parts -> compareParts(parts, (List<?>) right);
      default -> ((Comparable<Object>) left).compareTo(right);
    };
  }

  /** Returns an object whose {@code equals} and {@code hashCode} agree with {@link #compare}. */
  public static @Nullable Object hashKey(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case Double number -> number + 0.0;
      case Float number -> number + 0.0f;
      case BigDecimal number -> number.stripTrailingZeros();
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      case ShapedArray array -> List.of(keysOf(array), ShapedArray.dimensionsOf(array));
      case List<?> parts -> keysOf(parts);
      default -> value;
    };
  }

  private static List<?> keysOf(List<?> parts) {
    return parts.stream().map(Values::hashKey).toList();
  }

  /** Within an array or a row, NULL equals NULL and is greater than any value. */
  private static int compareParts(List<?> left, List<?> right) {
    int shared = Math.min(left.size(), right.size());
    for (int i = 0; i < shared; i++) {
      Object first = left.get(i);
      Object second = right.get(i);
      int order =
          first == null || second == null
              ? Boolean.compare(first == null, second == null)
              : compare(first, second);
      if (order != 0) {
        return order;
      }
    }
    return left.size() == right.size()
        ? ShapedArray.compareShapes(left, right)
        : Integer.compare(left.size(), right.size());
  }

  private static int compareCodePoints(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }
}
