package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import org.junit.jupiter.api.Test;

/** Oracle's SQL and its transactions, for PostgreSQL's clients. */
class OracleDialectTest extends WithServer {
  private Connection connect() throws SQLException {
    Connection connection = clients.jdbc();
    run(connection, "SET dialect = plsql");
    return connection;
  }

  private static void run(Connection connection, String sql) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static String value(Connection connection, String sql) throws SQLException {
    try (var statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      assertThat(rows.next()).isTrue();
      return rows.getString(1);
    }
  }

  @Test
  void changesWaitForCommitAndSurviveAnError() throws SQLException {
    try (Connection writer = connect();
        Connection reader = connect()) {
      run(writer, "CREATE TABLE waiting (id NUMBER PRIMARY KEY)");
      run(writer, "INSERT INTO waiting VALUES (1)");
      assertThatThrownBy(() -> run(writer, "INSERT INTO waiting VALUES (1)"))
          .hasFieldOrPropertyWithValue("SQLState", "23505");
      assertThat(value(reader, "SELECT COUNT(*) FROM waiting")).isEqualTo("0");
      run(writer, "COMMIT");
      assertThat(value(reader, "SELECT COUNT(*) FROM waiting")).isEqualTo("1");
    }
  }

  @Test
  void aDriverRunsItsOwnTransactionsAndParameters() throws SQLException {
    try (Connection connection = connect()) {
      run(connection, "CREATE TABLE notes (id NUMBER, note VARCHAR2(9), day DATE)");
      connection.setAutoCommit(false);
      try (var insert = connection.prepareStatement("INSERT INTO notes VALUES (?, ?, ?)")) {
        for (int id = 1; id <= 7; id++) {
          insert.setInt(1, id);
          insert.setString(2, id == 1 ? "" : "n" + id);
          insert.setTimestamp(3, Timestamp.valueOf("2024-02-29 13:05:0" + id));
          assertThat(insert.executeUpdate()).isEqualTo(1);
        }
      }
      connection.commit();
      run(connection, "DELETE FROM notes");
      connection.rollback();
      try (var query =
          connection.prepareStatement(
              "SELECT TO_CHAR(day, 'HH24:MI:SS') FROM notes WHERE id <= ? AND note IS NULL AND ROWNUM <= ?")) {
        query.setInt(1, 2);
        query.setLong(2, 1);
        ResultSet rows = query.executeQuery();
        assertThat(rows.next()).isTrue();
        assertThat(rows.getString(1)).isEqualTo("13:05:01");
      }
    }
  }

  @Test
  void cursorsArriveAsResultSets() throws SQLException {
    // Otherwise the driver cuts a block at its semicolons.
    try (Connection connection = clients.jdbc("preferQueryMode=simple")) {
      run(connection, "SET dialect = plsql");
      run(
          connection,
          """
          CREATE PROCEDURE squares (most NUMBER, found OUT SYS_REFCURSOR) IS BEGIN
            OPEN found FOR SELECT LEVEL * LEVEL FROM dual CONNECT BY LEVEL <= most ORDER BY 1 DESC;
          END;
          """);
      run(
          connection,
          """
          CREATE PROCEDURE returned IS found SYS_REFCURSOR; BEGIN
            squares(2, found);
            DBMS_SQL.RETURN_RESULT(found);
          END;
          """);
      assertThat(value(connection, "BEGIN squares(3, :found); END;")).isEqualTo("9");
      assertThat(value(connection, "CALL returned()")).isEqualTo("4");
    }
    try (Connection connection = clients.jdbc()) {
      assertThat(value(connection, "CALL squares(4, NULL)")).isEqualTo("16");
      assertThat(value(connection, "CALL returned()")).isEqualTo("4");
    }
  }

  @Test
  void psqlIsToldWhatEachStatementDid() throws IOException {
    assertThat(
            clients
                .psql(
                    "SET dialect = plsql;\nCREATE TABLE told (n NUMBER);\nINSERT INTO told VALUES (1);\nROLLBACK;\nSELECT COUNT(*) FROM told;",
                    "-At")
                .succeeded())
        .isEqualTo("SET\nCREATE TABLE\nINSERT 0 1\nROLLBACK\n0\n");
  }
}
