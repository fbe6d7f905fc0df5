package io.tarn.engine.sql.cluster;

import io.tarn.engine.sql.Scope;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.SqlText;
import io.tarn.engine.sql.Windows;
import io.tarn.engine.sql.form.Vocabulary;
import io.tarn.engine.sql.form.Word;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.WindowFrame;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Writes calls of aggregate and window functions. */
final class ClusterAggregates {
  /** These take no frame, and engines want an order for them. */
  private static final Set<AggregateFunction> RANKING =
      EnumSet.range(AggregateFunction.ROW_NUMBER, AggregateFunction.LEAD);

  private final ClusterTerms terms;
  private final Grammar grammar;
  private final Scope scope;

  /** The window's clause, which follows each aggregate that a call is made of. */
  private String over = "";

  ClusterAggregates(ClusterTerms terms, Grammar grammar, Scope scope) {
    this.terms = terms;
    this.grammar = grammar;
    this.scope = scope;
  }

  String aggregate(Expr.Aggregate call, List<Select.Key> arrival) {
    terms.requireOrdered(call.order());
    String sql = call(call, Windows.followsInput(call) ? arrival : terms.keys(call.order(), scope));
    return switch (call.function()) {
      case MIN, MAX, MIN_BY, MAX_BY, ANY_VALUE -> sql;
      default -> grammar.cast(sql, call.type());
    };
  }

  String window(Expr.Window written, List<Select.Key> arrival) {
    terms.requireOrdered(written.order());
    Expr.Window following = arrival.isEmpty() ? null : Windows.inOrderOfArrival(written);
    Expr.Window window = following == null ? written : following;
    String order =
        following == null ? Windows.order(window, terms, scope) : SqlText.orderBy(arrival);
    boolean ranks = RANKING.contains(window.call().function());
    WindowFrame frame = ranks ? null : window.frame();
    if (window.call().distinct()) {
      throw grammar.refusal("DISTINCT in a window function");
    } else if (frame != null && frame.exclusion() != null) {
      throw grammar.refusal("EXCLUDE in a window's frame");
    } else if (frame != null
        && frame.unit() == WindowFrame.Unit.RANGE
        && (frame.start().distance() != null || frame.end().distance() != null)
        && window.order().stream().anyMatch(terms::misplacesNaN)) {
      throw grammar.refusal("a RANGE frame over floats in this order");
    } else if (frame != null
        && frame.unit() == WindowFrame.Unit.GROUPS
        && !grammar.has(Grammar.Trait.GROUP_FRAMES)) {
      throw grammar.refusal("a window's frame that counts GROUPS");
    }
    over =
        " OVER (%s%s%s)"
            .formatted(
                Windows.partition(window, terms, scope),
                order.isEmpty()
                        && (ranks
                            || frame != null
                            || window.call().function() == AggregateFunction.NTH_VALUE)
                    ? " ORDER BY 0 + 0"
                    : order,
                Windows.frame(frame, this::distance));
    return aggregate(window.call(), List.of());
  }

  private String distance(Expr distance) {
    String sql =
        switch (distance) {
          case Expr.Constant(Long rows, _) when rows <= Integer.MAX_VALUE -> rows.toString();
          case Expr.Constant(Interval span, _) -> grammar.distance(span);
          case Expr.Constant(Number _, Type type) when !Numerics.isHeldAsText(type) ->
              terms.write(distance, scope);
          default -> null;
        };
    if (sql == null) {
      throw grammar.refusal("the distance in a window's frame");
    }
    return sql;
  }

