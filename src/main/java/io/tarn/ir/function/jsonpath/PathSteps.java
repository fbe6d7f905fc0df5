package io.tarn.ir.function.jsonpath;

import io.tarn.ir.error.JsonPathError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.jsonb.Json;
import io.tarn.ir.function.jsonb.JsonInput;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Applies steps to items. Lax mode takes an array apart for a step that wants an element, and lets
 * anything stand for an array of itself.
 */
record PathSteps(PathRun run, PathRun.Sink sink) {
  private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

  boolean apply(Step step, Json item) {
    return switch (step) {
      case Step.Key(String name) -> run.unwrapped(item).allMatch(each -> member(each, name));
      case Step.Every.MEMBER -> run.unwrapped(item).allMatch(this::members);
      case Step.Every.ELEMENT ->
          asArray(
              item, "wildcard array accessor", values -> values.stream().allMatch(sink::accept));
      case Step.Indexes(List<Step.Span> spans) ->
          asArray(
              item,
              "array accessor",
              values -> spans.stream().allMatch(span -> span(values, span)));
      case Step.Descent descent -> descend(item, descent, 0);
      case Step.Filter(Term.Test test) ->
          run.unwrapped(item)
              .allMatch(each ->
                  new PathTests(run.testing(each)).truth(test) != Json.Word.TRUE
                      || sink.accept(each));
      case Step.Method.TYPE -> sink.accept(new Json.Text(item.kind()));
      case Step.Method.SIZE ->
          asArray(
              item,
              "item method .size()",
              values -> sink.accept(new Json.Numeric(BigDecimal.valueOf(values.size()))));
      case Step.Method.KEYVALUE -> run.unwrapped(item).allMatch(this::pairs);
      case Step.Method method ->
          run.unwrapped(item)
              .allMatch(each -> sink.accept(new Json.Numeric(calculate(method, each))));
    };
  }

  private boolean member(Json item, String name) {
    if (!(item instanceof Json.Members(SortedMap<String, Json> values))) {
      return misfit(JsonPathError.PATH_KEY_OF_OTHER, name);
    }
    return values.get(name) instanceof Json value
        ? sink.accept(value)
        : misfit(JsonPathError.PATH_NO_KEY, name);
  }

  private boolean members(Json item) {
    return item instanceof Json.Members
        ? children(item).stream().allMatch(sink::accept)
        : misfit(JsonPathError.PATH_NEEDS_OBJECT, "wildcard member accessor");
  }

  private boolean asArray(Json item, String step, Predicate<List<Json>> use) {
    if (item instanceof Json.Items(List<Json> values)) {
      return use.test(values);
    }
    return run.document().strict()
        ? misfit(JsonPathError.PATH_NEEDS_ARRAY, step)
        : use.test(List.of(item));
  }

  private boolean span(List<Json> values, Step.Span span) {
    int first = index(span.first(), values);
    int last = span.last() == null ? first : index(span.last(), values);
    if (!run.forgiving() && (first < 0 || first > last || last >= values.size())) {
      throw JsonPathError.PATH_SUBSCRIPT.error("out of bounds");
    }
    return IntStream.rangeClosed(Math.max(first, 0), Math.min(last, values.size() - 1))
        .mapToObj(values::get)
        .allMatch(sink::accept);
  }

  private int index(Term term, List<Json> values) {
    BigInteger index =
        PathRun.number(run.indexing(values.size() - 1).all(term))
            .orElseThrow(() -> JsonPathError.PATH_SUBSCRIPT.error("not a single numeric value"))
            .toBigInteger();
    if (index.bitLength() >= Integer.SIZE) {
      throw JsonPathError.PATH_SUBSCRIPT.error("out of integer range");
    }
    return index.intValue();
  }

  /** The level {@code last} alone means the leaves. */
  private boolean descend(Json item, Step.Descent descent, int level) {
    boolean wanted =
        level >= descent.from()
            || (descent.from() == Step.DEEPEST
                && descent.to() == Step.DEEPEST
                && level > 0
                && item.isScalar());
    return (!wanted || sink.accept(item))
        && (level == descent.to()
            || children(item).stream().allMatch(child -> descend(child, descent, level + 1)));
  }

  private boolean pairs(Json item) {
    if (!(item instanceof Json.Members(SortedMap<String, Json> values))) {
      throw JsonPathError.PATH_NEEDS_OBJECT.error("item method .keyvalue()");
    }
    IdentityHashMap<Json, Integer> objects = run.document().objects();
    Json id =
        new Json.Numeric(BigDecimal.valueOf(objects.computeIfAbsent(item, _ -> objects.size())));
    return values.entrySet().stream()
        .allMatch(pair ->
            sink.accept(
                Json.Members.of(
                    Map.of(
                        "id", id, "key", new Json.Text(pair.getKey()), "value", pair.getValue()))));
  }

  private static BigDecimal calculate(Step.Method method, Json item) {
    boolean toDouble = method == Step.Method.DOUBLE;
    if (toDouble && item instanceof Json.Text(String text)) {
      return JsonInput.number(
          new BigDecimal(finite(text, "string"))
              .round(DOUBLE_DIGITS)
              .stripTrailingZeros()
              .toString());
    }
    if (!(item instanceof Json.Numeric(BigDecimal number))) {
      throw JsonPathError.PATH_NEEDS_NUMBER.error(
          method.name().toLowerCase(Locale.ROOT), toDouble ? "string or numeric" : "numeric");
    }
    if (toDouble) {
      var _ = finite(number.toString(), "numeric");
      return number;
    }
    return method == Step.Method.ABS
        ? number.abs()
        : number.setScale(
            0, method == Step.Method.FLOOR ? RoundingMode.FLOOR : RoundingMode.CEILING);
  }

  private static double finite(String text, String kind) {
    try {
      if (PostgresText.read(text, Type.Simple.DOUBLE, ZoneOffset.UTC) instanceof Double value
          && Double.isFinite(value)) {
        return value;
      }
    } catch (SqlException _) {
      // The method has one error for all that is not a finite number.
    }
    throw JsonPathError.PATH_DOUBLE.error(kind);
  }

  private static Collection<Json> children(Json item) {
    return switch (item) {
      case Json.Items(List<Json> values) -> values;
      case Json.Members(SortedMap<String, Json> values) -> values.values();
      default -> List.of();
    };
  }

  private boolean misfit(JsonPathError error, String argument) {
    if (!run.forgiving()) {
      throw error.error(argument);
    }
    return true;
  }
}
