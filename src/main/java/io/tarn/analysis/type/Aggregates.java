package io.tarn.analysis.type;

import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.Condition;
import io.tarn.ir.error.DataError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.SyntaxError;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The rules of the aggregate and window functions that are alike in all dialects. */
public final class Aggregates {
  private Aggregates() {}

  /** MIN, MAX and the window functions, in a map to which a dialect adds its own. */
  public static Map<String, BuiltIn> standard() {
    Map<String, BuiltIn> all = new HashMap<>();
    all.put("min", aggregate(call -> extreme(call, true)));
    all.put("max", aggregate(call -> extreme(call, false)));
    all.put("row_number", ranking(AggregateFunction.ROW_NUMBER, Type.Int.INT64));
    all.put("rank", ranking(AggregateFunction.RANK, Type.Int.INT64));
    all.put("dense_rank", ranking(AggregateFunction.DENSE_RANK, Type.Int.INT64));
    all.put("percent_rank", ranking(AggregateFunction.PERCENT_RANK, Type.Simple.DOUBLE));
    all.put("cume_dist", ranking(AggregateFunction.CUMULATIVE_DISTRIBUTION, Type.Simple.DOUBLE));
    all.put("ntile", window(1, 1, Aggregates::tile));
    all.put("lag", window(1, 3, call -> neighbour(call, AggregateFunction.LAG)));
    all.put("lead", window(1, 3, call -> neighbour(call, AggregateFunction.LEAD)));
    all.put(
        "first_value",
        window(1, 1, call -> picked(call, AggregateFunction.FIRST_VALUE, List.of(typed(call)))));
    all.put(
        "last_value",
        window(1, 1, call -> picked(call, AggregateFunction.LAST_VALUE, List.of(typed(call)))));
    return all;
  }

  /** An aggregate of one argument. */
  public static BuiltIn aggregate(BuiltIn.Rule rule) {
    return aggregate(1, 1, rule);
  }

  /** An aggregate that does not depend on the order of its rows. */
  public static BuiltIn aggregate(int fewest, int most, BuiltIn.Rule rule) {
    return new BuiltIn(
        BuiltIn.Kind.AGGREGATE,
        fewest,
        most,
        call -> {
          refuse(!call.withinGroup().isEmpty(), "WITHIN");
          refuse(call.ignoresNulls(), "IGNORE");
          return rule.bind(call);
        });
  }

  /** Raises a syntax error at a word that the function does not take. */
  public static void refuse(boolean present, String word) {
    if (present) {
      throw SyntaxError.SYNTAX.error(word);
    }
  }

  /** An aggregate of one value, with the call's DISTINCT. */
  public static Expr.Aggregate of(
      Arguments call, AggregateFunction function, Type type, Expr value) {
    return new Expr.Aggregate(function, List.of(value), call.distinct(), List.of(), null, type);
  }

  public static Expr count(Arguments call, Type.Int type) {
    if (call.star()) {
      return Expr.Aggregate.of(AggregateFunction.COUNT_ROWS, type);
    }
    return call.distinct()
        ? countDistinct(call, type)
        : of(call, AggregateFunction.COUNT, type, typed(call));
  }

  public static Expr countDistinct(Arguments call, Type.Int type) {
    return new Expr.Aggregate(
        AggregateFunction.COUNT,
        List.of(call.rules().equalityKey(typed(call))),
        true,
        List.of(),
        null,
        type);
  }

  /** The sum of exact values over their count, by one of the entries that divide. */
  public static Expr mean(
      Arguments call, Expr value, Type sumType, ScalarFunction divide, Type type) {
    Type countType = type instanceof Type.Int ? type : Numbers.asDecimal(Type.Int.INT64);
    return divide.call(
        type,
        of(call, AggregateFunction.SUM, sumType, value),
        of(call, AggregateFunction.COUNT, countType, value));
  }

