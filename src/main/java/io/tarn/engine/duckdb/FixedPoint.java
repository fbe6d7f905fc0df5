package io.tarn.engine.duckdb;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Rewrites a closed plan so that NUMBERs that come from integers, decimals and constants are
 * computed as decimals. A column that holds one gets companions for its decimal and its scale,
 * which the nodes above read in its place; {@link Narrowing} then drops the text that nothing
 * reads.
 */
final class FixedPoint extends Rewriter {
  /** What stands for each column in sight that has companions. */
  private final Map<Column, Expr> standIns;

  /** A plan that gives the columns that it gave, and the companions that its stand-ins read. */
  private record Lowered(Plan plan, Map<Column, Expr> standIns) {}

  private FixedPoint(Map<Column, Expr> standIns) {
    this.standIns = standIns;
  }

  static Plan of(Plan root) {
    return new FixedPoint(Map.of()).plan(root);
  }

  @Override
  public Expr expr(Expr expr) {
    return expr instanceof Column column
        ? standIns.getOrDefault(column, column)
        : FixedExpressions.lower(super.expr(expr));
  }

  /** Gives exactly the plan's columns, for whatever takes them by their places. */
  @Override
  public Plan plan(Plan plan) {
    return Plan.select(lower(plan).plan(), plan.columns());
  }

  private Lowered lower(Plan plan) {
    return switch (plan) {
      case Plan.Project project -> project(project);
      case Plan.Join join -> join(join);
      case Plan.Aggregate aggregate -> aggregate(aggregate);
      case Plan.Window window -> window(window);
      case Plan.Filter(var input, var condition) ->
          above(input, (rows, inner) -> new Plan.Filter(rows, inner.expr(condition)));
      case Plan.Sort(var input, var keys) ->
          above(
              input,
              (rows, inner) -> new Plan.Sort(rows, FixedExpressions.order(inner.keys(keys))));
      case Plan.Limit limit ->
          above(limit.input(), (rows, _) -> new Plan.Limit(rows, limit.offset(), limit.count()));
      default -> new Lowered(super.plan(plan), Map.of());
    };
  }

  private Lowered above(Plan input, BiFunction<Plan, FixedPoint, Plan> node) {
    Lowered rows = lower(input);
    return new Lowered(node.apply(rows.plan(), seeing(rows.standIns())), rows.standIns());
  }

  private FixedPoint seeing(Map<Column, Expr> more) {
    return more.isEmpty() ? this : new FixedPoint(merged(standIns, more));
  }

  private static Map<Column, Expr> merged(Map<Column, Expr> first, Map<Column, Expr> second) {
    Map<Column, Expr> both = new HashMap<>(first);
    both.putAll(second);
    return both;
  }

  private Lowered join(Plan.Join join) {
    Lowered left = lower(join.left());
    Lowered right = (join.lateral() ? seeing(left.standIns()) : this).lower(join.right());
    Map<Column, Expr> both = merged(left.standIns(), right.standIns());
    boolean keepsRight = join.kind() != Plan.JoinKind.SEMI && join.kind() != Plan.JoinKind.ANTI;
    return new Lowered(
        new Plan.Join(
            join.kind(),
            left.plan(),
            right.plan(),
            seeing(both).expr(join.condition()),
            join.lateral()),
        keepsRight ? both : left.standIns());
  }

  private Lowered project(Plan.Project project) {
    Lowered input = lower(project.input());
    return projected(input.plan(), seeing(input.standIns()).computed(project.outputs()));
  }

