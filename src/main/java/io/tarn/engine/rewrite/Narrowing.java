package io.tarn.engine.rewrite;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Leaves out of a plan the columns that nothing reads. An engine would do the same, but only after
 * parsing and binding them all, which for wide tables costs more than a short query does.
 */
public final class Narrowing extends Rewriter {
  /** Each node is visited after all that can read it. */
  private final Set<Column> read = new HashSet<>();

  private Narrowing() {}

  public static Plan of(Plan root) {
    return new Narrowing().whole(root);
  }

  private Plan whole(Plan plan) {
    read.addAll(plan.columns());
    return plan(plan);
  }

  @Override
  public Expr expr(Expr expr) {
    switch (expr) {
      case Column column -> read.add(column);
      case Expr.Subquery(Plan query, _) -> read.addAll(query.columns());
      case Expr.AnyRow(_, _, Plan query) -> read.addAll(query.columns());
      default -> {}
    }
    return super.expr(expr);
  }

  @Override
  public Plan plan(Plan plan) {
    return switch (plan) {
      case Plan.Project(var input, var outputs) -> above(input, needed(outputs), Plan.Project::new);
      case Plan.Filter(var input, var condition) -> above(input, expr(condition), Plan.Filter::new);
      case Plan.Expand(var input, var arrays, var ordinal) ->
          above(
              input,
              computed(arrays),
              (rows, kept) -> new Plan.Expand(rows, kept, read.contains(ordinal) ? ordinal : null));
      case Plan.Sort(var input, var keys) -> above(input, keys(keys), Plan.Sort::new);
      case Plan.Window(var input, var functions) ->
          above(
              input,
              needed(functions),
              (rows, kept) -> kept.isEmpty() ? rows : new Plan.Window(rows, kept));
      case Plan.Aggregate(var input, var keys, var sets, var calls) -> {
        read.addAll(keys);
        yield above(
            input, computed(calls), (rows, kept) -> new Plan.Aggregate(rows, keys, sets, kept));
      }
      case Plan.Join(var kind, var left, var right, var condition, boolean lateral) -> {
        Expr on = expr(condition);
        yield above(
            left, plan(right), (first, second) -> new Plan.Join(kind, first, second, on, lateral));
      }
      case Plan.Held held -> Plan.select(held, at(places(held.columns()), held.columns()));
      case Plan.UnionAll union -> union(union);
      case Plan.Recursive(
              long id,
              var columns,
              var anchor,
              var step,
              boolean distinct,
              var uncompared) ->
          new Plan.Recursive(id, columns, whole(anchor), whole(step), distinct, uncompared);
      case Plan.DataFiles files -> {
        List<Integer> kept = places(files.values());
        yield new Plan.DataFiles(
            files.files(),
            at(kept, files.values()),
            at(kept, files.fieldIds()),
            files.file(),
            files.position());
      }
      default -> super.plan(plan);
    };
  }

  /** Takes the node's own part already rewritten, so that the input knows what is read of it. */
  private <T> Plan above(Plan input, T own, BiFunction<Plan, T, Plan> node) {
    return node.apply(plan(input), own);
  }

  private List<Computed> needed(List<Computed> outputs) {
    return computed(outputs.stream().filter(output -> read.contains(output.column())).toList());
  }

  private Plan union(Plan.UnionAll union) {
    List<Integer> kept = places(union.columns());
    List<Column> columns = at(kept, union.columns());
    if (union.inputs().size() == 1) {
      Plan only = union.inputs().getFirst();
      return plan(
          new Plan.Project(
              only,
              kept.stream()
                  .map(i -> new Computed(union.columns().get(i), only.columns().get(i)))
                  .toList()));
    }
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : union.inputs()) {
      List<Column> own = at(kept, input.columns());
      read.addAll(own);
      inputs.add(Plan.select(plan(input), own));
    }
    return new Plan.UnionAll(columns, inputs);
  }

  private List<Integer> places(List<Column> columns) {
    return IntStream.range(0, columns.size())
        .filter(i -> read.contains(columns.get(i)))
        .boxed()
        .toList();
  }

  private static <T> List<T> at(List<Integer> places, List<T> items) {
    return places.stream().map(items::get).toList();
  }
}
