package io.tarn.analysis.postgres.function;

import io.tarn.analysis.postgres.Coercion;
import io.tarn.analysis.postgres.Overloads;
import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.numeric.NumericMaths;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.function.numeric.OrderedSets;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;

/** The aggregates of spread, regression and rank. */
final class StatisticFunctions {
  private static final Type DOUBLE = Type.Simple.DOUBLE;
  private static final String OF_PAIRS = "(float8, float8) float8";

  private StatisticFunctions() {}

  static void define(Signatures all) {
    spread(all, "variance|var_samp", AggregateFunction.SAMPLE_VARIANCE, true, false);
    spread(all, "var_pop", AggregateFunction.POPULATION_VARIANCE, false, false);
    spread(all, "stddev|stddev_samp", AggregateFunction.SAMPLE_DEVIATION, true, true);
    spread(all, "stddev_pop", AggregateFunction.POPULATION_DEVIATION, false, true);
    regression(all);
    all.special(
        "percentile_cont|percentile_disc",
        new BuiltIn(BuiltIn.Kind.AGGREGATE, 1, 1, StatisticFunctions::percentile));
    all.special("mode", new BuiltIn(BuiltIn.Kind.AGGREGATE, 0, 0, StatisticFunctions::mode));
    all.aggregate(
        "median(float8) float8; median(interval) interval",
        call ->
            percentile(
                call.rules(),
                true,
                new SortKey(call.get(0), false, false),
                new Expr.Constant(0.5, DOUBLE)));
  }

  private static void spread(
      Signatures all, String names, AggregateFunction ofFloats, boolean ofSample, boolean root) {
    all.aggregate(
        names + "(float4) float8;" + names + "(float8) float8",
        call ->
            AggregateFunctions.of(
                call, ofFloats, DOUBLE, call.rules().implicit(call.get(0), DOUBLE)));
    ScalarFunction exact =
        ScalarFunction.of(
            names,
            a ->
                NumericMaths.spread(
                    (Long) a[0], (BigDecimal) a[1], (BigDecimal) a[2], ofSample, root));
    for (String type : List.of("int2", "int4", "int8", "numeric")) {
      all.aggregate(names + "(" + type + ") numeric", call -> exactSpread(call, exact));
    }
  }

  private static Expr exactSpread(Applied call, ScalarFunction spread) {
    Type type = call.result();
    Expr value = call.rules().implicit(call.get(0), type);
    Expr square = Numerics.MULTIPLY.call(type, value, value);
    Expr squares = AggregateFunctions.sum(call, square, type);
    if (call.written().distinct()) {
      // Two values with one square differ in their signs, so each sign has its own sum.
      Expr zero = call.rules().implicit(Expr.integer(0), type);
      Expr negative = call.rules().compare(Comparison.LESS, value, zero);
      squares =
          Numerics.ADD.call(
              type,
              AggregateFunctions.sum(call, Expr.choose(negative, square, zero), type),
              AggregateFunctions.sum(call, Expr.choose(negative, zero, square), type));
    }
    return spread.call(
        type,
        AggregateFunctions.counted(call, value),
        AggregateFunctions.sum(call, value, type),
        squares);
  }

  private static void regression(Signatures all) {
    all.aggregate(
        "covar_samp" + OF_PAIRS, call -> ofPairs(call, AggregateFunction.SAMPLE_COVARIANCE, 0, 1));
    all.aggregate(
        "covar_pop" + OF_PAIRS,
        call -> ofPairs(call, AggregateFunction.POPULATION_COVARIANCE, 0, 1));
    all.aggregate(
        "corr" + OF_PAIRS,
        call ->
            ifVaries(
                call, 0, ifVaries(call, 1, ofPairs(call, AggregateFunction.CORRELATION, 0, 1))));
    all.aggregate(
        "regr_slope" + OF_PAIRS,
        call -> ifVaries(call, 1, ofPairs(call, AggregateFunction.REGRESSION_SLOPE, 0, 1)));
    all.aggregate(
        "regr_intercept" + OF_PAIRS,
        call -> ifVaries(call, 1, ofPairs(call, AggregateFunction.REGRESSION_INTERCEPT, 0, 1)));
    all.aggregate(
        "regr_r2" + OF_PAIRS, call -> ofPairs(call, AggregateFunction.REGRESSION_FIT, 0, 1));
    all.aggregate("regr_count(float8, float8) int8", StatisticFunctions::pairs);
    all.aggregate("regr_avgx" + OF_PAIRS, call -> ofPairs(call, AggregateFunction.AVERAGE, 1));
    all.aggregate("regr_avgy" + OF_PAIRS, call -> ofPairs(call, AggregateFunction.AVERAGE, 0));
    all.aggregate(
        "regr_sxx" + OF_PAIRS,
        call -> total(call, ofPairs(call, AggregateFunction.POPULATION_VARIANCE, 1)));
    all.aggregate(
        "regr_syy" + OF_PAIRS,
        call -> total(call, ofPairs(call, AggregateFunction.POPULATION_VARIANCE, 0)));
    all.aggregate(
        "regr_sxy" + OF_PAIRS,
        call -> total(call, ofPairs(call, AggregateFunction.POPULATION_COVARIANCE, 0, 1)));
  }

