package io.tarn.analysis.type;

import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.List;

/** The standard's aggregates of pairs of numbers, y and x, over the rows that have both. */
public final class Regressions {
  public static final List<String> NAMES =
      List.of(
          "covar_samp",
          "covar_pop",
          "corr",
          "regr_slope",
          "regr_intercept",
          "regr_r2",
          "regr_count",
          "regr_avgx",
          "regr_avgy",
          "regr_sxx",
          "regr_syy",
          "regr_sxy");

  private static final Type DOUBLE = Type.Simple.DOUBLE;

  private final TypeRules rules;
  private final List<Expr> pair;

  private Regressions(TypeRules rules, List<Expr> pair) {
    this.rules = rules;
    this.pair = pair;
  }

  /** The function of the call's name, of two DOUBLEs. */
  public static Expr of(Arguments call, List<Expr> pair) {
    if (call.distinct()) {
      throw GeneralError.UNSUPPORTED.error("DISTINCT in a call of " + call.name());
    }
    return new Regressions(call.rules(), pair).named(call.name());
  }

  private Expr named(String name) {
    return switch (name) {
      case "covar_samp" -> aggregate(AggregateFunction.SAMPLE_COVARIANCE, 0, 1);
      case "covar_pop" -> aggregate(AggregateFunction.POPULATION_COVARIANCE, 0, 1);
      case "corr" -> ifVaries(0, ifVaries(1, aggregate(AggregateFunction.CORRELATION, 0, 1)));
      case "regr_slope" -> ifVaries(1, aggregate(AggregateFunction.REGRESSION_SLOPE, 0, 1));
      case "regr_intercept" -> ifVaries(1, aggregate(AggregateFunction.REGRESSION_INTERCEPT, 0, 1));
      case "regr_r2" -> aggregate(AggregateFunction.REGRESSION_FIT, 0, 1);
      case "regr_count" -> aggregate(AggregateFunction.COUNT, 0);
      case "regr_avgx" -> aggregate(AggregateFunction.AVERAGE, 1);
      case "regr_avgy" -> aggregate(AggregateFunction.AVERAGE, 0);
      case "regr_sxx" -> total(aggregate(AggregateFunction.POPULATION_VARIANCE, 1));
      case "regr_syy" -> total(aggregate(AggregateFunction.POPULATION_VARIANCE, 0));
      case "regr_sxy" -> total(aggregate(AggregateFunction.POPULATION_COVARIANCE, 0, 1));
      default -> throw new IllegalArgumentException(name);
    };
  }

  private Expr aggregate(AggregateFunction function, int... arguments) {
    return new Expr.Aggregate(
        function,
        Arrays.stream(arguments).mapToObj(pair::get).toList(),
        false,
        List.of(),
        Expr.and(pair.stream().<Expr>map(value -> new Expr.Not(new Expr.IsNull(value))).toList()),
        function == AggregateFunction.COUNT ? Type.Int.INT64 : DOUBLE);
  }

  private Expr total(Expr mean) {
    return rules.apply(TypeRules.Operator.MULTIPLY, mean, aggregate(AggregateFunction.COUNT, 0));
  }

  private Expr ifVaries(int argument, Expr value) {
    Expr variance = aggregate(AggregateFunction.POPULATION_VARIANCE, argument);
    return Expr.choose(
        new Expr.Compare(Comparison.NOT_EQUAL, variance, new Expr.Constant(0.0, DOUBLE)),
        value,
        Expr.nullOf(DOUBLE));
  }
}
