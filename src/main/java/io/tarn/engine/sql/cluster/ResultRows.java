package io.tarn.engine.sql.cluster;

import io.tarn.ir.plan.Column;
import io.tarn.ir.result.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of a JDBC result whose items {@link Transfer} wrote. */
final class ResultRows implements Rows {
  private final ResultSet result;
  private final List<Function<String, Object>> readers;
  private final Deferrals deferrals;

  ResultRows(ResultSet result, List<Column> columns, Deferrals deferrals) {
    this.result = result;
    this.readers = columns.stream().map(column -> Transfer.reader(column.type())).toList();
    this.deferrals = deferrals;
  }

  @Override
  public boolean next() {
    try {
      return result.next();
    } catch (SQLException e) {
      throw deferrals.explain(e);
    }
  }

  @Override
  public @Nullable Object get(int column) {
    try {
      String text = result.getString(column + 1);
      return text == null ? null : readers.get(column).apply(text);
    } catch (SQLException e) {
      throw deferrals.explain(e);
    }
  }

  @Override
  public void close() {
    try {
      result.close();
    } catch (SQLException e) {
      throw deferrals.explain(e);
    }
  }
}
