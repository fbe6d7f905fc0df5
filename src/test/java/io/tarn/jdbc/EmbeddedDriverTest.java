package io.tarn.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.ir.Dialect;
import io.tarn.ir.lake.Network;
import io.tarn.session.Home;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EmbeddedDriverTest {
  @TempDir Path folder;

  private String url(String options) {
    return "jdbc:tarn:" + folder.resolve("a home") + options;
  }

  private static String value(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      assertThat(row.next()).isTrue();
      return row.getString(1);
    }
  }

  private void runScript(String options, String sql) throws IOException, SQLException {
    TarnDriver.runScript(url(options), Files.writeString(folder.resolve("script.sql"), sql));
  }

  @Test
  void aProcedureIsTestedAndItsWorkRolledBack() throws Exception {
    runScript(
        "",
        """
        CREATE TABLE account (id int PRIMARY KEY, balance decimal(9,2)) INSERT account VALUES (1, 10)
        GO
        CREATE PROC pay @id int, @amount decimal(9,2), @left decimal(9,2) OUTPUT AS
        UPDATE account SET @left = balance = balance - @amount WHERE id = @id
        IF @left < 0 THROW 50001, 'Overdrawn.', 1
        """);
    try (Connection connection = DriverManager.getConnection(url(""));
        CallableStatement pay = connection.prepareCall("{call pay(?, ?, ?)}")) {
      connection.setAutoCommit(false);
      pay.setInt(1, 1);
      pay.setBigDecimal(2, new BigDecimal("7.50"));
      pay.registerOutParameter(3, Types.DECIMAL, 2);
      pay.execute();
      assertThat(pay.getBigDecimal(3)).isEqualTo("2.50");
      assertThatThrownBy(
              () -> {
                pay.execute();
                pay.getMoreResults();
              })
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(50001));
      assertThat(connection.getMetaData().getTables(null, "dbo", "account", null).next()).isTrue();
    }
    // The last connection has let go of the home.
    Home.open(
            folder.resolve("a home"),
            List.of(),
            Network.NONE,
            Map.of(),
            () -> {
              throw new IllegalStateException("the home is still open");
            })
        .close();
    try (Connection connection = DriverManager.getConnection(url(";dialect=postgres"))) {
      assertThat(value(connection, "SELECT balance FROM account")).isEqualTo("10.00");
    }
  }

  @Test
  void allDialectsShareOneHomeAndItsMounts() throws Exception {
    Files.writeString(folder.resolve("a.csv"), "7\n");
    try (Connection first = DriverManager.getConnection(url(";mount=s3://lake=" + folder))) {
      runScript("", "CREATE TABLE t (n int) COPY INTO t FROM 's3://lake/a.csv'");
      for (Dialect dialect : Dialect.values()) {
        try (Connection connection = DriverManager.getConnection(url(";dialect=" + dialect.id()))) {
          assertThat(value(connection, "SELECT n FROM t")).as(dialect.id()).isEqualTo("7");
        }
      }
      assertThat(value(first, "SELECT COUNT(*) FROM tarn.sessions")).isEqualTo("1");
      assertThatThrownBy(() -> DriverManager.getConnection(url(";mount=s3://other=" + folder)))
          .hasMessageContaining("other mounts");
    }
  }

  @Test
  void largeValuesPassAndATimeOutCancels() throws Exception {
    String large = "é".repeat(700_000);
    for (String[] kind :
        new String[][] {{"tsql", "WAITFOR DELAY '01:00'"}, {"postgres", "SELECT pg_sleep(3600)"}}) {
      try (Connection connection = DriverManager.getConnection(url(";dialect=" + kind[0]));
          PreparedStatement echo = connection.prepareStatement("SELECT ?");
          Statement slow = connection.createStatement()) {
        slow.setQueryTimeout(1);
        assertThatThrownBy(() -> slow.execute(kind[1])).isInstanceOf(SQLException.class);
        echo.setString(1, large);
        ResultSet row = echo.executeQuery();
        assertThat(row.next() && row.getString(1).equals(large)).isTrue();
      }
    }
  }

  @Test
  void aUserHasOnlyItsOwnRights() throws Exception {
    runScript("", "CREATE TABLE t (n int) CREATE LOGIN ann WITH PASSWORD = 'Test-only-1'");
    try (Connection ann = DriverManager.getConnection(url(""), "ann", "")) {
      assertThatThrownBy(() -> value(ann, "SELECT n FROM t"))
          .hasMessageContaining("permission was denied");
    }
    assertThatThrownBy(() -> DriverManager.getConnection(url(";dialect=postgres;user=nobody")))
        .hasMessageContaining("nobody");
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> DriverManager.getConnection("jdbc:tarn:"))
        .hasMessageContaining("jdbc:tarn:HOME");
    assertThatThrownBy(() -> DriverManager.getConnection(url(";dialekt=tsql")))
        .hasMessageContaining("'dialekt'");
    assertThatThrownBy(() -> DriverManager.getConnection(url(";dialect=cobol")))
        .hasMessageContaining("'cobol'");
    assertThatThrownBy(() -> DriverManager.getConnection(url(";dialect=postgres;database=none")))
        .hasMessageContaining("none");
    assertThatThrownBy(() -> runScript("", "\nSELECT nothing"))
        .hasMessageContaining("script.sql:2:8");
  }
}
