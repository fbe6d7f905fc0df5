package io.tarn.ir.plan;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.type.Type;
import java.util.List;

/** A column and the expression that fills it. A column that is passed on is its own expression. */
public record Computed(Column column, Expr value) {
  public static Computed fresh(String name, Expr value) {
    return new Computed(Column.fresh(name, value.type()), value);
  }

  /** COUNT(*), in a new column with no name. */
  public static Computed rowCount() {
    return fresh("", Expr.Aggregate.of(AggregateFunction.COUNT_ROWS, Type.Int.INT64));
  }

  public static List<Computed> passing(List<Column> columns) {
    return columns.stream().map(column -> new Computed(column, column)).toList();
  }

  public static List<Column> columnsOf(List<Computed> computed) {
    return computed.stream().map(Computed::column).toList();
  }
}
