package io.tarn.engine.rewrite;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.collation.CollationKeys;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows by their texts as they are spelled, and then those groups by the texts' keys. A group
 * that shows one of its spellings needs an aggregate of text, for which Spark sorts all its input
 * instead of hashing it; this way it sorts only the distinct spellings.
 */
public final class Spellings {
  private Spellings() {}

  /** Null if the grouping is not of that kind, or its aggregates cannot be taken in two steps. */
  public static @Nullable Plan groupedFirst(Plan.Aggregate groups) {
    if (!groups.groupingSets().isEmpty() || !(groups.input() instanceof Plan.Project input)) {
      return null;
    }
    Map<Column, Expr> values = new HashMap<>();
    input.outputs().forEach(output -> values.put(output.column(), output.value()));
    Rewriter inlining = Rewriter.substituting(values);
    Map<Expr, Computed> spellings = new LinkedHashMap<>();
    for (Computed each : groups.aggregates()) {
      if (isSpelling((Expr.Aggregate) each.value())) {
        Expr text = ((Expr.Aggregate) each.value()).arguments().getFirst();
        spellings.putIfAbsent(inlining.expr(text), Computed.fresh("", text));
      }
    }
    List<Column> firstKeys = new ArrayList<>();
    List<Computed> keys = new ArrayList<>();
    Set<Expr> keyed = new HashSet<>();
    for (Column key : groups.keys()) {
      Expr text = withoutKey(inlining.expr(key));
      if (spellings.get(text) instanceof Computed spelling) {
        keyed.add(text);
        keys.add(new Computed(key, withText(inlining.expr(key), spelling.column())));
      } else {
        firstKeys.add(key);
      }
    }
    if (spellings.isEmpty()
        || !keyed.equals(spellings.keySet())
        || keyed.stream().anyMatch(text -> Contents.of(text).isVolatile())) {
      return null;
    }
    spellings.values().forEach(spelling -> firstKeys.add(spelling.column()));
    List<Computed> parts = new ArrayList<>();
    List<Computed> wholes = new ArrayList<>();
    for (Computed each : groups.aggregates()) {
      Expr.Aggregate call = (Expr.Aggregate) each.value();
      Expr whole =
          isSpelling(call)
              ? Expr.Aggregate.of(
                  call.function(),
                  call.type(),
                  Objects.requireNonNull(spellings.get(inlining.expr(call.arguments().getFirst())))
                      .column())
              : inTwoSteps(call, parts);
      if (whole == null) {
        return null;
      }
      wholes.add(new Computed(each.column(), whole));
    }
    Plan first =
        new Plan.Aggregate(
            Plan.extend(input, List.copyOf(spellings.values())), firstKeys, List.of(), parts);
    return new Plan.Aggregate(Plan.extend(first, keys), groups.keys(), List.of(), wholes);
  }

  private static boolean isSpelling(Expr.Aggregate call) {
    return call.function() == AggregateFunction.ANY_VALUE
        && call.type() instanceof Type.Text
        && call.filter() == null
        && call.order().isEmpty();
  }

  private static boolean isKey(Expr value) {
    return value instanceof Expr.Call call
        && call.type().equals(CollationKeys.KEY)
        && call.arguments().size() == 1;
  }

  private static Expr withoutKey(Expr key) {
    return isKey(key) ? withoutKey(((Expr.Call) key).arguments().getFirst()) : key;
  }

  private static Expr withText(Expr key, Column text) {
    return isKey(key) && key instanceof Expr.Call call
        ? call.function().call(call.type(), withText(call.arguments().getFirst(), text))
        : text;
  }

  /** Adds the first step to the parts, and gives the second. */
  private static @Nullable Expr inTwoSteps(Expr.Aggregate call, List<Computed> parts) {
    AggregateFunction second =
        switch (call.function()) {
          case COUNT_ROWS, COUNT, SUM -> AggregateFunction.SUM;
          case MIN, MAX -> call.function();
          default -> null;
        };
    if (second == null || call.distinct()) {
      return null;
    }
    Type type = call.type();
    if (second == AggregateFunction.SUM && !(type instanceof Type.Decimal)) {
      // A part of a sum may be outside the range of the whole.
      type =
          Numbers.isFloating(type)
              ? Type.Simple.DOUBLE
              : type instanceof Type.Int
                  ? Type.Int.INT64
                  : new Type.Decimal(Type.Decimal.MAX_PRECISION, 4);
    }
    parts.add(
        Computed.fresh(
            "",
            new Expr.Aggregate(
                call.function(), call.arguments(), false, List.of(), call.filter(), type)));
    return Expr.Aggregate.of(second, call.type(), parts.getLast().column());
  }
}
