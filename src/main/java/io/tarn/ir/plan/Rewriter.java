package io.tarn.ir.plan;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies expressions and plans. A subclass overrides {@link #expr} or {@link #plan} to replace the
 * nodes that it cares about, and calls the inherited method for the rest.
 */
public class Rewriter {
  /** A shared input that stands in many places is rewritten once. */
  private @Nullable IdentityHashMap<Plan.Shared, Plan> rewritten;

  public Expr expr(Expr expr) {
    return switch (expr) {
      case Column _, Expr.Constant _, Expr.Variable _ -> expr;
      case Expr.Field(var row, var index, var type) -> new Expr.Field(expr(row), index, type);
      case Expr.Each(var operands, var body) -> new Expr.Each(exprs(operands), body);
      case Expr.Let(var name, var value, var body) -> new Expr.Let(name, expr(value), expr(body));
      case Expr.Call(var function, var arguments, var type) ->
          new Expr.Call(function, exprs(arguments), type);
      case Expr.SessionCall(var function, var arguments, var type) ->
          new Expr.SessionCall(function, exprs(arguments), type);
      case Expr.RoutineCall(var routine, var arguments, var type) ->
          new Expr.RoutineCall(routine, exprs(arguments), type);
      case Expr.Case(var branches, var otherwise, var type) ->
          new Expr.Case(
              branches.stream()
                  .map(when -> new Expr.When(expr(when.condition()), expr(when.result())))
                  .toList(),
              expr(otherwise),
              type);
      case Expr.Coalesce(var operands, var type) -> new Expr.Coalesce(exprs(operands), type);
      case Expr.Fail(var condition, var arguments, var type) ->
          new Expr.Fail(condition, exprs(arguments), type);
      case Expr.Subquery(var query, var type) -> new Expr.Subquery(plan(query), type);
      case Expr.Aggregate call -> aggregate(call);
      case Expr.Window window ->
          new Expr.Window(
              aggregate(window.call()),
              exprs(window.partition()),
              keys(window.order()),
              window.frame() == null ? null : window.frame().withDistances(this::expr));
      case Expr.Compare(var operator, var left, var right) ->
          new Expr.Compare(operator, expr(left), expr(right));
      case Expr.And(var operands) -> new Expr.And(exprs(operands));
      case Expr.Or(var operands) -> new Expr.Or(exprs(operands));
      case Expr.Not(var operand) -> new Expr.Not(expr(operand));
      case Expr.IsNull(var operand) -> new Expr.IsNull(expr(operand));
      case Expr.InList(var value, var candidates) ->
          new Expr.InList(expr(value), exprs(candidates));
      case Expr.Exists(var query) -> new Expr.Exists(plan(query));
      case Expr.AnyRow(var operator, var value, var query) ->
          new Expr.AnyRow(operator, expr(value), plan(query));
    };
  }

  public Plan plan(Plan plan) {
    return switch (plan) {
      case Plan.PreviousRows _,
          Plan.Held _,
          Plan.DataFiles _,
          Plan.ParquetFiles _,
          Plan.TextFiles _,
          Plan.FileScan _ ->
          plan;
      case Plan.Values(var columns, var rows) ->
          new Plan.Values(columns, rows.stream().map(this::exprs).toList());
      case Plan.Filter(var input, var condition) -> new Plan.Filter(plan(input), expr(condition));
      case Plan.Project(var input, var outputs) -> new Plan.Project(plan(input), computed(outputs));
      case Plan.Join(var kind, var left, var right, var condition, var lateral) ->
          new Plan.Join(kind, plan(left), plan(right), expr(condition), lateral);
      case Plan.Aggregate(var input, var keys, var sets, var aggregates) ->
          new Plan.Aggregate(plan(input), keys, sets, computed(aggregates));
      case Plan.Window(var input, var functions) ->
          new Plan.Window(plan(input), computed(functions));
      case Plan.Expand(var input, var arrays, var ordinal) ->
          new Plan.Expand(plan(input), computed(arrays), ordinal);
      case Plan.Sort(var input, var keys) -> new Plan.Sort(plan(input), keys(keys));
      case Plan.Limit limit ->
          new Plan.Limit(plan(limit.input()), optional(limit.offset()), optional(limit.count()));
      case Plan.UnionAll(var columns, var inputs) ->
          new Plan.UnionAll(columns, inputs.stream().map(this::plan).toList());
      case Plan.Recursive(
              var id,
              var columns,
              var anchor,
              var step,
              var distinct,
              var uncompared) ->
          new Plan.Recursive(id, columns, plan(anchor), plan(step), distinct, uncompared);
      case Plan.TableCall(var function, var arguments, var columns) ->
          new Plan.TableCall(function, exprs(arguments), columns);
      case Plan.Scan scan ->
          new Plan.Scan(scan.table(), scan.values(), scan.rowId(), optional(scan.asOf()));
      case Plan.Changes(var table, var columns, var from, var to, var gained) ->
          new Plan.Changes(table, columns, expr(from), expr(to), gained);
      case Plan.Shared shared -> shared(shared);
      case Plan.Locking(var scan, var waits) -> new Plan.Locking((Plan.Scan) plan(scan), waits);
      case Plan.SessionScan(var table, var arguments, var columns) ->
          new Plan.SessionScan(table, exprs(arguments), columns);
      case Plan.RoutineScan(var routine, var arguments, var columns) ->
          new Plan.RoutineScan(routine, exprs(arguments), columns);
      case Plan.Numbered(var input, var counter, var number) ->
          new Plan.Numbered(plan(input), counter, number);
    };
  }

  private Plan shared(Plan.Shared shared) {
    IdentityHashMap<Plan.Shared, Plan> known =
        rewritten == null ? new IdentityHashMap<>() : rewritten;
    rewritten = known;
    Plan copy = known.get(shared);
    if (copy == null) {
      copy = new Plan.Shared(shared.key(), plan(shared.input()));
      known.put(shared, copy);
    }
    return copy;
  }

  /** Returns a rewriter that puts expressions in the place of columns. */
  public static Rewriter substituting(Map<? extends Expr, ? extends Expr> replacements) {
    return new Rewriter() {
      @Override
      public Expr expr(Expr expr) {
        Expr replacement = expr instanceof Column ? replacements.get(expr) : null;
        return replacement == null ? super.expr(expr) : replacement;
      }
    };
  }

  public final List<Expr> exprs(List<Expr> exprs) {
    List<Expr> copies = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      copies.add(expr(expr));
    }
    return copies;
  }

  public final List<SortKey> keys(List<SortKey> keys) {
    return keys.stream()
        .map(key -> new SortKey(expr(key.value()), key.descending(), key.nullsFirst()))
        .toList();
  }

  public final List<Computed> computed(List<Computed> outputs) {
    return outputs.stream()
        .map(output -> new Computed(output.column(), expr(output.value())))
        .toList();
  }

  private Expr.Aggregate aggregate(Expr.Aggregate call) {
    return new Expr.Aggregate(
        call.function(),
        exprs(call.arguments()),
        call.distinct(),
        keys(call.order()),
        optional(call.filter()),
        call.type());
  }

  private @Nullable Expr optional(@Nullable Expr expr) {
    return expr == null ? null : expr(expr);
  }
}
