package io.tarn.ir.function.maths;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Values;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The first value whose key is the greatest or least, leaving out NULLs. The arguments are the
 * values and then their keys.
 */
public final class Extremes {
  public static final ScalarFunction GREATEST = extreme("greatest", 1);
  public static final ScalarFunction LEAST = extreme("least", -1);

  /** These two give NULL if any value is. */
  public static final ScalarFunction GREATEST_OF_ALL = ofAll("greatest", 1);

  public static final ScalarFunction LEAST_OF_ALL = ofAll("least", -1);

  private Extremes() {}

  private static ScalarFunction ofAll(String name, int direction) {
    return ScalarFunction.of(name + "_of_all", a -> extreme(a, direction))
        .duckDb(call ->
            IntStream.range(0, call.arguments().size() / 2)
                .mapToObj(i -> "CAST({" + i + "} IS NULL AS INTEGER)")
                .collect(
                    Collectors.joining(
                        " + ", "CASE WHEN ", " = 0 THEN " + sql(call, name) + " END")));
  }

  private static ScalarFunction extreme(String name, int direction) {
    return ScalarFunction.of(name, a -> extreme(a, direction))
        .acceptingNulls()
        .duckDb(call -> sql(call, name));
  }

  private static @Nullable Object extreme(Object[] arguments, int direction) {
    int count = arguments.length / 2;
    int best = -1;
    for (int i = 0; i < count; i++) {
      if (arguments[i] != null
          && (best < 0
              || Values.compare(arguments[count + i], arguments[count + best]) * direction > 0)) {
        best = i;
      }
    }
    return best < 0 ? null : arguments[best];
  }

  private static String sql(Expr.Call call, String function) {
    int count = call.arguments().size() / 2;
    String key = function + "(" + Templates.placeholders(call, count) + ")";
    if (call.arguments().subList(0, count).equals(call.arguments().subList(count, 2 * count))) {
      return key;
    }
    return IntStream.range(0, count)
        .mapToObj(i -> " WHEN {" + (count + i) + "} THEN {" + i + "}")
        .collect(Collectors.joining("", "CASE " + key, " END"));
  }
}