  /**
   * Computes the companions first and the columns from them, so that nothing is evaluated twice.
   */
  private static Lowered projected(Plan input, List<Computed> outputs) {
    List<Computed> first = new ArrayList<>();
    Map<Column, Expr> standIns = new LinkedHashMap<>();
    for (Computed output : outputs) {
      Expr value = output.value();
      Fixed keyed = Fixed.under(value, Numerics.TRIM, Numerics.ORDER_KEY);
      Fixed number = keyed == null ? Fixed.of(value) : keyed;
      if (number == null || output.column().type() instanceof Type.Decimal) {
        first.add(output);
      } else {
        Expr scale =
            number.scale() instanceof Expr.Constant
                ? number.scale()
                : companion(number.scale(), first);
        standIns.put(
            output.column(), like(value, new Fixed(companion(number.value(), first), scale)));
      }
    }
    return new Lowered(restoring(new Plan.Project(input, first), standIns), standIns);
  }

  /** The number, or its key if the model is one. */
  private static Expr like(Expr model, Fixed number) {
    return Fixed.of(model) == null && model instanceof Expr.Call key
        ? key.function().call(key.type(), number.asNumber())
        : number.asNumber();
  }

  private static Column companion(Expr value, List<Computed> outputs) {
    outputs.add(Computed.fresh("", value));
    return outputs.getLast().column();
  }

  private static Plan restoring(Plan input, Map<Column, Expr> columns) {
    return Plan.extend(
        input,
        columns.entrySet().stream()
            .map(each -> new Computed(each.getKey(), each.getValue()))
            .toList());
  }

  private Lowered aggregate(Plan.Aggregate aggregate) {
    Lowered input = lower(aggregate.input());
    FixedPoint inner = seeing(input.standIns());
    List<Column> keys = new ArrayList<>();
    Map<Column, Expr> replaced = new LinkedHashMap<>();
    for (Column key : aggregate.keys()) {
      Expr standIn = inner.expr(key);
      if (aggregate.groupingSets().isEmpty()
          && Fixed.under(standIn, Numerics.TRIM) instanceof Fixed number
          && number.value() instanceof Column decimal) {
        keys.add(decimal);
        replaced.put(key, like(standIn, Objects.requireNonNull(Fixed.exact(decimal))));
      } else {
        keys.add(key);
      }
    }
    List<Computed> calls = new ArrayList<>();
    for (Computed each : aggregate.aggregates()) {
      Expr.Aggregate written = (Expr.Aggregate) each.value();
      Expr.Aggregate call =
          written.function() == AggregateFunction.GROUPING
              ? written
              : (Expr.Aggregate) inner.expr(written);
      if (FixedAggregates.lower(call, part -> companion(part, calls)) instanceof Expr value) {
        replaced.put(each.column(), value);
      } else {
        calls.add(new Computed(each.column(), call));
      }
    }
    return finished(
        new Plan.Aggregate(input.plan(), keys, aggregate.groupingSets(), calls),
        replaced,
        Map.of());
  }

  private Lowered window(Plan.Window window) {
    Lowered input = lower(window.input());
    List<Computed> calls = new ArrayList<>();
    Map<Column, Expr> replaced = new LinkedHashMap<>();
    for (Computed each : seeing(input.standIns()).computed(window.functions())) {
      Expr.Window over = (Expr.Window) each.value();
      List<Expr> partition = over.partition().stream().map(FixedExpressions::key).toList();
      Function<Expr.Aggregate, Expr> windowed =
          call ->
              new Expr.Window(call, partition, FixedExpressions.order(over.order()), over.frame());
      if (FixedAggregates.lower(over.call(), part -> companion(windowed.apply(part), calls))
          instanceof Expr value) {
        replaced.put(each.column(), value);
      } else {
        calls.add(new Computed(each.column(), windowed.apply(over.call())));
      }
    }
    return finished(new Plan.Window(input.plan(), calls), replaced, input.standIns());
  }

  private static Lowered finished(Plan node, Map<Column, Expr> replaced, Map<Column, Expr> passed) {
    Map<Column, Expr> standIns = new HashMap<>(passed);
    replaced.forEach((column, value) -> {
      if (Fixed.of(value) != null || Fixed.under(value, Numerics.TRIM) != null) {
        standIns.put(column, value);
      }
    });
    return new Lowered(restoring(node, replaced), standIns);
  }
}
