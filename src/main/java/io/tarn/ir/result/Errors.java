package io.tarn.ir.result;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An output that keeps the first error, and passes over all else. */
public class Errors implements Output {
  private @Nullable SqlException first;

  public Optional<SqlException> first() {
    return Optional.ofNullable(first);
  }

  @Override
  public void resultSet(List<Type.Field> columns, Rows rows) {
    while (rows.next()) {
      row(columns, rows);
    }
  }

  /** Is given each row of a result set. */
  protected void row(List<Type.Field> columns, Rows rows) {}

  @Override
  public void rowCount(long count) {}

  @Override
  public void message(String text) {}

  @Override
  public void error(SqlException error) {
    first = first == null ? error : first;
  }
}
