package io.tarn.engine.rewrite;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Tells the subqueries whose references to an outer query every engine can turn into a join. */
final class Correlation {
  private Correlation() {}

  /** Whether only filters at the top of the query read outer columns. */
  static boolean isSimple(Plan query) {
    return readsOnlyInFilters(query, Contents.of(query).freeColumns(), false);
  }

  /** Whether it reads no outer column, or aggregates the rows that are equal to some. */
  static boolean isSimpleValue(Plan query) {
    Set<Column> outer = Contents.of(query).freeColumns();
    Plan rest = query;
    while (rest instanceof Plan.Project(Plan input, var outputs) && arePlain(outputs, outer)) {
      rest = input;
    }
    return outer.isEmpty()
        || (rest instanceof Plan.Aggregate(Plan input, var keys, var sets, var calls)
            && keys.isEmpty()
            && sets.isEmpty()
            && arePlain(calls, outer)
            && calls.stream().allMatch(Correlation::isBasic)
            && readsOnlyInFilters(input, outer, true));
  }

  /** Engines must know what the aggregate gives for no rows. */
  private static boolean isBasic(Computed call) {
    Expr.Aggregate aggregate = (Expr.Aggregate) call.value();
    return !aggregate.distinct()
        && aggregate.order().isEmpty()
        && aggregate.function().compareTo(AggregateFunction.ANY_VALUE) <= 0;
  }

  private static boolean arePlain(List<Computed> outputs, Set<Column> outer) {
    return outputs.stream()
        .allMatch(each -> Contents.of(each.value()).isRepeatable() && !reads(each.value(), outer));
  }

  private static boolean readsOnlyInFilters(Plan plan, Set<Column> outer, boolean byEquality) {
    if (Collections.disjoint(Contents.of(plan).freeColumns(), outer)) {
      return true;
    }
    return switch (plan) {
      case Plan.Project(Plan input, var outputs) ->
          arePlain(outputs, outer) && readsOnlyInFilters(input, outer, byEquality);
      case Plan.Filter(Plan input, Expr condition) ->
          isJoinable(condition, outer, byEquality) && readsOnlyInFilters(input, outer, byEquality);
      default -> false;
    };
  }

  private static boolean isJoinable(Expr condition, Set<Column> outer, boolean byEquality) {
    if (condition instanceof Expr.And(List<Expr> operands)) {
      return operands.stream().allMatch(each -> isJoinable(each, outer, byEquality));
    }
    if (!Contents.of(condition).isRepeatable()) {
      return false;
    }
    return !byEquality
        || !reads(condition, outer)
        || (condition instanceof Expr.Compare(Comparison operator, Expr left, Expr right)
            && operator == Comparison.EQUAL
            && !Numbers.isFloating(left.type())
            && (isSplit(left, right, outer) || isSplit(right, left, outer)));
  }

  private static boolean isSplit(Expr inner, Expr other, Set<Column> outer) {
    return !reads(inner, outer)
        && !(inner instanceof Expr.Constant)
        && outer.containsAll(Contents.of(other).freeColumns());
  }

  private static boolean reads(Expr value, Set<Column> columns) {
    return !Collections.disjoint(Contents.of(value).freeColumns(), columns);
  }
}