  private String call(Expr.Aggregate call, List<Select.Key> order) {
    return switch (call.function()) {
      case COUNT_ROWS -> "count(" + (call.filter() == null ? "*" : counted(call, "1")) + ")" + over;
      case COUNT -> applied("count", call, argument(call, 0));
      case SUM -> sum(call);
      case AVERAGE -> ofDoubles("avg", call);
      case MIN -> applied("min", call, ordered(call, 0));
      case MAX -> greatest(call);
      case MIN_BY ->
          "min_by(%s, %s)%s".formatted(argument(call, 0), counted(call, ordered(call, 1)), over);
      case MAX_BY -> greatestBy(call);
      case ANY_VALUE -> anyValue(call);
      case SAMPLE_DEVIATION -> ofDoubles("stddev_samp", call);
      case POPULATION_DEVIATION -> ofDoubles("stddev_pop", call);
      case SAMPLE_VARIANCE -> ofDoubles("var_samp", call);
      case POPULATION_VARIANCE -> ofDoubles("var_pop", call);
      case SAMPLE_COVARIANCE,
          POPULATION_COVARIANCE,
          CORRELATION,
          REGRESSION_SLOPE,
          REGRESSION_INTERCEPT,
          REGRESSION_FIT ->
          ofPairs(call);
      case BIT_AND, BIT_OR, BIT_XOR ->
          applied(grammar.bitAggregate(call.function()), call, argument(call, 0));
      case FINGERPRINT ->
          grammar.word(
              Word.BIT_OR,
              grammar.word(
                  Word.HASH,
                  grammar.cast(
                      new Transfer(grammar)
                          .item(anyValue(call), call.arguments().getFirst().type()),
                      Type.STRING)),
              "1");
      case COLLECT -> collect(call, argument(call, 0), order, false);
      case JOIN_TEXT ->
          "array_join(%s, %s)"
              .formatted(
                  collect(call, argument(call, 0), order, true),
                  grammar.text(Objects.toString(Evaluator.constant(call.arguments().get(1)), "")));
      case CONTINUOUS_PERCENTILE, DISCRETE_PERCENTILE -> percentile(call, order);
      case GROUPING -> "grouping(" + argument(call, 0) + ")";
      case ROW_NUMBER -> "row_number()" + over;
      case RANK -> "rank()" + over;
      case DENSE_RANK -> "dense_rank()" + over;
      case PERCENT_RANK -> "percent_rank()" + over;
      case CUMULATIVE_DISTRIBUTION -> "cume_dist()" + over;
      case NTILE -> "ntile(" + count(call, 0, 1) + ")" + over;
      case LAG, LEAD -> neighbour(call);
      case FIRST_VALUE -> navigation("first_value", call, argument(call, 0));
      case LAST_VALUE -> navigation("last_value", call, argument(call, 0));
      case NTH_VALUE -> navigation("nth_value", call, argument(call, 0) + ", " + count(call, 1, 1));
    };
  }

  private String argument(Expr.Aggregate call, int index) {
    return terms.write(call.arguments().get(index), scope);
  }

  private String ordered(Expr.Aggregate call, int index) {
    terms.requireOrdered(call.arguments().get(index));
    return argument(call, index);
  }

  /** Engines take no FILTER in a window, but these aggregates pass over NULL. */
  private String counted(Expr.Aggregate call, String value) {
    return call.filter() == null
        ? value
        : "CASE WHEN %s THEN %s END".formatted(terms.write(call.filter(), scope), value);
  }

  private String applied(String name, Expr.Aggregate call, String value) {
    return name + (call.distinct() ? "(DISTINCT " : "(") + counted(call, value) + ")" + over;
  }

  private String ofDoubles(String name, Expr.Aggregate call) {
    return applied(name, call, grammar.cast(argument(call, 0), Type.Simple.DOUBLE));
  }

  private String anyValue(Expr.Aggregate call) {
    if (!call.order().isEmpty()) {
      return grammar.word(
          Word.ELEMENT,
          collect(call, argument(call, 0), terms.keys(call.order(), scope), true),
          "1");
    }
    return grammar.anyValue(counted(call, argument(call, 0))) + over;
  }

  private String sum(Expr.Aggregate call) {
    Type type = call.arguments().getFirst().type();
    if (Numerics.isHeldAsText(type) || !Numbers.isNumber(type)) {
      throw grammar.refusal("a sum of values of type " + TypeIdentity.name(type));
    }
    if (Numbers.isFloating(type)) {
      return ofDoubles("sum", call);
    }
    boolean widens = type == Type.Int.INT64 && !(call.type() instanceof Type.Int);
    return applied(
        "sum",
        call,
        widens ? grammar.cast(argument(call, 0), Vocabulary.WHOLE) : argument(call, 0));
  }

  private String greatestBy(Expr.Aggregate call) {
    Expr key = call.arguments().get(1);
    if (terms.mayBeUnorderedNaN(key)) {
      throw grammar.refusal("the value in the row with the greatest float");
    }
    return "max_by(%s, %s)%s".formatted(argument(call, 0), counted(call, ordered(call, 1)), over);
  }

  private String greatest(Expr.Aggregate call) {
    String value = ordered(call, 0);
    String plain = applied("max", call, value);
    return Numbers.isFloating(call.type()) && !grammar.has(Grammar.Trait.ORDERS_NAN)
        ? "CASE WHEN %s THEN %s ELSE %s END"
            .formatted(
                applied("max", call, grammar.word(Word.IS_NAN, value)),
                grammar.literal(Double.NaN, call.type()),
                plain)
        : plain;
  }