  /** The sum of the squares of NUMBERs, with the call's DISTINCT. */
  public static Expr sumOfSquares(Arguments call, Expr value) {
    Type type = value.type();
    UnaryOperator<Expr> sum = each -> of(call, AggregateFunction.SUM, type, each);
    Expr square = Numerics.MULTIPLY.call(type, value, value);
    if (!call.distinct()) {
      return sum.apply(square);
    }
    // Two values with one square differ in their signs, so each sign has its own sum.
    Expr zero = new Expr.Constant(BigDecimal.ZERO, type);
    Expr negative = call.rules().compare(Comparison.LESS, value, zero);
    return Numerics.ADD.call(
        type,
        sum.apply(Expr.choose(negative, square, zero)),
        sum.apply(Expr.choose(negative, zero, square)));
  }

  /** MIN or MAX, in the order of the dialect. */
  public static Expr extreme(Arguments call, boolean least) {
    return extreme(call.rules(), typed(call), least);
  }

  public static Expr extreme(TypeRules rules, Expr value, boolean least) {
    Expr key = rules.orderKey(value);
    return key.equals(value)
        ? Expr.Aggregate.of(
            least ? AggregateFunction.MIN : AggregateFunction.MAX, value.type(), value)
        : Expr.Aggregate.of(
            least ? AggregateFunction.MIN_BY : AggregateFunction.MAX_BY, value.type(), value, key);
  }

  /** The first argument, with a type even if it is a bare NULL. */
  public static Expr typed(Arguments call) {
    Expr value = call.get(0);
    return value.type() == Type.Simple.NULL ? Expr.nullOf(call.rules().typeOfNull()) : value;
  }

  /** Checks that an argument is the same for all rows. */
  public static Expr fixed(Arguments call, Expr argument) {
    if (!Contents.of(argument).freeColumns().isEmpty()) {
      throw TypeError.ARGUMENT_READS_ROWS.error(call.name().toUpperCase(Locale.ROOT));
    }
    return argument;
  }

  /** The error for a first argument of a type that the function does not take. */
  public static SqlException invalid(Arguments call) {
    return TypeError.INVALID_OPERAND.error(call.rules().nameOf(call.get(0).type()), call.name());
  }

  private static BuiltIn window(int fewest, int most, BuiltIn.Rule rule) {
    return new BuiltIn(
        BuiltIn.Kind.WINDOW,
        fewest,
        most,
        call -> {
          refuse(!call.withinGroup().isEmpty(), "WITHIN");
          refuse(call.distinct(), "DISTINCT");
          return rule.bind(call);
        });
  }

  private static BuiltIn ranking(AggregateFunction function, Type type) {
    return window(0, 0, _ -> Expr.Aggregate.of(function, type));
  }

  private static Expr tile(Arguments call) {
    if (!(call.get(0).type() instanceof Type.Int)) {
      throw DataError.BAD_TILE_COUNT.error();
    }
    return Expr.Aggregate.of(
        AggregateFunction.NTILE, Type.Int.INT64, atLeast(call, 0, 1, DataError.BAD_TILE_COUNT));
  }

  private static Expr neighbour(Arguments call, AggregateFunction function) {
    Expr value = typed(call);
    Expr offset =
        call.count() > 1 ? atLeast(call, 1, 0, DataError.NEGATIVE_ROW_OFFSET) : Expr.bigint(1);
    Expr otherwise =
        call.count() > 2
            ? call.rules().convert(call.get(2), value.type(), TypeRules.Conversion.IMPLICIT)
            : Expr.nullOf(value.type());
    return picked(call, function, List.of(value, offset, otherwise));
  }

  /** One of the window functions that give a row's value, with the call's IGNORE NULLS. */
  public static Expr picked(Arguments call, AggregateFunction function, List<Expr> arguments) {
    Expr value = arguments.getFirst();
    Expr filter = call.ignoresNulls() ? new Expr.Not(new Expr.IsNull(value)) : null;
    return new Expr.Aggregate(function, arguments, false, List.of(), filter, value.type());
  }

  /** An argument as a BIGINT, which raises an error where it is too small. */
  public static Expr atLeast(Arguments call, int index, long least, Condition otherwise) {
    Expr number =
        call.rules().convert(call.get(index), Type.Int.INT64, TypeRules.Conversion.IMPLICIT);
    if (number instanceof Expr.Constant(Long known, _) && known >= least) {
      return number;
    }
    return Expr.choose(
        new Expr.Compare(Comparison.LESS, number, Expr.bigint(least)),
        new Expr.Fail(otherwise, List.of(), Type.Int.INT64),
        number);
  }
}
