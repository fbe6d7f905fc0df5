package io.tarn.ir.function.text;

import com.google.common.primitives.Bytes;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins values whose delimiters differ. */
public final class Joining {
  /**
   * (texts or binary values, the delimiter before each, whether a pair that repeats is left out).
   */
  public static final ScalarFunction DELIMITED =
      ScalarFunction.of(
          "join_delimited", a -> join((List<?>) a[0], (List<?>) a[1], (Boolean) a[2]));

  private Joining() {}

  private static Object join(List<?> values, List<?> delimiters, boolean distinct) {
    List<Object> pieces = new ArrayList<>();
    Set<@Nullable Object> seen = new HashSet<>();
    for (int i = 0; i < values.size(); i++) {
      if (!distinct || seen.add(Values.hashKey(Arrays.asList(values.get(i), delimiters.get(i))))) {
        if (i > 0 && delimiters.get(i) != null) {
          pieces.add(delimiters.get(i));
        }
        pieces.add(values.get(i));
      }
    }
    return pieces.getFirst() instanceof String
        ? String.join("", pieces.toArray(String[]::new))
        : Bytes.concat(pieces.toArray(byte[][]::new));
  }
}
