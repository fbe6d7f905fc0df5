package io.tarn.runtime.materialized;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.plan.Bags;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits a grouping into one over some of its rows, whose results can be combined with others'. */
final class PartialAggregates {
  private static final Type WHOLE_SUM = new Type.Decimal(Type.Decimal.MAX_PRECISION, 0);

  private PartialAggregates() {}

  /** The grouping of some rows; null if an aggregate needs all its rows at once. */
  static Plan.@Nullable Aggregate of(Plan.Aggregate whole) {
    Map<Expr, Computed> more = new LinkedHashMap<>();
    Map<Expr.Aggregate, Computed> calls = new LinkedHashMap<>();
    for (Computed computed : whole.aggregates()) {
      Expr.Aggregate call = (Expr.Aggregate) computed.value();
      if (!call.order().isEmpty()) {
        return null;
      } else if (call.distinct() || showsText(call)) {
        Stream.concat(call.arguments().stream(), Stream.ofNullable(call.filter()))
            .filter(value -> !(value instanceof Expr.Constant) && !whole.keys().contains(value))
            .forEach(value -> more.computeIfAbsent(value, _ -> Computed.fresh("", value)));
      } else if (call.function() != AggregateFunction.GROUPING) {
        List<Expr.Aggregate> parts = partsOf(call);
        if (parts.isEmpty()) {
          return null;
        }
        parts.forEach(part -> calls.computeIfAbsent(part, _ -> Computed.fresh("", part)));
      }
    }
    List<Computed> added = List.copyOf(more.values());
    List<Column> keys =
        Stream.concat(whole.keys().stream(), Computed.columnsOf(added).stream()).toList();
    return (keys.isEmpty() && calls.isEmpty())
            || !added.stream().allMatch(key -> groupsExactly(key.column().type()))
        ? null
        : new Plan.Aggregate(
            Plan.extend(whole.input(), added), keys, List.of(), List.copyOf(calls.values()));
  }

  /**
   * A group under a collation shows one of its spellings, and other queries may group or filter by
   * those.
   */
  private static boolean showsText(Expr.Aggregate call) {
    return call.function() == AggregateFunction.ANY_VALUE && call.type() instanceof Type.Text;
  }

  /** Whether a key's column holds every value that its group had. */
  private static boolean groupsExactly(Type type) {
    return !Bags.hasEqualSpellings(type);
  }

  /** The partial results from which an aggregate is combined; none if it cannot be. */
  static List<Expr.Aggregate> partsOf(Expr.Aggregate call) {
    List<Expr> values = call.arguments();
    return call.distinct() || !call.order().isEmpty()
        ? List.of()
        : switch (call.function()) {
          case COUNT_ROWS, COUNT -> List.of(like(call, call.function(), values, Type.Int.INT64));
          // Only the whole sum must fit its type.
          case SUM ->
              List.of(
                  like(
                      call,
                      call.function(),
                      values,
                      call.type() instanceof Type.Int
                          ? WHOLE_SUM
                          : call.type() == Type.Simple.REAL ? Type.Simple.DOUBLE : call.type()));
          case AVERAGE ->
              List.of(
                  like(call, AggregateFunction.SUM, values, Type.Simple.DOUBLE),
                  like(call, AggregateFunction.COUNT, values, Type.Int.INT64));
          case MIN, MAX, ANY_VALUE, BIT_AND, BIT_OR, BIT_XOR -> List.of(call);
          case MIN_BY, MAX_BY ->
              List.of(
                  call,
                  like(
                      call,
                      call.function() == AggregateFunction.MIN_BY
                          ? AggregateFunction.MIN
                          : AggregateFunction.MAX,
                      List.of(values.getLast()),
                      values.getLast().type()));
          default -> List.of();
        };
  }

  private static Expr.Aggregate like(
      Expr.Aggregate call, AggregateFunction function, List<Expr> arguments, Type type) {
    return new Expr.Aggregate(function, arguments, false, List.of(), call.filter(), type);
  }

  /**
   * An aggregate's value, in terms of aggregates over the columns that hold its {@linkplain
   * #partsOf parts}.
   */
  static Expr combined(Expr.Aggregate call, List<Column> parts) {
    Type type = call.type();
    return switch (call.function()) {
      case COUNT_ROWS, COUNT ->
          new Expr.Coalesce(
              List.of(
                  Expr.Aggregate.of(AggregateFunction.SUM, type, parts.getFirst()),
                  new Expr.Constant(
                      type instanceof Type.Int ? (Object) 0L : BigDecimal.ZERO, type)),
              type);
      case AVERAGE ->
          Arithmetic.DIVIDE.call(
              type,
              Expr.Aggregate.of(AggregateFunction.SUM, type, parts.getFirst()),
              Expr.Aggregate.of(AggregateFunction.SUM, type, parts.getLast()));
      default -> Expr.Aggregate.of(call.function(), type, parts.toArray(Expr[]::new));
    };
  }
}
