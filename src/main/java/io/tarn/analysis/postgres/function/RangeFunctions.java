package io.tarn.analysis.postgres.function;

import com.google.common.collect.Comparators;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.text.Span;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The constructors, functions and operators of the built-in range types. */
final class RangeFunctions {
  private final Signatures all;
  private final Type.Range type;
  private final String range;
  private final String element;

  private RangeFunctions(Signatures all, Type.Range type) {
    this.all = all;
    this.type = type;
    this.range = TypeIdentity.catalogName(type);
    this.element = TypeIdentity.catalogName(type.element());
  }

  static void define(Signatures all) {
    for (Type.Range type : Type.Range.values()) {
      RangeFunctions functions = new RangeFunctions(all, type);
      functions.parts();
      functions.tests();
      functions.combinations();
    }
  }

  private void parts() {
    all.define(
        range + "(" + element + ", " + element + ", text = [)) " + range,
        ScalarFunction.of(range, a -> Span.of(type, a[0], a[1], brackets(a[2])).held())
            .acceptingNulls());
    property("lower", element, span -> span.isEmpty() ? null : span.start().value());
    property("upper", element, span -> span.isEmpty() ? null : span.end().value());
    property("isempty", "bool", Span::isEmpty);
    property("lower_inf", "bool", span -> !span.isEmpty() && span.start().value() == null);
    property("upper_inf", "bool", span -> !span.isEmpty() && span.end().value() == null);
    property(
        "lower_inc",
        "bool",
        span -> !span.isEmpty() && span.start().value() != null && span.start().side() < 0);
    property(
        "upper_inc",
        "bool",
        span -> !span.isEmpty() && span.end().value() != null && span.end().side() > 0);
  }

  private static String brackets(@Nullable Object given) {
    if (given == null) {
      throw ValueError.RANGE_BOUNDS.error("range constructor flags argument must not be null");
    }
    return (String) given;
  }

  private void tests() {
    all.java("@>(" + range + ", " + element + ") bool", a -> holds(Span.held(a[0], type), a[1]));
    all.java("<@(" + element + ", " + range + ") bool", a -> holds(Span.held(a[1], type), a[0]));
    operation("@>", "bool", RangeFunctions::contains);
    operation("<@", "bool", (inner, outer) -> contains(outer, inner));
    test("&&", (one, other) -> !common(one, other).isEmpty());
    test("<<", (one, other) -> one.end().compareTo(other.start()) <= 0);
    test(">>", (one, other) -> one.start().compareTo(other.end()) >= 0);
    test("&<", (one, other) -> one.end().compareTo(other.end()) <= 0);
    test("&>", (one, other) -> one.start().compareTo(other.start()) >= 0);
    test(
        "-|-",
        (one, other) ->
            one.end().compareTo(other.start()) == 0 || other.end().compareTo(one.start()) == 0);
  }

  private void combinations() {
    operation("*", range, (one, other) -> common(one, other).held());
    operation("+", range, (one, other) -> union(one, other).held());
    operation("-", range, (one, other) -> difference(one, other).held());
    operation("range_merge", range, (one, other) -> merged(one, other).held());
  }

  private void property(String name, String result, Function<Span, @Nullable Object> read) {
    all.java(name + "(" + range + ") " + result, a -> read.apply(Span.held(a[0], type)));
  }

  private void operation(String name, String result, BiFunction<Span, Span, Object> operation) {
    all.java(
        name + "(" + range + ", " + range + ") " + result,
        a -> operation.apply(Span.held(a[0], type), Span.held(a[1], type)));
  }

  /** A test that no empty range passes. */
  private void test(String symbol, BiPredicate<Span, Span> test) {
    operation(
        symbol,
        "bool",
        (one, other) -> !one.isEmpty() && !other.isEmpty() && test.test(one, other));
  }

  private static boolean holds(Span span, Object value) {
    Span.Edge place = new Span.Edge(value, 0);
    return !span.isEmpty() && span.start().compareTo(place) < 0 && span.end().compareTo(place) > 0;
  }

  private static boolean contains(Span outer, Span inner) {
    return common(outer, inner).compareTo(inner) == 0;
  }

  private static Span common(Span one, Span other) {
    return one.isEmpty() || other.isEmpty()
        ? Span.empty(one.type())
        : Span.between(
            one.type(),
            Comparators.max(one.start(), other.start()),
            Comparators.min(one.end(), other.end()));
  }

  private static Span merged(Span one, Span other) {
    if (one.isEmpty() || other.isEmpty()) {
      return one.isEmpty() ? other : one;
    }
    return Span.between(
        one.type(),
        Comparators.min(other.start(), one.start()),
        Comparators.max(other.end(), one.end()));
  }

  private static Span union(Span one, Span other) {
    if (!one.isEmpty()
        && !other.isEmpty()
        && (one.end().compareTo(other.start()) < 0 || other.end().compareTo(one.start()) < 0)) {
      throw ValueError.RANGE_BOUNDS.error("result of range union would not be contiguous");
    }
    return merged(one, other);
  }

  private static Span difference(Span one, Span other) {
    if (common(one, other).isEmpty()) {
      return one;
    }
    Span before = Span.between(one.type(), one.start(), other.start());
    Span after = Span.between(one.type(), other.end(), one.end());
    if (!before.isEmpty() && !after.isEmpty()) {
      throw ValueError.RANGE_BOUNDS.error("result of range difference would not be contiguous");
    }
    return before.isEmpty() ? after : before;
  }
}