  /** An aggregate of some of the arguments, over the rows that have both. */
  private static Expr ofPairs(Applied call, AggregateFunction function, int... arguments) {
    if (call.written().distinct()) {
      throw GeneralError.UNSUPPORTED.error("DISTINCT in a call of " + call.name());
    }
    return new Expr.Aggregate(
        function,
        Arrays.stream(arguments).mapToObj(call::get).toList(),
        false,
        List.of(),
        Expr.and(call.arguments().stream().map(AggregateFunctions::present).toList()),
        function == AggregateFunction.COUNT ? Type.Int.INT64 : DOUBLE);
  }

  private static Expr pairs(Applied call) {
    return ofPairs(call, AggregateFunction.COUNT, 0);
  }

  private static Expr total(Applied call, Expr mean) {
    return call.rules().apply(TypeRules.Operator.MULTIPLY, mean, pairs(call));
  }

  private static Expr ifVaries(Applied call, int argument, Expr value) {
    Expr variance = ofPairs(call, AggregateFunction.POPULATION_VARIANCE, argument);
    return Expr.choose(
        new Expr.Compare(Comparison.NOT_EQUAL, variance, new Expr.Constant(0.0, DOUBLE)),
        value,
        Expr.nullOf(DOUBLE));
  }

  private static Expr percentile(Arguments call) {
    PostgresTypes rules = (PostgresTypes) call.rules();
    SortKey key = within(call);
    boolean continuous = call.name().equals("percentile_cont");
    Type type = TypeIdentity.unmodified(key.value().type());
    if (continuous && type != Type.Simple.INTERVAL) {
      if (!Coercion.isNumber(type)) {
        throw Overloads.Use.of(call.name(), List.of(call.get(0).type(), type)).unmatched();
      }
      type = DOUBLE;
    }
    Expr fraction =
        rules.implicit(
            call.get(0),
            call.get(0).type() instanceof Type.Array ? new Type.Array(DOUBLE) : DOUBLE);
    return percentile(
        rules,
        continuous,
        new SortKey(rules.implicit(key.value(), type), key.descending(), false),
        fraction);
  }

  private static Expr percentile(
      PostgresTypes rules, boolean continuous, SortKey key, Expr fraction) {
    Type type = key.value().type();
    boolean isPlain =
        type.equals(DOUBLE)
            || (!continuous && (type instanceof Type.Int || type == Type.Simple.DATE));
    if (isPlain && !key.descending() && fraction instanceof Expr.Constant(Double known, _)) {
      OrderedSets.checked(known);
      return new Expr.Aggregate(
          continuous
              ? AggregateFunction.CONTINUOUS_PERCENTILE
              : AggregateFunction.DISCRETE_PERCENTILE,
          List.of(fraction),
          false,
          List.of(key),
          null,
          type);
    }
    return (continuous ? OrderedSets.CONTINUOUS : OrderedSets.DISCRETE)
        .call(
            fraction.type() instanceof Type.Array ? new Type.Array(type) : type,
            sorted(rules, key.value(), key),
            fraction);
  }

  private static Expr mode(Arguments call) {
    PostgresTypes rules = (PostgresTypes) call.rules();
    SortKey key = within(call);
    Expr value = key.value();
    return OrderedSets.MODE.call(
        value.type(), sorted(rules, value, key), sorted(rules, rules.equalityKey(value), key));
  }

  private static Expr sorted(PostgresTypes rules, Expr value, SortKey key) {
    return new Expr.Aggregate(
        AggregateFunction.COLLECT,
        List.of(value),
        false,
        List.of(new SortKey(rules.orderKey(key.value()), key.descending(), false)),
        AggregateFunctions.present(key.value()),
        new Type.Array(value.type()));
  }

  private static SortKey within(Arguments call) {
    if (call.withinGroup().size() != 1 || call.distinct()) {
      throw ValueError.WRONG_CALL_FORM.error(
          "WITHIN GROUP with one key is required for ordered-set aggregate " + call.name());
    }
    SortKey key = call.withinGroup().getFirst();
    return new SortKey(((PostgresTypes) call.rules()).typed(key.value()), key.descending(), false);
  }
}
