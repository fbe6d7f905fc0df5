package io.tarn.engine.sql;

import io.tarn.ir.plan.Column;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The SQL for each column that an expression can see, the nearest query first. */
public record Scope(Map<Column, String> columns, @Nullable Scope outer) {
  public static final Scope NONE = new Scope(Map.of(), null);

  public String sqlOf(Column column) {
    for (Scope scope = this; scope != null; scope = scope.outer) {
      String sql = scope.columns.get(column);
      if (sql != null) {
        return sql;
      }
    }
    throw new IllegalArgumentException("no plan node produces " + column);
  }

  public Scope with(Map<Column, String> nearer) {
    return new Scope(nearer, this);
  }
}
