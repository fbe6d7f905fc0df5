package io.tarn.engine.sql;

import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Rows;
import java.util.List;
import java.util.Map;

/**
 * Writes closed plans in the SQL of an engine that Tarn reaches over JDBC. Whatever the engine
 * cannot compute exactly is refused with {@link GeneralError#INEXPRESSIBLE}.
 */
public interface SqlWriter {
  /** Runs a query whose answer a writer needs, such as how many digits a column's numbers have. */
  @FunctionalInterface
  interface Asker {
    Rows ask(SqlStatement query);
  }

  /** The name of the JDBC driver's class. */
  String driver();

  /** What the driver is told, unless the URL says otherwise. */
  default Map<String, String> driverOptions() {
    return Map.of();
  }

  /** The statements that each new connection must run, since the SQL relies on their settings. */
  List<String> settings();

  /** An identifier in quotes. */
  String name(String identifier);

  /** A query whose rows Tarn reads. */
  SqlStatement query(Plan plan, Asker asker);

  /**
   * Adds the plan's rows, in any order, to a table whose columns have the types in which Iceberg
   * keeps their values.
   */
  SqlStatement insert(Plan plan, String table, Asker asker);
}
