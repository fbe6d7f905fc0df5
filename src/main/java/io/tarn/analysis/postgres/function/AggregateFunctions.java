package io.tarn.analysis.postgres.function;

import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.Aggregates;
import io.tarn.ir.error.Condition;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.numeric.IntervalSums;
import io.tarn.ir.function.text.Joining;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.Function;

/** The general aggregates and the window functions. */
final class AggregateFunctions {
  private static final List<String> INTEGERS = List.of("int2", "int4", "int8");

  private AggregateFunctions() {}

  static void define(Signatures all) {
    all.special("count", new BuiltIn(BuiltIn.Kind.AGGREGATE, 0, 1, AggregateFunctions::count));
    all.aggregate(
        "sum(int2) int8; sum(int4) int8; sum(int8) numeric; sum(numeric) numeric; sum(float4) float4; sum(float8) float8; sum(interval) interval",
        call -> sum(call, call.get(0), call.result()));
    all.aggregate(
        "avg(int2) numeric; avg(int4) numeric; avg(int8) numeric; avg(numeric) numeric; avg(interval) interval",
        AggregateFunctions::mean);
    all.aggregate(
        "avg(float4) float8; avg(float8) float8",
        call ->
            of(
                call,
                AggregateFunction.AVERAGE,
                call.result(),
                call.rules().implicit(call.get(0), call.result())));
    for (String type :
        "int2 int4 int8 numeric float4 float8 oid text bpchar date time timetz timestamp timestamptz interval money inet anyenum anyarray"
            .split(" ", -1)) {
      all.aggregate("min|max(" + type + ") " + type, AggregateFunctions::extreme);
    }
    all.aggregate("bool_and|every(bool) bool", plain(AggregateFunction.MIN));
    all.aggregate("bool_or(bool) bool", plain(AggregateFunction.MAX));
    for (String type : INTEGERS) {
      all.aggregate("bit_and(" + type + ") " + type, plain(AggregateFunction.BIT_AND));
      all.aggregate("bit_or(" + type + ") " + type, plain(AggregateFunction.BIT_OR));
      all.aggregate("bit_xor(" + type + ") " + type, plain(AggregateFunction.BIT_XOR));
    }
    all.aggregate(
        "string_agg(text, text) text; string_agg(bytea, bytea) bytea", AggregateFunctions::joined);
    windows(all);
  }

  /** An aggregate of these values, with the call's DISTINCT. */
  static Expr of(Applied call, AggregateFunction function, Type type, Expr... values) {
    return new Expr.Aggregate(
        function, List.of(values), call.written().distinct(), List.of(), null, type);
  }

  static Expr present(Expr value) {
    return new Expr.Not(new Expr.IsNull(value));
  }

  /** The call's ORDER BY, or that of its WITHIN GROUP. */
  static List<SortKey> order(Applied call) {
    return call.written().withinGroup().stream()
        .map(key ->
            new SortKey(call.rules().orderKey(key.value()), key.descending(), key.nullsFirst()))
        .toList();
  }

  /** How many values there are; with DISTINCT, how many that differ. */
  static Expr counted(Applied call, Expr value) {
    return of(
        call,
        AggregateFunction.COUNT,
        Type.Int.INT64,
        call.written().distinct() ? call.rules().equalityKey(value) : value);
  }

  static Expr sum(Applied call, Expr value, Type type) {
    if (type != Type.Simple.INTERVAL) {
      return of(
          call,
          AggregateFunction.SUM,
          type,
          type == Type.Simple.NUMBER ? call.rules().implicit(value, type) : value);
    }
    if (call.written().distinct()) {
      throw GeneralError.UNSUPPORTED.error("DISTINCT in a sum or an average of intervals");
    }
    return IntervalSums.TOTAL.call(
        type,
        IntervalSums.PARTS.stream()
            .map(part -> sum(call, part.call(Type.Int.INT64, value), Type.Simple.NUMBER))
            .toArray(Expr[]::new));
  }

