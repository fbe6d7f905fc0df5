package io.tarn.ir.function.json;

import com.google.common.base.Splitter;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.OracleError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of Oracle's paths. A step for a member looks into the elements of an array, and a step for
 * elements takes any other value as an array of one.
 */
record LaxPath(List<Function<Object, Stream<?>>> steps) {
  private static final Pattern STEP =
      Pattern.compile(
          "\\G\\s*(?:\\.\\s*(?:(\\*)|([\\p{L}_][\\p{L}\\p{N}_]*+)(?!\\s*\\()|(\"(?:\\\\.|[^\"\\\\])*+\"))|\\[([^\\]]*)\\])\\s*");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:\\s+to\\s+(\\d{1,9}))?");

  static LaxPath of(String written) {
    String path = written.strip();
    if (!path.startsWith("$")) {
      throw OracleError.JSON_PATH_SYNTAX.error(path);
    }
    List<Function<Object, Stream<?>>> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path.substring(1));
    for (int at = 0; at < path.length() - 1; at = step.end()) {
      if (!step.find()) {
        throw path.matches("(?s).*([?(]|\\.\\.).*")
            ? GeneralError.UNSUPPORTED.error("filters, methods and descendants in a JSON path")
            : OracleError.JSON_PATH_SYNTAX.error(path);
      }
      steps.add(
          step.group(4) != null
              ? elements(step.group(4).strip())
              : members(
                  step.group(3) != null
                      ? String.valueOf(LaxJson.read(step.group(3), false, false))
                      : step.group(2)));
    }
    return new LaxPath(List.copyOf(steps));
  }

  List<?> find(Object document) {
    List<?> found = List.of(document);
    for (Function<Object, Stream<?>> step : steps) {
      found = found.stream().flatMap(step).toList();
    }
    return found;
  }

  private static List<?> asArray(Object value) {
    return value instanceof List<?> items ? items : List.of(value);
  }

  /** With no name, all of them. */
  private static Function<Object, Stream<?>> members(@Nullable String name) {
    return value ->
        asArray(value).stream()
            .flatMap(item ->
                !(item instanceof Map<?, ?> members)
                    ? Stream.empty()
                    : name == null
                        ? members.values().stream()
                        : Stream.ofNullable(members.get(name)));
  }

  private static Function<Object, Stream<?>> elements(String indexes) {
    if (indexes.equals("*")) {
      return value -> asArray(value).stream();
    }
    List<int[]> ranges = new ArrayList<>();
    for (String written : Splitter.on(',').trimResults().split(indexes)) {
      Matcher range = RANGE.matcher(written);
      if (!range.matches()) {
        throw OracleError.JSON_PATH_SYNTAX.error("[" + indexes + "]");
      }
      ranges.add(
          new int[] {
            Integer.parseInt(range.group(1)),
            Integer.parseInt(range.group(range.group(2) == null ? 1 : 2))
          });
    }
    return value ->
        ranges.stream()
            .flatMap(range -> asArray(value).stream().limit(range[1] + 1L).skip(range[0]));
  }
}
