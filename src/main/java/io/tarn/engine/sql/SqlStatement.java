package io.tarn.engine.sql;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A statement in an engine's SQL, and what its answers mean. */
public interface SqlStatement {
  String sql();

  /**
   * The plan's rows, for the result of a query. Closing them closes the result, and their errors
   * have been through {@link #explain}.
   */
  Rows rows(ResultSet result);

  /**
   * The error that the driver's exception stands for. It is INEXPRESSIBLE if the engine could not
   * plan the statement, or met a value for which its SQL is not exact; and ENGINE_FAILED if nothing
   * else fits.
   */
  SqlException explain(SQLException failure);
}
