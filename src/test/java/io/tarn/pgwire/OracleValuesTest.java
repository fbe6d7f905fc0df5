package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a client of PostgreSQL's protocol sees of Oracle's values and errors. */
class OracleValuesTest extends WithServer {
  @Test
  void anErrorHasItsNumberInItsTextAndKeepsItsState() throws SQLException {
    try (Connection connection = speakingOracle();
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute("SELECT 1 / 0 FROM dual"))
          .hasMessageContaining("ORA-01476: divisor is equal to zero")
          .isInstanceOfSatisfying(
              SQLException.class, error -> assertThat(error.getSQLState()).isEqualTo("22012"));
    }
  }

  @Test
  void parametersFollowOraclesRules() throws SQLException {
    try (Connection connection = speakingOracle();
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT NVL(?, 'absent'), ? / 2, ADD_MONTHS(?, 1) FROM dual")) {
      query.setString(1, "");
      query.setInt(2, 7);
      query.setTimestamp(3, Timestamp.valueOf("2024-02-29 10:00:00"));
      try (ResultSet row = query.executeQuery()) {
        assertThat(row.next()).isTrue();
        assertThat(List.of(row.getString(1), row.getString(2), row.getString(3)))
            .containsExactly("absent", "3.5", "2024-03-31 10:00:00");
      }
    }
  }

  private Connection speakingOracle() throws SQLException {
    Connection connection = clients.jdbc();
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET dialect = plsql");
    }
    return connection;
  }
}
