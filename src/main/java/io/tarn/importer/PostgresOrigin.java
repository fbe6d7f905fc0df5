package io.tarn.importer;

import com.google.common.io.Resources;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.HomeError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads a PostgreSQL database in one snapshot. The server itself writes the definitions. */
final class PostgresOrigin implements Origin {
  /** With these, both sides write each value as the same text. */
  private static final String TEXT_FORMS =
      "SET TimeZone = 'UTC'; SET DateStyle = 'ISO, MDY'; SET IntervalStyle = 'postgres'; SET extra_float_digits = 3; SET bytea_output = 'hex';";

  /** Without row security, a table that would show only some of its rows is an error. */
  private static final String READING =
      "SET search_path = ''; SET row_security = off; SET lc_monetary = 'C'; SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET standard_conforming_strings = on";

  private final Connection connection;
  private final Savepoint start;

  PostgresOrigin(Connection connection) throws SQLException {
    this.connection = connection;
    try (Statement statement = connection.createStatement()) {
      statement.execute(TEXT_FORMS + READING);
    }
    connection.setAutoCommit(false);
    connection.setReadOnly(true);
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    this.start = connection.setSavepoint();
  }

  @Override
  public Dialect dialect() {
    return Dialect.POSTGRES;
  }

  @Override
  public String settings() {
    return TEXT_FORMS + "SET check_function_bodies = off";
  }

  @Override
  public List<Step> steps(List<String> schemas) throws SQLException {
    List<Step> steps = new ArrayList<>();
    try (PreparedStatement query = connection.prepareStatement(catalogQuery())) {
      Array names = connection.createArrayOf("text", schemas.toArray());
      query.setArray(1, names);
      query.setArray(2, names);
      try (ResultSet row = query.executeQuery()) {
        while (row.next()) {
          steps.add(step(row));
        }
      }
    }
    if (steps.stream().filter(step -> step.name().startsWith("schema ")).count()
        < Set.copyOf(schemas).size()) {
      throw HomeError.IMPORT_FAILED.error(
          "The source does not have all of the schemas " + schemas + ".");
    }
    return steps;
  }

  private Step step(ResultSet row) throws SQLException {
    String name = row.getString("name");
    List<String> needs = List.of((String[]) row.getArray("needs").getArray());
    if (row.getString("table_name") instanceof String table) {
      return new Step.Copy(
          name, needs, new PostgresRows(connection, table, row.getString("column_names")));
    }
    return row.getString("statement") instanceof String statement
        ? new Step.Define(name, needs, statement)
        : Step.Refuse.ofKind(name);
  }

  private static String catalogQuery() {
    try {
      return Resources.toString(
          Resources.getResource(PostgresOrigin.class, "postgres.sql"), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void recover() throws SQLException {
    connection.rollback(start);
  }
}
