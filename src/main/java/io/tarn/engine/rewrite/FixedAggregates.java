package io.tarn.engine.rewrite;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.numeric.LongSums;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes an aggregate of NUMBERs, which engines hold as text, in terms of aggregates that they
 * have.
 */
final class FixedAggregates {
  private final Expr.Aggregate call;

  /** Has an aggregate computed, and gives its column. */
  private final Function<Expr.Aggregate, Expr> compute;

  /** Has a value computed once for each row of the input, and gives its column. */
  private final UnaryOperator<Expr> input;

  private FixedAggregates(
      Expr.Aggregate call, Function<Expr.Aggregate, Expr> compute, UnaryOperator<Expr> input) {
    this.input = input;
    this.call = call;
    this.compute = compute;
  }

  /** Null for an aggregate that needs no change. */
  static @Nullable Expr lower(
      Expr.Aggregate call, Function<Expr.Aggregate, Expr> compute, UnaryOperator<Expr> input) {
    if (call.arguments().isEmpty() || call.arguments().getFirst().type() != Type.Simple.NUMBER) {
      return null;
    }
    return new FixedAggregates(call, compute, input).lower(call.arguments().getFirst());
  }

  private @Nullable Expr lower(Expr argument) {
    Fixed number = Fixed.of(argument);
    if (call.function() == AggregateFunction.COUNT) {
      Expr counted = number == null ? FixedExpressions.key(argument) : number.value();
      return counted.equals(argument) ? null : part(AggregateFunction.COUNT, call.type(), counted);
    }
    if (number == null) {
      return call.function() == AggregateFunction.SUM ? sumOfText(argument) : null;
    }
    Expr value = number.value();
    return switch (call.function()) {
      case SUM ->
          result(
              number,
              part(
                  AggregateFunction.SUM,
                  new Type.Decimal(Type.Decimal.MAX_PRECISION, number.type().scale()),
                  value),
              scale -> part(AggregateFunction.MAX, Type.Int.INT32, scale));
      case MIN_BY, MAX_BY -> {
        if (!value.equals(FixedExpressions.key(call.arguments().getLast()))) {
          yield null;
        }
        AggregateFunction extreme =
            call.function() == AggregateFunction.MIN_BY
                ? AggregateFunction.MIN
                : AggregateFunction.MAX;
        yield result(
            number,
            part(extreme, value.type(), value),
            scale -> part(call.function(), Type.Int.INT32, scale, value));
      }
      case ANY_VALUE -> {
        Expr any = part(AggregateFunction.ANY_VALUE, value.type(), value);
        // The greatest scale shows all the digits of whichever value is taken.
        yield result(number, any, scale -> part(AggregateFunction.MAX, Type.Int.INT32, scale));
      }
      default -> null;
    };
  }

  private static Expr result(Fixed number, Expr value, UnaryOperator<Expr> ofScales) {
    Expr scale = number.scale();
    return new Fixed(
            value,
            scale instanceof Expr.Constant
                ? scale
                : ofScales.apply(
                    Expr.choose(
                        new Expr.IsNull(number.value()), Expr.nullOf(Type.Int.INT32), scale)))
        .asNumber();
  }

  private Expr sumOfText(Expr given) {
    Expr whole =
        !call.distinct()
                && call.filter() == null
                && given instanceof Expr.Call inJava
                && isAloneInJava(inJava)
            ? input.apply(LongSums.whileWhole(inJava))
            : null;
    Expr argument =
        whole == null
            ? given
            : Expr.choose(new Expr.IsNull(whole), given, Expr.nullOf(given.type()));
    Expr number =
        argument instanceof Column
            ? argument
            : input.apply(
                call.filter() == null
                    ? argument
                    : Expr.choose(call.filter(), argument, Expr.nullOf(argument.type())));
    Expr listed = (call.distinct() ? Numerics.TRIM : LongSums.REST).call(number.type(), number);
    List<Expr> parts = new ArrayList<>();
    Expr scale = Numerics.SCALE.call(Type.Int.INT32, number);
    parts.add(
        part(
            AggregateFunction.MAX,
            Type.Int.INT32,
            whole == null ? scale : Expr.choose(new Expr.IsNull(whole), scale, Expr.integer(0))));
    parts.add(
        part(AggregateFunction.JOIN_TEXT, Type.STRING, listed, Expr.string(LongSums.SEPARATOR)));
    for (int place = 0; place < LongSums.GROUPS && !call.distinct(); place++) {
      Expr group = LongSums.GROUP.call(Type.Int.INT64, number, Expr.integer(place));
      parts.add(
          part(
              AggregateFunction.SUM,
              new Type.Decimal(Type.Decimal.MAX_PRECISION, 0),
              whole == null
                  ? group
                  : Expr.choose(
                      new Expr.IsNull(whole), group, place == 0 ? whole : Expr.bigint(0))));
    }
    return new Expr.Call(LongSums.TOTAL, parts, call.type());
  }

  /** Whether a call runs in Java, and its arguments are cheap enough to compute twice. */
  private static boolean isAloneInJava(Expr.Call call) {
    Contents contents = Contents.of(call);
    return !contents.isVolatile()
        && contents.plans().findAny().isEmpty()
        && contents
            .exprs()
            .filter(part ->
                part instanceof Expr.Call each
                    && each.function().duckDbForm().templateFor(each) == null)
            .toList()
            .equals(List.of(call));
  }

  private Expr part(AggregateFunction function, Type type, Expr... arguments) {
    return compute.apply(
        new Expr.Aggregate(
            function, List.of(arguments), call.distinct(), List.of(), call.filter(), type));
  }
}
