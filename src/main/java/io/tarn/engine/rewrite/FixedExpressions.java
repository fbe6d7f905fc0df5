package io.tarn.engine.rewrite;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.maths.Extremes;
import io.tarn.ir.function.maths.Rounding;
import io.tarn.ir.function.numeric.Centesimals;
import io.tarn.ir.function.numeric.Floats;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Type;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one operation on NUMBERs into the same on decimals, if its operands are {@link Fixed}. */
final class FixedExpressions {
  /** Within a decimal's digits these are the same, but that the first shows no scale. */
  private static final Map<ScalarFunction, ScalarFunction> UNROUNDED =
      Map.of(
          Centesimals.ADD, Numerics.ADD,
          Centesimals.SUBTRACT, Numerics.SUBTRACT,
          Centesimals.MULTIPLY, Numerics.MULTIPLY);

  private FixedExpressions() {}

  /**
   * Takes an expression whose parts have been through here, and gives it back if it can do nothing.
   */
  static Expr lower(Expr expr) {
    Expr lowered =
        switch (expr) {
          case Expr.Call call when !call.arguments().isEmpty() -> call(call);
          case Expr.Case choice when choice.type() == Type.Simple.NUMBER -> choice(choice);
          case Expr.Coalesce first when first.type() == Type.Simple.NUMBER -> coalesce(first);
          case Expr.Compare compare -> compare(compare);
          case Expr.InList(Expr value, List<Expr> candidates)
              when value.type() == Type.Simple.NUMBER ->
              keys(Stream.concat(Stream.of(value), candidates.stream()).toList())
                      instanceof List<Expr> keys
                  ? new Expr.InList(keys.getFirst(), keys.subList(1, keys.size()))
                  : null;
          default -> null;
        };
    return lowered == null ? expr : lowered;
  }

  /** A key that is compared only with itself, in other rows. */
  static Expr key(Expr key) {
    return Fixed.under(key, Numerics.TRIM, Numerics.ORDER_KEY) instanceof Fixed number
        ? number.value()
        : key;
  }

  static List<SortKey> order(List<SortKey> keys) {
    return keys.stream()
        .map(each -> new SortKey(key(each.value()), each.descending(), each.nullsFirst()))
        .toList();
  }

  private static @Nullable Expr call(Expr.Call call) {
    ScalarFunction entry = call.function();
    Expr first = call.arguments().getFirst();
    if (first.type() != Type.Simple.NUMBER) {
      return null;
    }
    if (FixedQuotients.divides(call)) {
      return FixedQuotients.withFixedOperands(call);
    } else if (entry.equals(Extremes.GREATEST_OF_ALL) || entry.equals(Extremes.LEAST_OF_ALL)) {
      return extreme(call);
    }
    Fixed number = Fixed.of(first);
    if (number == null) {
      return FixedQuotients.rounded(call);
    } else if (entry.equals(Centesimals.NEAREST)) {
      return first;
    } else if (entry.equals(Centesimals.SIGN)) {
      return Rounding.SIGN.call(call.type(), number.value());
    }
    if (entry.equals(Numerics.FIT)
        || entry.equals(Floats.OF_NUMBER)
        || entry.equals(Centesimals.COUNT)) {
      return entry.call(call.type(), number.value());
    }
    Fixed result = null;
    if (entry.equals(Numerics.NEGATE) || entry.equals(Numerics.ABSOLUTE)) {
      result = number.signed(entry.equals(Numerics.NEGATE));
    } else if (entry.equals(Numerics.ROUND) && Templates.constant(call, 1) instanceof Long digits) {
      result = number.rounded(digits, Templates.option(call, 2, RoundingMode.class));
    } else if (call.arguments().size() == 2
        && Fixed.of(call.arguments().getLast()) instanceof Fixed other) {
      result = number.apply(UNROUNDED.getOrDefault(entry, entry), other);
      result =
          result != null && UNROUNDED.containsKey(entry) ? Fixed.exact(result.value()) : result;
    }
    return result == null ? null : result.asNumber();
  }

