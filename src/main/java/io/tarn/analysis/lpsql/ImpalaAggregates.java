package io.tarn.analysis.lpsql;

import static io.tarn.analysis.type.Aggregates.aggregate;
import static io.tarn.ir.type.Type.Decimal.MAX_PRECISION;

import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.type.Aggregates;
import io.tarn.analysis.type.Decimals;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.temporal.TemporalCasts;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Impala's aggregate and analytic functions. Those that may estimate give the exact answer. */
public final class ImpalaAggregates {
  private ImpalaAggregates() {}

  public static Map<String, BuiltIn> all() {
    Map<String, BuiltIn> all = Aggregates.standard();
    all.put("count", aggregate(call -> Aggregates.count(call, Type.Int.INT64)));
    all.put("sum", aggregate(ImpalaAggregates::sum));
    all.put("avg", aggregate(ImpalaAggregates::average));
    all.put("group_concat", aggregate(1, 2, ImpalaAggregates::joinText));
    all.put("appx_median", aggregate(ImpalaAggregates::median));
    all.put("ndv", aggregate(1, 2, call -> Aggregates.countDistinct(call, Type.Int.INT64)));
    for (String name : List.of("distinctpc", "distinctpcsa")) {
      all.put(name, aggregate(call -> Aggregates.countDistinct(call, Type.Int.INT64)));
    }
    statistic(all, AggregateFunction.SAMPLE_DEVIATION, "stddev", "stddev_samp");
    statistic(all, AggregateFunction.POPULATION_DEVIATION, "stddev_pop");
    statistic(all, AggregateFunction.SAMPLE_VARIANCE, "variance", "variance_samp", "var_samp");
    statistic(all, AggregateFunction.POPULATION_VARIANCE, "variance_pop", "var_pop");
    all.put("covar_samp", ofPairs(AggregateFunction.SAMPLE_COVARIANCE));
    all.put("covar_pop", ofPairs(AggregateFunction.POPULATION_COVARIANCE));
    all.put("corr", ofPairs(AggregateFunction.CORRELATION));
    all.put("regr_slope", ofPairs(AggregateFunction.REGRESSION_SLOPE));
    all.put("regr_intercept", ofPairs(AggregateFunction.REGRESSION_INTERCEPT));
    all.put("regr_r2", ofPairs(AggregateFunction.REGRESSION_FIT));
    all.put("regr_count", aggregate(2, 2, ImpalaAggregates::countPairs));
    return Map.copyOf(all);
  }

  /** What is undefined because x does not vary is NULL. */
  private static BuiltIn ofPairs(AggregateFunction function) {
    Type type = Type.Simple.DOUBLE;
    return aggregate(
        2,
        2,
        call -> {
          Expr value = new Expr.Aggregate(function, pair(call), false, List.of(), null, type);
          return Expr.choose(
              new Expr.Compare(Comparison.EQUAL, value, new Expr.Constant(Double.NaN, type)),
              Expr.nullOf(type),
              value);
        });
  }

  private static Expr countPairs(Arguments call) {
    List<Expr> pair = pair(call);
    Expr y = pair.getFirst();
    return Expr.Aggregate.of(
        AggregateFunction.COUNT,
        Type.Int.INT64,
        Expr.choose(new Expr.IsNull(pair.getLast()), Expr.nullOf(y.type()), y));
  }

  private static List<Expr> pair(Arguments call) {
    if (call.distinct()) {
      throw GeneralError.UNSUPPORTED.error("DISTINCT in " + call.name().toUpperCase(Locale.ROOT));
    }
    return call.all().stream()
        .map(value ->
            value.type() instanceof Type.Timestamp
                ? TemporalCasts.TO_EPOCH_SECONDS.call(Type.Simple.DOUBLE, value)
                : ImpalaCasts.implicit(value, Type.Simple.DOUBLE))
        .toList();
  }

  private static void statistic(
      Map<String, BuiltIn> all, AggregateFunction function, String... names) {
    for (String name : names) {
      all.put(name, aggregate(call -> floating(call, function)));
    }
  }

  private static Expr number(Arguments call) {
    Expr value = ImpalaCasts.own(Aggregates.typed(call));
    if (!Numbers.isNumber(value.type())) {
      throw Aggregates.invalid(call);
    }
    return Numbers.isTruthValue(value.type()) ? ImpalaCasts.implicit(value, Type.Int.INT8) : value;
  }

  private static Expr floating(Arguments call, AggregateFunction function) {
    Type type = Type.Simple.DOUBLE;
    return Aggregates.of(call, function, type, ImpalaCasts.implicit(number(call), type));
  }

  private static Expr sum(Arguments call) {
    Expr value = number(call);
    return switch (value.type()) {
      case Type.Int _ -> Aggregates.of(call, AggregateFunction.SUM, Type.Int.INT64, value);
      case Type.Decimal(_, int scale) ->
          Aggregates.of(call, AggregateFunction.SUM, new Type.Decimal(MAX_PRECISION, scale), value);
      default -> floating(call, AggregateFunction.SUM);
    };
  }

  /** The average of decimals has at least six digits of fraction, if the precision allows. */
  private static Expr average(Arguments call) {
    if (ImpalaTypeNames.nearest(call.get(0).type()) instanceof Type.Timestamp) {
      Expr seconds = TemporalCasts.TO_EPOCH_SECONDS.call(Type.Simple.DOUBLE, call.get(0));
      return TemporalCasts.FROM_EPOCH_SECONDS.call(
          ImpalaTypeNames.TIMESTAMP,
          Aggregates.of(call, AggregateFunction.AVERAGE, Type.Simple.DOUBLE, seconds));
    }
    Expr value = number(call);
    if (!(value.type() instanceof Type.Decimal(int precision, int scale))) {
      return floating(call, AggregateFunction.AVERAGE);
    }
    int fraction = Math.max(scale, Decimals.LEAST_SCALE);
    Type type = new Type.Decimal(Math.min(MAX_PRECISION, precision - scale + fraction), fraction);
    return Aggregates.mean(
        call, value, new Type.Decimal(MAX_PRECISION, scale), Arithmetic.DIVIDE_ROUNDING, type);
  }

  private static Expr joinText(Arguments call) {
    Expr given =
        call.count() > 1
            ? ImpalaCasts.implicit(call.get(1), Type.STRING)
            : Expr.nullOf(Type.STRING);
    Expr separator =
        new Expr.Coalesce(List.of(Aggregates.fixed(call, given), Expr.string(", ")), Type.STRING);
    return new Expr.Aggregate(
        AggregateFunction.JOIN_TEXT,
        List.of(ImpalaCasts.implicit(call.get(0), Type.STRING), separator),
        call.distinct(),
        List.of(),
        null,
        Type.STRING);
  }

  /** Of an even number of values, it is the greater of the middle two. */
  private static Expr median(Arguments call) {
    Expr value = ImpalaCasts.own(Aggregates.typed(call));
    if (call.distinct()) {
      throw GeneralError.UNSUPPORTED.error("APPX_MEDIAN with DISTINCT");
    }
    return new Expr.Aggregate(
        AggregateFunction.DISCRETE_PERCENTILE,
        List.of(new Expr.Constant(0.5, Type.Simple.DOUBLE)),
        false,
        List.of(new SortKey(value, true, false)),
        null,
        value.type());
  }
}