  private static Expr count(Arguments call) {
    if (!call.star() && call.count() == 0) {
      throw ValueError.WRONG_CALL_FORM.error(
          "count(*) must be used to call a parameterless aggregate function");
    }
    return Aggregates.count(call, Type.Int.INT64);
  }

  private static Expr mean(Applied call) {
    return call.rules()
        .apply(
            TypeRules.Operator.DIVIDE,
            sum(call, call.get(0), call.result()),
            counted(call, call.get(0)));
  }

  private static Signatures.Rule plain(AggregateFunction function) {
    return call -> of(call, function, call.result(), call.get(0));
  }

  private static Expr extreme(Applied call) {
    return Aggregates.extreme(call.rules(), call.get(0), call.name().equals("min"));
  }

  /** Each value but the first comes after its own row's delimiter. */
  private static Expr joined(Applied call) {
    Expr value = call.get(0);
    boolean distinct = call.written().distinct();
    List<SortKey> order = order(call);
    if (distinct && order.isEmpty()) {
      // PostgreSQL finds the distinct values by sorting them, and code relies on that.
      order = List.of(new SortKey(call.rules().orderKey(value), false, false));
    }
    if (call.result() instanceof Type.Text && call.get(1) instanceof Expr.Constant) {
      if (distinct && order.size() == 1 && !order.getFirst().value().equals(value)) {
        // An engine takes only the argument itself as the order of distinct values.
        return collected(call, order);
      }
      return new Expr.Aggregate(
          AggregateFunction.JOIN_TEXT, call.arguments(), distinct, order, null, call.result());
    }
    return collected(call, order);
  }

  private static Expr collected(Applied call, List<SortKey> order) {
    Function<Expr, Expr> collect =
        part ->
            new Expr.Aggregate(
                AggregateFunction.COLLECT,
                List.of(part),
                false,
                order,
                present(call.get(0)),
                new Type.Array(part.type()));
    return Joining.DELIMITED.call(
        call.result(),
        collect.apply(call.get(0)),
        collect.apply(call.get(1)),
        call.written().distinct() ? Expr.TRUE : Expr.FALSE);
  }

  private static void windows(Signatures all) {
    all.window("row_number() int8", ranking(AggregateFunction.ROW_NUMBER));
    all.window("rank() int8", ranking(AggregateFunction.RANK));
    all.window("dense_rank() int8", ranking(AggregateFunction.DENSE_RANK));
    all.window("percent_rank() float8", ranking(AggregateFunction.PERCENT_RANK));
    all.window("cume_dist() float8", ranking(AggregateFunction.CUMULATIVE_DISTRIBUTION));
    all.window(
        "ntile(int4) int4",
        call ->
            Expr.Aggregate.of(
                AggregateFunction.NTILE,
                call.result(),
                positive(call, 0, ValueError.TILE_ARGUMENT)));
    all.window(
        "lag|lead(anyelement, int4 = 1) anyelement; lag|lead(anycompatible, int4, anycompatible) anycompatible",
        call ->
            Expr.Aggregate.of(
                call.name().equals("lag") ? AggregateFunction.LAG : AggregateFunction.LEAD,
                call.result(),
                call.get(0),
                call.rules().implicit(call.get(1), Type.Int.INT64),
                call.count() > 2 ? call.get(2) : Expr.nullOf(call.result())));
    all.window("first_value(anyelement) anyelement", plain(AggregateFunction.FIRST_VALUE));
    all.window("last_value(anyelement) anyelement", plain(AggregateFunction.LAST_VALUE));
    all.window(
        "nth_value(anyelement, int4) anyelement",
        call ->
            Expr.Aggregate.of(
                AggregateFunction.NTH_VALUE,
                call.result(),
                call.get(0),
                positive(call, 1, ValueError.NTH_ARGUMENT)));
  }

  private static Signatures.Rule ranking(AggregateFunction function) {
    return call -> Expr.Aggregate.of(function, call.result());
  }

  private static Expr positive(Applied call, int index, Condition otherwise) {
    return Aggregates.atLeast(call.written(), index, 1, otherwise);
  }
}
