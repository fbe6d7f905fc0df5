package io.tarn.engine.duckdb;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gets an array of any shape out of a query that only makes and returns it: it leaves as a row of
 * its elements and its dimensions.
 */
final class ShapedResults {
  private static final ScalarFunction SPLIT =
      ScalarFunction.of(
          "split_shape",
          a ->
              List.of(
                  ShapedArray.elementsOf((List<?>) a[0]),
                  ShapedArray.dimensionsOf((List<?>) a[0]).stream()
                      .map(each -> List.of((long) each.lower(), (long) each.length()))
                      .toList()));

  private static final Type DIMENSIONS = new Type.Array(new Type.Array(Type.Int.INT32));

  private ShapedResults() {}

  static Rows query(Plan plan, Function<Plan, Rows> run) {
    Plan splitting = plan;
    BitSet split = new BitSet();
    List<Column> columns = plan.columns();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (column.type() instanceof Type.Array
          && Collections.frequency(columns, column) == 1
          && split(splitting, column) instanceof Plan changed) {
        splitting = changed;
        split.set(i);
      }
    }
    return split.isEmpty()
        ? run.apply(plan)
        : run.apply(splitting).changing(split, parts -> joined((List<?>) parts));
  }

  /**
   * The plan with a column split; null if that is not needed, or if the plan does more with it than
   * pass it on.
   */
  private static @Nullable Plan split(Plan plan, Column column) {
    return switch (plan) {
      case Plan.Limit(var input, var offset, var count) ->
          split(input, column) instanceof Plan rows ? new Plan.Limit(rows, offset, count) : null;
      case Plan.Sort(var input, var keys)
          when keys.stream().noneMatch(key -> reads(key.value(), column)) ->
          split(input, column) instanceof Plan rows ? new Plan.Sort(rows, keys) : null;
      case Plan.Project project -> split(project, column);
      default -> null;
    };
  }

  private static @Nullable Plan split(Plan.Project project, Column column) {
    List<Computed> outputs = new ArrayList<>(project.outputs());
    int place = project.columns().indexOf(column);
    Expr value = outputs.get(place).value();
    Column parts = parts(column);
    if (JavaArrays.mayBeShaped(value)) {
      outputs.set(place, new Computed(parts, SPLIT.call(parts.type(), value)));
      return new Plan.Project(project.input(), outputs);
    }
    if (value instanceof Column source
        && outputs.stream().filter(output -> reads(output.value(), source)).count() == 1
        && split(project.input(), source) instanceof Plan input) {
      outputs.set(place, new Computed(parts, parts(source)));
      return new Plan.Project(input, outputs);
    }
    return null;
  }

  private static Column parts(Column array) {
    return new Column(
        array.id(),
        array.name(),
        new Type.Row(List.of(new Type.Field("", array.type()), new Type.Field("", DIMENSIONS))));
  }

  private static boolean reads(Expr expr, Column column) {
    return Contents.of(expr).freeColumns().contains(column);
  }

  private static List<?> joined(List<?> parts) {
    List<Dimension> dimensions =
        ((List<?>) parts.getLast())
            .stream()
                .map(each -> (List<?>) each)
                .map(pair ->
                    new Dimension(
                        ((Long) pair.getFirst()).intValue(), ((Long) pair.getLast()).intValue()))
                .toList();
    return ShapedArray.of((List<?>) parts.getFirst(), dimensions);
  }
}
