package io.tarn.ir.function.jsonpath;

import io.tarn.ir.function.jsonb.JsonOutput;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a jsonpath does to each item so far. */
sealed interface Step {
  /** The depth that {@code last} stands for. */
  int DEEPEST = Integer.MAX_VALUE;

  record Key(String name) implements Step {}

  enum Every implements Step {
    MEMBER,
    ELEMENT
  }

  record Indexes(List<Span> spans) implements Step {}

  record Span(Term first, @Nullable Term last) {}

  record Descent(int from, int to) implements Step {}

  record Filter(Term.Test test) implements Step {}

  enum Method implements Step {
    TYPE,
    SIZE,
    DOUBLE,
    CEILING,
    FLOOR,
    ABS,
    KEYVALUE
  }

  default String text() {
    return switch (this) {
      case Key(String name) -> "." + JsonOutput.quoted(name);
      case Every every -> every == Every.MEMBER ? ".*" : "[*]";
      case Filter(Term.Test test) -> "?(" + test.text() + ")";
      case Method method -> "." + method.name().toLowerCase(Locale.ROOT) + "()";
      case Descent(int from, int to) ->
          from == 0 && to == DEEPEST
              ? ".**"
              : ".**{" + depth(from) + (from == to ? "" : " to " + depth(to)) + "}";
      case Indexes(List<Span> spans) ->
          spans.stream()
              .map(span ->
                  span.first().text() + (span.last() == null ? "" : " to " + span.last().text()))
              .collect(Collectors.joining(",", "[", "]"));
    };
  }

  private static String depth(int level) {
    return level == DEEPEST ? "last" : Integer.toString(level);
  }
}
