package io.tarn.engine.sql;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;

/**
 * The parts of one statement in an engine's SQL. Each method throws {@link
 * GeneralError#INEXPRESSIBLE} for what the engine cannot compute exactly.
 */
public interface Translation {
  /** A query, and how its result becomes the plan's rows. */
  interface Query {
    String sql();

    /** Closing the rows closes the result. Their errors have been through {@link #explain}. */
    Rows rows(ResultSet result);

    /** As {@link Translation#explain}. */
    SqlException explain(SQLException failure);
  }

  /** A query whose rows Tarn reads. */
  Query query(Plan plan);

  /**
   * A query whose rows the engine stores. Its columns are called {@code v0}, {@code v1} and so on,
   * and have the types in which Iceberg keeps their values.
   */
  String stored(Plan plan);

  /**
   * One term for an UPDATE, DELETE or MERGE, of the type in which Iceberg keeps its value.
   *
   * @param columns the SQL of each column that it reads, as Iceberg keeps it
   */
  String stored(Expr value, Map<Column, String> columns);

  /**
   * The error that the driver's exception stands for. It is INEXPRESSIBLE if the engine could not
   * plan the statement, or met a value for which its SQL is not exact; and ENGINE_FAILED if nothing
   * else fits.
   */
  SqlException explain(SQLException failure);
}
