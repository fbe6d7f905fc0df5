package io.tarn.analysis.query;

import com.google.common.math.LongMath;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.maths.Series;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Scripts make a list of numbers by counting off the rows of large system views, joined with each
 * other, and rely on how many rows SQL Server ships in them. Tarn's views hold far fewer, so a
 * query that takes nothing from them but ROW_NUMBER, or a TOP of their rows, counts as far as SQL
 * Server's would.
 *
 * @param rows gives the numbers, in order, under the columns of the window functions
 * @param number stands for any of the views' columns in an ORDER BY
 */
record Tally(Plan rows, Column number, List<Column> replaced) {
  /** Null unless the rows are those of such a query, which has these values in its select list. */
  static @Nullable Tally of(Plan rows, List<Expr> selected, boolean hasTop) {
    Plan views = rows instanceof Plan.Window window ? window.input() : rows;
    List<Computed> functions = rows instanceof Plan.Window window ? window.functions() : List.of();
    if ((functions.isEmpty() && !hasTop)
        || size(views) == 0
        || !functions.stream().allMatch(Tally::countsAll)
        || selected.stream()
            .anyMatch(value ->
                !Collections.disjoint(Contents.of(value).freeColumns(), views.columns()))) {
      return null;
    }
    Column number = Column.fresh("", Type.Int.INT64);
    Plan numbers =
        new Plan.TableCall(
            Series.NUMBERS, List.of(Expr.bigint(1), Expr.bigint(size(views))), List.of(number));
    return new Tally(
        Plan.extend(
            numbers,
            functions.stream().map(function -> new Computed(function.column(), number)).toList()),
        number,
        views.columns());
  }

  Expr sortValue(Expr written) {
    return Collections.disjoint(Contents.of(written).freeColumns(), replaced) ? written : number;
  }

  private static boolean countsAll(Computed function) {
    return function.value() instanceof Expr.Window window
        && window.call().function() == AggregateFunction.ROW_NUMBER
        && window.partition().isEmpty();
  }

  private static long size(Plan views) {
    return switch (views) {
      case Plan.SessionScan scan -> scan.table().rowsInSource();
      case Plan.Join join
          when join.kind() == Plan.JoinKind.INNER && join.condition().equals(Expr.TRUE) ->
          LongMath.saturatedMultiply(size(join.left()), size(join.right()));
      default -> 0;
    };
  }
}
