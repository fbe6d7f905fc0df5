package io.tarn.runtime.memory;

import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One aggregate of one group, computed in the JVM. */
public final class Accumulator {
  private final Expr.Aggregate call;
  private final Evaluation filter;

  /** The argument, then the keys of the order. */
  private final Evaluation[] inputs;

  private final List<@Nullable Object[]> rows = new ArrayList<>();

  private Accumulator(Expr.Aggregate call, Evaluation filter, Evaluation[] inputs) {
    this.call = call;
    this.filter = filter;
    this.inputs = inputs;
  }

  public static boolean supports(Expr.Aggregate call) {
    return switch (call.function()) {
      case COUNT_ROWS, COUNT, COLLECT -> true;
      case MIN, MAX, ANY_VALUE -> call.type().equals(call.arguments().getFirst().type());
      case JOIN_TEXT -> call.arguments().get(1) instanceof Expr.Constant;
      case SUM -> isExact(call.arguments().getFirst().type()) && isExact(call.type());
      default -> false;
    };
  }

  private static boolean isExact(Type type) {
    return Numbers.isExact(type) || type == Type.Simple.NUMBER;
  }

  /** Compiles a call, and returns what starts it for each group. */
  public static Supplier<Accumulator> of(Expr.Aggregate call, Function<Expr, Evaluation> compiler) {
    Evaluation filter = compiler.apply(Objects.requireNonNullElse(call.filter(), Expr.TRUE));
    Evaluation[] inputs =
        Stream.concat(
                Stream.of(call.arguments().isEmpty() ? Expr.TRUE : call.arguments().getFirst()),
                call.order().stream().map(SortKey::value))
            .map(compiler)
            .toArray(Evaluation[]::new);
    return () -> new Accumulator(call, filter, inputs);
  }

  public void add(Bindings bindings, @Nullable Object[] row) {
    if (filter.holds(bindings, row)) {
      rows.add(Evaluator.values(inputs, bindings, row));
    }
  }

  public @Nullable Object result() {
    if (!call.order().isEmpty()) {
      rows.sort(SortKey.order(call.order(), 1));
    }
    if (call.distinct()) {
      Set<@Nullable Object> seen = new HashSet<>();
      rows.removeIf(row -> !seen.add(Values.hashKey(row[0])));
    }
    if (call.function() == AggregateFunction.COLLECT) {
      return rows.isEmpty() ? null : rows.stream().map(row -> row[0]).toList();
    }
    List<Object> values = rows.stream().map(row -> row[0]).filter(Objects::nonNull).toList();
    if (call.function() == AggregateFunction.COUNT
        || call.function() == AggregateFunction.COUNT_ROWS) {
      return (long) values.size();
    }
    return values.isEmpty() ? null : combined(values);
  }

  private Object combined(List<Object> values) {
    return switch (call.function()) {
      case MIN -> Collections.min(values, Values::compare);
      case MAX -> Collections.max(values, Values::compare);
      case SUM ->
          Numbers.fitting(call.type(), RoundingMode.UNNECESSARY, _ -> Numbers.overflow(call.type()))
              .apply(values.stream().map(Numbers::exact).reduce(BigDecimal.ZERO, BigDecimal::add));
      case JOIN_TEXT ->
          values.stream()
              .map(String.class::cast)
              .collect(
                  Collectors.joining(
                      Objects.toString(Evaluator.constant(call.arguments().get(1)), "")));
      default -> values.getFirst();
    };
  }
}