  /** The arguments are the values, and then their keys. */
  private static @Nullable Expr extreme(Expr.Call call) {
    List<Expr> values =
        comparable(call.arguments().stream().limit(call.arguments().size() / 2).map(Fixed::of));
    return values == null
        ? null
        : Numerics.OF_EXACT.call(
            call.type(),
            new Expr.Call(
                call.function(),
                Collections.nCopies(2, values).stream().flatMap(List::stream).toList(),
                values.getFirst().type()));
  }

  /** The same aggregate, with its inputs in the order of decimals where it can be. */
  static Expr.Aggregate ordered(Expr.Aggregate call) {
    return call.distinct()
        ? call
        : new Expr.Aggregate(
            call.function(),
            call.arguments(),
            false,
            order(call.order()),
            call.filter(),
            call.type());
  }

  private static @Nullable Expr choice(Expr.Case choice) {
    List<Expr> conditions = choice.branches().stream().map(Expr.When::condition).toList();
    List<Expr> results =
        Stream.concat(
                choice.branches().stream().map(Expr.When::result), Stream.of(choice.otherwise()))
            .toList();
    return branches(results, (values, type) -> caseOf(conditions, values, type), _ -> conditions);
  }

  private static @Nullable Expr coalesce(Expr.Coalesce first) {
    return branches(
        first.operands(),
        Expr.Coalesce::new,
        numbers ->
            numbers.subList(0, numbers.size() - 1).stream()
                .<Expr>map(number -> new Expr.Not(new Expr.IsNull(number.value())))
                .toList());
  }

  /** The choice is made twice, of a value and of its scale, unless all the scales are the same. */
  private static @Nullable Expr branches(
      List<Expr> results,
      BiFunction<List<Expr>, Type, Expr> choose,
      Function<List<Fixed>, List<Expr>> conditionsOf) {
    List<Fixed> numbers = allFixed(results.stream().map(Fixed::of));
    Type.Decimal type = numbers == null ? null : Fixed.common(numbers);
    if (numbers == null || type == null) {
      return null;
    }
    Expr value = choose.apply(numbers.stream().map(number -> number.as(type)).toList(), type);
    List<Expr> scales =
        numbers.stream()
            .filter(number -> !number.value().equals(Expr.nullOf(number.type())))
            .map(Fixed::scale)
            .distinct()
            .toList();
    if (scales.size() == 1 && scales.getFirst() instanceof Expr.Constant) {
      return new Fixed(value, scales.getFirst()).asNumber();
    }
    Expr scale =
        caseOf(
            conditionsOf.apply(numbers),
            numbers.stream().map(Fixed::scale).toList(),
            Type.Int.INT32);
    return Contents.of(scale).isRepeatable() ? new Fixed(value, scale).asNumber() : null;
  }

  private static Expr caseOf(List<Expr> conditions, List<Expr> results, Type type) {
    return new Expr.Case(
        IntStream.range(0, conditions.size())
            .mapToObj(i -> new Expr.When(conditions.get(i), results.get(i)))
            .toList(),
        results.getLast(),
        type);
  }

  private static @Nullable Expr compare(Expr.Compare compare) {
    List<Expr> keys =
        compare.left() instanceof Expr.Call call && call.function().equals(Numerics.COMPARE)
            ? comparable(call.arguments().stream().map(Fixed::of))
            : compare.left().type() == Type.Simple.NUMBER
                ? keys(List.of(compare.left(), compare.right()))
                : null;
    return keys == null
        ? null
        : new Expr.Compare(compare.operator(), keys.getFirst(), keys.getLast());
  }

  /** The key of a constant is a constant. */
  private static @Nullable List<Expr> keys(List<Expr> keys) {
    return comparable(
        keys.stream()
            .map(key ->
                key instanceof Expr.Constant ? Fixed.of(key) : Fixed.under(key, Numerics.TRIM)));
  }

  private static @Nullable List<Expr> comparable(Stream<@Nullable Fixed> operands) {
    List<Fixed> numbers = allFixed(operands);
    Type.Decimal type = numbers == null ? null : Fixed.common(numbers);
    return numbers == null || type == null
        ? null
        : numbers.stream().map(number -> number.as(type)).toList();
  }

  private static @Nullable List<Fixed> allFixed(Stream<@Nullable Fixed> numbers) {
    List<Fixed> all = new ArrayList<>();
    return numbers.allMatch(number -> number != null && all.add(number)) ? all : null;
  }
}
