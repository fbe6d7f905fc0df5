package io.tarn.engine.duckdb;

import io.tarn.engine.sql.Scope;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.SqlText;
import io.tarn.engine.sql.Windows;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.SortKey;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;

/** Writes calls of aggregate and window functions. */
final class AggregateWriter {
  private final ExprWriter exprs;

  /** The order in which the rows arrive. */
  private final List<Select.Key> arrival;

  AggregateWriter(ExprWriter exprs, List<Select.Key> arrival) {
    this.exprs = exprs;
    this.arrival = arrival;
  }

  /** The cast also checks the range of a sum, which DuckDB gives as a HUGEINT. */
  String aggregate(Expr.Aggregate call, Scope scope) {
    return Sql.cast(call(call, scope), call.type());
  }

  String window(Expr.Window window, Scope scope) {
    return !arrival.isEmpty() && Windows.inOrderOfArrival(window) instanceof Expr.Window following
        ? new AggregateWriter(exprs, List.of()).window(following, SqlText.orderBy(arrival), scope)
        : new AggregateWriter(exprs, List.of())
            .window(window, Windows.order(window, exprs, scope), scope);
  }

  private String window(Expr.Window window, String order, Scope scope) {
    String partition = Windows.partition(window, exprs, scope);
    String extent = Windows.frame(window.frame(), distance -> exprs.write(distance, scope));
    return Sql.cast(
        call(window.call(), scope) + " OVER (" + partition + order + extent + ")", window.type());
  }

  private String call(Expr.Aggregate call, Scope scope) {
    return switch (call.function()) {
      case COUNT_ROWS -> filtered("count(*)", call, scope);
      case COUNT -> plain("count", call, scope);
      case SUM ->
          applied(
              "sum",
              exprs.all(List.of(Arithmetic.unfitted(call.arguments().getFirst())), scope),
              call,
              scope);
      case AVERAGE -> plain("avg", call, scope);
      case MIN -> plain("min", call, scope);
      case MAX -> plain("max", call, scope);
      case MIN_BY -> plain("arg_min_null", call, scope);
      case MAX_BY -> plain("arg_max_null", call, scope);
      case ANY_VALUE -> plain("any_value", call, scope);
      case SAMPLE_DEVIATION -> plain("stddev_samp", call, scope);
      case POPULATION_DEVIATION -> plain("stddev_pop", call, scope);
      case SAMPLE_VARIANCE -> plain("var_samp", call, scope);
      case POPULATION_VARIANCE -> plain("var_pop", call, scope);
      case SAMPLE_COVARIANCE -> plain("covar_samp", call, scope);
      case POPULATION_COVARIANCE -> plain("covar_pop", call, scope);
      case CORRELATION -> plain("corr", call, scope);
      case REGRESSION_SLOPE -> plain("regr_slope", call, scope);
      case REGRESSION_INTERCEPT -> plain("regr_intercept", call, scope);
      case REGRESSION_FIT -> plain("regr_r2", call, scope);
      case BIT_AND -> plain("bit_and", call, scope);
      case BIT_OR -> plain("bit_or", call, scope);
      case BIT_XOR -> plain("bit_xor", call, scope);
      case FINGERPRINT -> "((hash(" + plain("any_value", call, scope) + ") >> 1) | 1)";
      case COLLECT -> plain("list", call, scope);
      case JOIN_TEXT -> joinText(call, scope);
      case CONTINUOUS_PERCENTILE -> percentile("quantile_cont", call, scope);
      case DISCRETE_PERCENTILE -> percentile("quantile_disc", call, scope);
      case GROUPING -> plain("grouping", call, scope);
      case ROW_NUMBER -> "row_number()";
      case RANK -> "rank()";
      case DENSE_RANK -> "dense_rank()";
      case PERCENT_RANK -> "percent_rank()";
      case CUMULATIVE_DISTRIBUTION -> "cume_dist()";
      case NTILE -> plain("ntile", call, scope);
      case LAG -> navigation("lag", call, scope);
      case LEAD -> navigation("lead", call, scope);
      case FIRST_VALUE -> navigation("first_value", call, scope);
      case NTH_VALUE -> navigation("nth_value", call, scope);
      case LAST_VALUE -> navigation("last_value", call, scope);
    };
  }

  private String plain(String name, Expr.Aggregate call, Scope scope) {
    return applied(name, exprs.all(call.arguments(), scope), call, scope);
  }

  private String applied(String name, List<String> arguments, Expr.Aggregate call, Scope scope) {
    String order =
        SqlText.orderBy(Windows.followsInput(call) ? arrival : exprs.keys(call.order(), scope));
    return filtered(
        name + (call.distinct() ? "(DISTINCT " : "(") + String.join(", ", arguments) + order + ")",
        call,
        scope);
  }

  private String filtered(String sql, Expr.Aggregate call, Scope scope) {
    return call.filter() == null
        ? sql
        : sql + " FILTER (WHERE " + exprs.write(call.filter(), scope) + ")";
  }

  private String joinText(Expr.Aggregate call, Scope scope) {
    String separator = Objects.toString(Evaluator.constant(call.arguments().get(1)), "");
    String value = exprs.write(call.arguments().getFirst(), scope);
    return applied("string_agg", List.of(value, Sql.text(separator)), call, scope);
  }

  /** A negative fraction counts from the greatest value, but there is no negative zero. */
  private String percentile(String name, Expr.Aggregate call, Scope scope) {
    SortKey key = call.order().getFirst();
    Object given = Evaluator.constant(call.arguments().getFirst());
    if (given == null) {
      return "max(NULL)";
    }
    BigDecimal fraction = new BigDecimal(given.toString());
    if (key.descending()) {
      fraction = fraction.signum() == 0 ? BigDecimal.ONE : fraction.negate();
    }
    String value = Sql.cast(exprs.write(key.value(), scope), call.type());
    return filtered(name + "(" + value + ", " + fraction.toPlainString() + ")", call, scope);
  }

  private String navigation(String name, Expr.Aggregate call, Scope scope) {
    String arguments = String.join(", ", exprs.all(call.arguments(), scope));
    return name + "(" + arguments + (call.filter() == null ? ")" : " IGNORE NULLS)");
  }
}