  /** The engines' own functions differ where a variance is zero. */
  private String ofPairs(Expr.Aggregate call) {
    if (call.distinct()) {
      throw grammar.refusal("DISTINCT in an aggregate of two arguments");
    }
    String[] given = {argument(call, 0), argument(call, 1)};
    IntFunction<String> paired =
        i ->
            counted(
                call,
                "CASE WHEN %s IS NOT NULL THEN %s END"
                    .formatted(given[1 - i], grammar.cast(given[i], Type.Simple.DOUBLE)));
    String y = paired.apply(0);
    String x = paired.apply(1);
    String covariance = "covar_pop(%s, %s)%s".formatted(y, x, over);
    String ofX = "NULLIF(var_pop(%s)%s, 0e0)".formatted(x, over);
    String ofY = "NULLIF(var_pop(%s)%s, 0e0)".formatted(y, over);
    String slope = covariance + " / " + ofX;
    return switch (call.function()) {
      case SAMPLE_COVARIANCE -> "covar_samp(%s, %s)%s".formatted(y, x, over);
      case CORRELATION -> "%s / sqrt(%s * %s)".formatted(covariance, ofX, ofY);
      case REGRESSION_SLOPE -> slope;
      case REGRESSION_INTERCEPT ->
          "avg(%1$s)%3$s - %4$s * avg(%2$s)%3$s".formatted(y, x, over, slope);
      case REGRESSION_FIT ->
          "CASE WHEN %2$s IS NOT NULL THEN COALESCE(%1$s * %1$s / (%2$s * %3$s), 1e0) END"
              .formatted(covariance, ofX, ofY);
      default -> covariance;
    };
  }

  private String collect(
      Expr.Aggregate call, String value, List<Select.Key> order, boolean dropsNulls) {
    List<String> tests = new ArrayList<>();
    if (call.filter() != null) {
      tests.add(terms.write(call.filter(), scope));
    }
    if (dropsNulls) {
      tests.add(value + " IS NOT NULL");
    }
    String all = grammar.collect(value, order, String.join(" AND ", tests), over);
    return call.distinct() ? "array_distinct(" + all + ")" : all;
  }

  /** Engines have only approximate percentiles, or differ in them, so the values are sorted. */
  private String percentile(Expr.Aggregate call, List<Select.Key> order) {
    Object given = Evaluator.constant(call.arguments().getFirst());
    boolean isDiscrete = call.function() == AggregateFunction.DISCRETE_PERCENTILE;
    if (!isDiscrete && call.type() != Type.Simple.DOUBLE) {
      throw grammar.refusal("a continuous percentile of type " + TypeIdentity.name(call.type()));
    }
    String fraction =
        grammar.literal(
            given == null ? null : Double.valueOf(given.toString()), Type.Simple.DOUBLE);
    String values =
        collect(
            call,
            grammar.cast(terms.write(call.order().getFirst().value(), scope), call.type()),
            order,
            true);
    UnaryOperator<String> at =
        place -> grammar.word(Word.ELEMENT, "sorted", grammar.cast(place, Type.Int.INT32));
    String place = "(" + fraction + " * (cardinality(sorted) - 1))";
    String low = at.apply("floor" + place + " + 1");
    return grammar.let(
        "sorted",
        values,
        isDiscrete
            ? at.apply(
                "CASE WHEN %1$s = 0 THEN 1 ELSE ceil(%1$s * cardinality(sorted)) END"
                    .formatted(fraction))
            : "%1$s + (%2$s - %1$s) * (%3$s - floor%3$s)"
                .formatted(low, at.apply("ceil" + place + " + 1"), place));
  }

  private long count(Expr.Aggregate call, int index, long least) {
    if (call.arguments().get(index) instanceof Expr.Constant(Long count, _)
        && count >= least
        && count <= Integer.MAX_VALUE) {
      return count;
    }
    throw grammar.refusal(
        "a count in %s that is not a constant in its usual range".formatted(call.function()));
  }

  private String neighbour(Expr.Aggregate call) {
    long offset = call.arguments().size() > 1 ? count(call, 1, -Integer.MAX_VALUE) : 1;
    boolean looksBack = (call.function() == AggregateFunction.LAG) == (offset >= 0);
    String otherwise =
        call.arguments().size() > 2 ? ", " + grammar.cast(argument(call, 2), call.type()) : "";
    return navigation(
        looksBack ? "lag" : "lead",
        call,
        grammar.cast(argument(call, 0), call.type()) + ", " + Math.abs(offset) + otherwise);
  }

  private String navigation(String name, Expr.Aggregate call, String arguments) {
    return name + "(" + arguments + (call.filter() == null ? ")" : ") IGNORE NULLS") + over;
  }
}
