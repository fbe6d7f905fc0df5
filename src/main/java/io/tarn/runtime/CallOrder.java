package io.tarn.runtime;

import com.google.common.collect.Streams;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Moves the calls of functions with effects into projections and filters of their own, as late as
 * PostgreSQL makes them: after the other conditions, and after a sort that does not need them.
 */
final class CallOrder extends Rewriter {
  private CallOrder() {}

  static Plan of(Plan plan) {
    return new CallOrder().plan(plan);
  }

  static boolean acts(Expr expr) {
    return Contents.of(expr).hasEffects();
  }

  static boolean acts(Plan plan) {
    return Contents.of(plan).hasEffects();
  }

  @Override
  public Plan plan(Plan original) {
    if (!acts(original)) {
      return original;
    }
    Plan plan = super.plan(original);
    List<Computed> hoisted = new ArrayList<>();
    return switch (plan) {
      case Plan.Filter(Plan input, Expr condition) -> filtered(input, condition);
      case Plan.Join(var kind, Plan left, Plan right, Expr condition, boolean lateral)
          when kind == Plan.JoinKind.INNER
              && (lateral || acts(condition))
              && !condition.equals(Expr.TRUE) ->
          filtered(new Plan.Join(kind, left, right, Expr.TRUE, lateral), condition);
      case Plan.Sort sort -> sorted(sort);
      case Plan.Aggregate(Plan input, var keys, var sets, var calls) -> {
        List<Computed> plain = hoisting(calls, hoisted);
        yield new Plan.Aggregate(Plan.extend(input, hoisted), keys, sets, plain);
      }
      case Plan.Window(Plan input, var calls) -> {
        List<Computed> plain = hoisting(calls, hoisted);
        yield Plan.select(new Plan.Window(Plan.extend(input, hoisted), plain), plan.columns());
      }
      case Plan.Expand(Plan input, var arrays, var ordinal) -> {
        List<Computed> plain = hoisting(arrays, hoisted);
        yield Plan.select(
            new Plan.Expand(Plan.extend(input, hoisted), plain, ordinal), plan.columns());
      }
      default -> plan;
    };
  }

  private static List<Computed> hoisting(List<Computed> outputs, List<Computed> hoisted) {
    Hoisting hoisting = new Hoisting();
    List<Computed> plain = hoisting.computed(outputs);
    hoisted.addAll(hoisting.calls.values());
    return plain;
  }

  /**
   * Puts columns in the place of calls. An average is written out as two aggregates of one call.
   */
  private static final class Hoisting extends Rewriter {
    private record Guarded(Expr guard, Expr value) {}

    final Map<Guarded, Computed> calls = new LinkedHashMap<>();
    private Expr guard = Expr.TRUE;

    @Override
    public Expr expr(Expr part) {
      if (part instanceof Expr.Aggregate call) {
        guard = call.filter() == null || acts(call.filter()) ? Expr.TRUE : call.filter();
        return super.expr(part);
      } else if (!acts(part)) {
        return part;
      } else if (part instanceof Expr.Window || part instanceof Expr.Call || repeatsGuard(part)) {
        return super.expr(part);
      }
      Expr value =
          guard.equals(Expr.TRUE) ? part : Expr.choose(guard, part, Expr.nullOf(part.type()));
      return calls
          .computeIfAbsent(new Guarded(guard, part), _ -> Computed.fresh("", value))
          .column();
    }

    private boolean repeatsGuard(Expr part) {
      return part instanceof Expr.Case(var branches, Expr.Constant _, _)
          && branches.size() == 1
          && branches.getFirst().condition().equals(guard);
    }
  }

  private static Plan sorted(Plan.Sort sort) {
    if (sort.keys().stream().anyMatch(key -> acts(key.value()))) {
      List<Computed> values =
          sort.keys().stream().map(key -> Computed.fresh("", key.value())).toList();
      List<SortKey> keys =
          Streams.zip(
                  sort.keys().stream(),
                  values.stream(),
                  (key, value) -> new SortKey(value.column(), key.descending(), key.nullsFirst()))
              .toList();
      return Plan.select(new Plan.Sort(Plan.extend(sort.input(), values), keys), sort.columns());
    }
    if (!(sort.input() instanceof Plan.Project(Plan input, var outputs))) {
      return sort;
    }
    Set<Column> read = Contents.of(new Plan.Sort(Plan.ONE_ROW, sort.keys())).freeColumns();
    List<Computed> late =
        outputs.stream()
            .filter(output -> acts(output.value()) && !read.contains(output.column()))
            .toList();
    List<Computed> early =
        outputs.stream()
            .filter(output -> !late.contains(output) && !input.columns().contains(output.column()))
            .toList();
    return late.isEmpty()
        ? sort
        : new Plan.Project(
            new Plan.Sort(Plan.extend(input, early), sort.keys()),
            outputs.stream()
                .map(output ->
                    late.contains(output) ? output : new Computed(output.column(), output.column()))
                .toList());
  }

  private static Plan filtered(Plan input, Expr condition) {
    Plan rows = input;
    List<Expr> late = new ArrayList<>();
    for (Expr part : conjuncts(condition).toList()) {
      if (Contents.of(part).isVolatile()) {
        late.add(part);
      } else {
        rows = pushed(rows, part);
      }
    }
    return late.isEmpty() ? rows : new Plan.Filter(rows, Expr.and(late));
  }

  private static Stream<Expr> conjuncts(Expr condition) {
    return condition instanceof Expr.And(var operands)
        ? operands.stream().flatMap(CallOrder::conjuncts)
        : Stream.of(condition);
  }

  /** Tests a condition before the calls that it does not depend on. */
  private static Plan pushed(Plan plan, Expr condition) {
    Set<Column> read = Contents.of(condition).freeColumns();
    Predicate<Plan> suffices = input -> input.columns().containsAll(read);
    return switch (acts(plan) ? plan : Plan.ONE_ROW) {
      case Plan.Project(Plan input, var outputs) when suffices.test(input) ->
          new Plan.Project(pushed(input, condition), outputs);
      case Plan.Filter(Plan input, Expr own) -> new Plan.Filter(pushed(input, condition), own);
      case Plan.Expand(Plan input, var arrays, var ordinal) when suffices.test(input) ->
          new Plan.Expand(pushed(input, condition), arrays, ordinal);
      case Plan.Join(var kind, Plan left, Plan right, Expr on, boolean lateral)
          when (kind == Plan.JoinKind.INNER || kind == Plan.JoinKind.LEFT) && suffices.test(left) ->
          new Plan.Join(kind, pushed(left, condition), right, on, lateral);
      default -> new Plan.Filter(plan, condition);
    };
  }
}
