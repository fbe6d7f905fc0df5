package io.tarn.ir.plan;

import io.tarn.ir.type.Type;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A column that some plan node produces; as an expression, its value in the current row. The id
 * alone identifies it, so a correlated reference needs nothing special.
 *
 * @param name what a result set calls it; empty if it has no name
 */
public record Column(long id, String name, Type type) implements Expr {
  private static final AtomicLong IDS = new AtomicLong();

  public static List<Type.Field> fields(List<Column> columns) {
    return columns.stream().map(column -> new Type.Field(column.name(), column.type())).toList();
  }

  public static Column fresh(String name, Type type) {
    return new Column(IDS.incrementAndGet(), name, type);
  }

  /** A new column of the same name and type. */
  public Column copy() {
    return fresh(name, type);
  }
}
