package io.tarn.runtime.materialized;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Bags;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Stored rows that take the place of a plan's, or of its groups', and what can be computed from
 * them.
 */
final class StandIn {
  /** How often a value occurs does not matter to these. */
  private static final Set<AggregateFunction> IGNORE_REPEATS =
      EnumSet.of(
          AggregateFunction.MIN,
          AggregateFunction.MAX,
          AggregateFunction.MIN_BY,
          AggregateFunction.MAX_BY,
          AggregateFunction.ANY_VALUE,
          AggregateFunction.BIT_AND,
          AggregateFunction.BIT_OR);

  private final Map<Expr, Column> values = new HashMap<>();

  /** A key that shows one of its group's equal values can be compared, but not computed with. */
  private final Map<Expr, Column> comparable = new HashMap<>();

  private final Map<Expr, Column> partials = new HashMap<>();
  private final Set<Column> hidden;
  private final UnaryOperator<Expr> meaning;
  private final boolean isGrouped;
  private final boolean hasKeys;
  private Plan rows;

  /**
   * Takes what each column of some rows holds.
   *
   * @param hidden the columns that those values read, which the rows do not have
   * @param meaning restates an expression that is asked for over those columns
   */
  StandIn(
      Plan rows,
      List<Expr> contents,
      boolean isGrouped,
      Collection<Column> hidden,
      UnaryOperator<Expr> meaning) {
    this.rows = rows;
    this.isGrouped = isGrouped;
    this.hidden = new HashSet<>(hidden);
    this.meaning = meaning;
    for (int i = 0; i < contents.size(); i++) {
      Expr content = contents.get(i);
      (content instanceof Expr.Aggregate
              ? partials
              : isGrouped && standsForOthers(content.type()) ? comparable : values)
          .putIfAbsent(content, rows.columns().get(i));
    }
    this.hasKeys = !values.isEmpty() || !comparable.isEmpty();
  }

  /** As 1 day does for 24 hours, and 0 for -0. Numbers are grouped by a key of one spelling. */
  private static boolean standsForOthers(Type type) {
    return type == Type.Simple.DOUBLE
        || type == Type.Simple.REAL
        || (type != Type.Simple.NUMBER && Bags.hasEqualSpellings(type));
  }

  /**
   * Keeps only the rows that meet a condition on the hidden columns; false if that cannot be told.
   */
  boolean narrow(Expr condition) {
    Expr test = restated(condition);
    rows = test == null ? rows : new Plan.Filter(rows, test);
    return test != null;
  }

  /** Null if the outputs cannot be computed. */
  @Nullable Plan project(List<Computed> outputs) {
    return !isGrouped && computed(outputs) instanceof List<Computed> own
        ? new Plan.Project(rows, own)
        : null;
  }

  /** Null if the groups cannot be computed. */
  @Nullable Plan group(Plan.Aggregate wanted) {
    List<Computed> keys = computed(Computed.passing(wanted.keys()));
    // A grouping with no keys has a row even for no rows, which must not make a group.
    if (keys == null || (isGrouped && !hasKeys && !keys.isEmpty())) {
      return null;
    }
    Map<Expr, Computed> calls = new LinkedHashMap<>();
    Rewriter lifting =
        new Rewriter() {
          @Override
          public Expr expr(Expr expr) {
            return expr instanceof Expr.Aggregate
                ? calls.computeIfAbsent(expr, _ -> Computed.fresh("", expr)).column()
                : super.expr(expr);
          }
        };
    List<Computed> outputs = new ArrayList<>(Computed.passing(wanted.keys()));
    for (Computed call : wanted.aggregates()) {
      if (!(total((Expr.Aggregate) call.value()) instanceof Expr total)) {
        return null;
      }
      outputs.add(new Computed(call.column(), lifting.expr(total)));
    }
    return new Plan.Project(
        new Plan.Aggregate(
            Plan.extend(rows, keys),
            wanted.keys(),
            wanted.groupingSets(),
            List.copyOf(calls.values())),
        outputs);
  }

  private @Nullable Expr total(Expr.Aggregate call) {
    if (call.function() == AggregateFunction.GROUPING) {
      return call;
    }
    boolean readsKeys = hasKeys && (call.distinct() || IGNORE_REPEATS.contains(call.function()));
    if ((!isGrouped || readsKeys) && restated(meaning.apply(call)) instanceof Expr direct) {
      return direct;
    }
    List<Column> parts = new ArrayList<>();
    for (Expr.Aggregate part : PartialAggregates.partsOf(call)) {
      if (!(partials.get(meaning.apply(part)) instanceof Column column)) {
        return null;
      }
      parts.add(column);
    }
    return parts.isEmpty() ? null : PartialAggregates.combined(call, parts);
  }

  private @Nullable List<Computed> computed(List<Computed> outputs) {
    List<Computed> own = new ArrayList<>();
    for (Computed output : outputs) {
      if (!(restated(meaning.apply(output.value())) instanceof Expr value)) {
        return null;
      }
      own.add(new Computed(output.column(), value));
    }
    return own;
  }

  private @Nullable Expr restated(Expr wanted) {
    Expr result =
        new Rewriter() {
          @Override
          public Expr expr(Expr part) {
            if (!(part instanceof Expr.Constant) && values.get(part) instanceof Column column) {
              return column;
            }
            return super.expr(
                switch (part) {
                  case Expr.Compare(var operator, var left, var right) ->
                      new Expr.Compare(operator, compared(left), compared(right));
                  case Expr.IsNull(var operand) -> new Expr.IsNull(compared(operand));
                  case Expr.InList(var value, var candidates) ->
                      new Expr.InList(compared(value), candidates);
                  case Expr.Aggregate call ->
                      new Expr.Aggregate(
                          call.function(),
                          call.arguments().stream().map(StandIn.this::compared).toList(),
                          call.distinct(),
                          call.order(),
                          call.filter(),
                          call.type());
                  default -> part;
                });
          }
        }.expr(compared(wanted));
    return Collections.disjoint(Contents.of(result).freeColumns(), hidden) ? result : null;
  }

  private Expr compared(Expr value) {
    return comparable.get(value) instanceof Column key ? key : value;
  }
}
