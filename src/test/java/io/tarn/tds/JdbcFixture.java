package io.tarn.tds;

import io.tarn.server.TestServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** A server for a class of tests, and for each test a connection of Microsoft's JDBC driver. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class JdbcFixture {
  TestServer server;
  Connection connection;

  @BeforeAll
  void startServer() throws IOException {
    server = new TestServer(new TdsDoor());
  }

  @AfterAll
  void stopServer() throws IOException {
    server.close();
  }

  @BeforeEach
  void openConnection() throws SQLException {
    connection = connect("");
  }

  @AfterEach
  void closeConnection() throws SQLException {
    connection.close();
  }

  static String url(TestServer server) {
    return "jdbc:sqlserver://%s:%d;user=admin;password=%s;trustServerCertificate=true;"
        .formatted(TestServer.HOST, server.port(), TestServer.PASSWORD);
  }

  Connection connect(String properties) throws SQLException {
    return DriverManager.getConnection(url(server) + properties);
  }

  void run(String... batches) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String batch : batches) {
        var _ = outcomes(statement, statement.execute(batch));
      }
    }
  }

  /** Each row, with {@code |} between its values. */
  List<String> query(String sql) throws SQLException {
    return query(connection, sql);
  }

  static List<String> query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  /** The named columns of each row, or else all. */
  static List<String> rows(ResultSet result, String... columns) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      int width = columns.length == 0 ? result.getMetaData().getColumnCount() : columns.length;
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < width; i++) {
          values.add(columns.length == 0 ? result.getString(i + 1) : result.getString(columns[i]));
        }
        rows.add(String.join("|", values));
      }
      return rows;
    }
  }

  /** The rows of each result set, and each count after {@code #}, in their order. */
  static List<String> outcomes(Statement statement, boolean startsWithRows) throws SQLException {
    List<String> outcomes = new ArrayList<>();
    for (boolean isRows = startsWithRows;
        isRows || statement.getUpdateCount() >= 0;
        isRows = statement.getMoreResults()) {
      outcomes.add(
          isRows ? rows(statement.getResultSet()).toString() : "#" + statement.getUpdateCount());
    }
    return outcomes;
  }
}
