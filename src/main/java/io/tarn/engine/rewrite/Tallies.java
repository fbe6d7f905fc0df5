package io.tarn.engine.rewrite;

import com.google.common.math.LongMath;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.maths.Series;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Type;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the numbering of a product of constant rows into a series. Scripts number billions of such
 * rows and keep the first few, which SQL Server does without making the rest.
 */
public final class Tallies extends Rewriter {
  private static final long UNKNOWN = -1;

  private Tallies() {}

  public static Plan of(Plan root) {
    return new Tallies().plan(root);
  }

  @Override
  public Plan plan(Plan original) {
    Plan plan = super.plan(original);
    return switch (plan) {
      case Plan.Project(Plan.Window window, var outputs) when isTally(window, outputs) ->
          new Plan.Project(
              series(window.functions().getFirst().column(), Expr.bigint(rowsOf(window.input()))),
              outputs);
      case Plan.Limit(var input, var offset, Expr count) when offset == null ->
          new Plan.Limit(upTo(input, null, count), null, count);
      case Plan.Filter(var input, var condition) ->
          new Plan.Filter(bounded(input, condition), condition);
      default -> plan;
    };
  }

  private static boolean isTally(Plan.Window window, List<Computed> outputs) {
    return window.functions().size() == 1
        && window.functions().getFirst().value() instanceof Expr.Window call
        && call.call().function() == AggregateFunction.ROW_NUMBER
        && call.partition().isEmpty()
        && rowsOf(window.input()) != UNKNOWN
        && outputs.stream().allMatch(output -> isApart(output.value(), window.input()));
  }

  private static long rowsOf(Plan plan) {
    return switch (plan) {
      case Plan.Values values -> values.rows().size();
      case Plan.Project project -> rowsOf(project.input());
      case Plan.Join(var kind, var left, var right, var condition, _)
          when kind == Plan.JoinKind.INNER && condition.equals(Expr.TRUE) -> {
        long first = rowsOf(left);
        long second = rowsOf(right);
        yield first == UNKNOWN || second == UNKNOWN
            ? UNKNOWN
            : LongMath.saturatedMultiply(first, second);
      }
      default -> UNKNOWN;
    };
  }

  private static Plan bounded(Plan input, Expr condition) {
    return switch (condition) {
      case Expr.And(var operands) ->
          operands.stream().reduce(input, Tallies::bounded, (first, _) -> first);
      case Expr.Compare(var operator, Column number, var last)
          when (operator == Comparison.LESS || operator == Comparison.LESS_OR_EQUAL)
              && isApart(last, input) ->
          upTo(input, number, last);
      default -> input;
    };
  }

  /** Ends a series early, if the column is its number. With no column, any rows will do. */
  private static Plan upTo(Plan plan, @Nullable Column number, Expr last) {
    return switch (plan) {
      case Plan.Project(var input, var outputs) when number == null ->
          new Plan.Project(upTo(input, null, last), outputs);
      case Plan.Project(var input, var outputs) ->
          outputs.stream()
              .filter(output -> output.column().equals(number) && output.value() instanceof Column)
              .findFirst()
              .<Plan>map(
                  output -> new Plan.Project(upTo(input, (Column) output.value(), last), outputs))
              .orElse(plan);
      case Plan.Sort(var input, var keys)
          when number == null
              && !keys.getFirst().descending()
              && keys.getFirst().value() instanceof Column key ->
          new Plan.Sort(upTo(input, key, last), keys);
      case Plan.TableCall(var function, var arguments, var columns)
          when function.equals(Series.NUMBERS)
              && arguments.size() == 3
              && arguments.equals(countingTo(arguments.get(1)))
              && (number == null || columns.contains(number))
              && last.type() instanceof Type.Int
              && !Contents.of(last).isVolatile() ->
          series(
              columns.getFirst(),
              new Expr.Case(
                  List.of(
                      new Expr.When(
                          new Expr.Compare(Comparison.LESS, last, arguments.get(1)), last)),
                  arguments.get(1),
                  Type.Int.INT64));
      default -> plan;
    };
  }

  private static Plan series(Column number, Expr last) {
    return new Plan.TableCall(Series.NUMBERS, countingTo(last), List.of(number));
  }

  private static List<Expr> countingTo(Expr last) {
    return List.of(Expr.bigint(1), last, Expr.bigint(1));
  }

  private static boolean isApart(Expr value, Plan rows) {
    return Collections.disjoint(Contents.of(value).freeColumns(), rows.columns());
  }
}
