package io.tarn.analysis.plsql.function;

import com.google.common.base.Splitter;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.error.SqlException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a built-in routine, written {@code text, start, length?}. One with a question
 * mark may be left out, and {@code ...} at the end stands for any more.
 */
record Heading(List<String> names, int required, boolean repeats) {
  static Heading of(String parameters) {
    List<String> written =
        Splitter.on(',').trimResults().omitEmptyStrings().splitToList(parameters);
    List<String> named = written.stream().filter(each -> !each.equals("...")).toList();
    return new Heading(
        named.stream().map(each -> each.replace("?", "")).toList(),
        (int) named.stream().filter(each -> !each.endsWith("?")).count(),
        named.size() < written.size());
  }

  int most() {
    return repeats ? BuiltIn.MANY : names.size();
  }

  /**
   * Puts a call's arguments in the places of their parameters.
   *
   * @param labels gives the name by which an argument is given, if it is
   */
  <T> Map<Integer, T> arrange(
      String routine, List<T> arguments, IntFunction<@Nullable String> labels) {
    Map<Integer, T> placed = new TreeMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      int place =
          labels.apply(i) instanceof String label
              ? names.indexOf(label.toLowerCase(Locale.ROOT))
              : i;
      if (place < 0 || place >= most() || placed.put(place, arguments.get(i)) != null) {
        throw misused(routine);
      }
    }
    if (!IntStream.range(0, required).allMatch(placed::containsKey)) {
      throw misused(routine);
    }
    return placed;
  }

  static SqlException misused(String routine) {
    return OracleError.WRONG_ARGUMENTS.error(routine.toUpperCase(Locale.ROOT));
  }
}
