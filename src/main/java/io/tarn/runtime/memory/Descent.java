package io.tarn.runtime.memory;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Moves conditions below the nodes that gather rows, so that an index can answer them. */
final class Descent {
  private Descent() {}

  /** Puts each of a projection's values in the place of its column. */
  static Rewriter defining(Plan.Project project) {
    Map<Column, Expr> values = new HashMap<>();
    project.outputs().forEach(output -> values.put(output.column(), output.value()));
    return Rewriter.substituting(values);
  }

  /** A node that gives at least its rows that meet the conditions, and no others than before. */
  static Plan narrowed(Plan node, List<Expr> conditions) {
    Plan plan = node;
    for (Expr condition : conditions) {
      List<Plan.Filter> inputs = lowered(plan, condition);
      if (!inputs.isEmpty() && Fit.isStable(node)) {
        plan =
            switch (plan) {
              case Plan.Aggregate(_, var keys, var sets, var calls) ->
                  new Plan.Aggregate(inputs.getFirst(), keys, sets, calls);
              case Plan.Window(_, var functions) -> new Plan.Window(inputs.getFirst(), functions);
              case Plan.Sort(_, var keys) -> new Plan.Sort(inputs.getFirst(), keys);
              default -> new Plan.UnionAll(plan.columns(), List.copyOf(inputs));
            };
      }
    }
    return plan;
  }

  /** Whether an equality would end as the key of an index, in all tables that give the rows. */
  static boolean reachesIndex(Plan plan, Expr equality) {
    if (!(Conditions.key(equality, plan.columns()) instanceof Conditions.Key(Expr own, _))) {
      return false;
    }
    return switch (plan) {
      case Plan.Scan scan -> Searches.isIndexable(own, scan);
      case Plan.Locking locking -> reachesIndex(locking.scan(), equality);
      case Plan.Filter filter -> reachesIndex(filter.input(), equality);
      case Plan.Shared shared -> reachesIndex(shared.input(), equality);
      case Plan.Project project -> reachesIndex(project.input(), defining(project).expr(equality));
      case Plan.Join(var kind, Plan left, Plan right, _, _) ->
          (kind != Plan.JoinKind.RIGHT
                  && kind != Plan.JoinKind.FULL
                  && reachesIndex(left, equality))
              || (kind == Plan.JoinKind.INNER && reachesIndex(right, equality));
      default -> {
        List<Plan.Filter> inputs = lowered(plan, equality);
        yield !inputs.isEmpty()
            && inputs.stream().allMatch(input -> reachesIndex(input.input(), input.condition()));
      }
    };
  }

  /** Each input under its form of the condition; none if that cannot pass the node. */
  private static List<Plan.Filter> lowered(Plan node, Expr condition) {
    if (!Conditions.reads(condition, node.columns()) || !Contents.of(condition).isRepeatable()) {
      return List.of();
    }
    return switch (node) {
      case Plan.Sort sort -> List.of(new Plan.Filter(sort.input(), condition));
      case Plan.UnionAll(var columns, var inputs) ->
          inputs.stream()
              .map(input -> {
                Map<Column, Expr> own = new HashMap<>();
                IntStream.range(0, columns.size())
                    .forEach(i -> own.put(columns.get(i), input.columns().get(i)));
                return new Plan.Filter(input, Rewriter.substituting(own).expr(condition));
              })
              .toList();
      case Plan.Aggregate(Plan input, var keys, _, var calls) -> {
        // Text is grouped by its collation's key, and shown as any one of its spellings.
        Map<Column, Expr> shown = new HashMap<>();
        for (Computed output : calls) {
          if (output.value() instanceof Expr.Aggregate call && givesOneOfItsValues(call)) {
            shown.put(output.column(), call.arguments().getFirst());
          }
        }
        Expr below = Rewriter.substituting(shown).expr(condition);
        yield isAlikeWithin(keys, below, node, input)
            ? List.of(new Plan.Filter(input, below))
            : List.of();
      }
      case Plan.Window(Plan input, var functions) ->
          functions.stream()
                  .allMatch(each ->
                      isAlikeWithin(
                          ((Expr.Window) each.value()).partition(), condition, node, input))
              ? List.of(new Plan.Filter(input, condition))
              : List.of();
      default -> List.of();
    };
  }

  private static boolean givesOneOfItsValues(Expr.Aggregate call) {
    return (call.function() == AggregateFunction.ANY_VALUE
            || call.function() == AggregateFunction.MIN)
        && call.filter() == null;
  }

  /** Whether a condition has one answer for all of the input's rows that agree in some keys. */
  private static boolean isAlikeWithin(
      List<? extends Expr> keys, Expr condition, Plan node, Plan input) {
    List<Column> read =
        Contents.of(condition).freeColumns().stream()
            .filter(column -> node.columns().contains(column) || input.columns().contains(column))
            .toList();
    if (keys.isEmpty() || !input.columns().containsAll(read)) {
      return false;
    }
    if (read.stream().allMatch(column -> keys.contains(column) && hasOneForm(column.type()))) {
      return true;
    }
    return Conditions.key(condition, input.columns()) instanceof Conditions.Key(Expr own, _)
        && keys.stream().anyMatch(key -> defined(key, input).equals(defined(own, input)));
  }

  /** Equal values of other types, such as 1.0 and 1.00, may still be told apart. */
  private static boolean hasOneForm(Type type) {
    return type instanceof Type.Int
        || type instanceof Type.Decimal
        || type instanceof Type.Text
        || type == Type.Simple.DATE;
  }

  private static Expr defined(Expr value, Plan plan) {
    return switch (plan) {
      case Plan.Project project -> defined(defining(project).expr(value), project.input());
      case Plan.Filter filter -> defined(value, filter.input());
      default -> value;
    };
  }
}
