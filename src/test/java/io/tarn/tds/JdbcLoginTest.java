package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.sqlserver.jdbc.SQLServerConnectionPoolDataSource;
import io.tarn.server.ServerLimits;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcLoginTest extends JdbcFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "encrypt=true",
        "encrypt=false",
        "packetSize=512",
        "encrypt=false;packetSize=32767"
      })
  void everyModeCarriesLongMessagesBothWays(String properties) throws SQLException {
    try (Connection other = connect(properties)) {
      String text = "é".repeat(50_000);
      assertThat(query(other, "SELECT N'" + text + "'")).containsExactly(text);
    }
  }

  @Test
  void strictEncryptionChecksTheCertificate() throws SQLException {
    try (Connection strict = connect("encrypt=strict;serverCertificate=" + server.certificate())) {
      assertThat(query(strict, "SELECT SYSTEM_USER")).containsExactly("admin");
    }
  }

  @Test
  void aServerThatRequiresTlsEncryptsMoreThanTheLogin() throws IOException, SQLException {
    try (TestServer strict = new TestServer(new TdsDoor(), ServerLimits.DEFAULT, true);
        Connection other = DriverManager.getConnection(url(strict) + "encrypt=false")) {
      assertThat(query(other, "SELECT 1")).containsExactly("1");
    }
  }

  @Test
  void aWrongPasswordOrDatabaseIsRefusedByItsNumber() {
    assertThatThrownBy(() -> connect("password=wrong"))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(18456));
    assertThatThrownBy(() -> connect("connectRetryCount=0;databaseName=nowhere"))
        .hasMessageContaining("Cannot open database \"nowhere\"");
  }

  @Test
  void theClientIsToldItsDatabase() throws SQLException {
    run("CREATE DATABASE sales");
    try (Connection other = connect("databaseName=sales")) {
      assertThat(other.getCatalog()).isEqualTo("sales");
      assertThat(query(other, "SELECT DB_NAME()")).containsExactly("sales");
      assertThat(query(other, "USE master SELECT DB_NAME()")).containsExactly("main");
      assertThat(other.getCatalog()).isEqualTo("main");
    }
  }

  @Test
  void aPoolGetsItsConnectionBackAsNew() throws SQLException {
    run("CREATE DATABASE pooled", "CREATE TABLE kept (id int)");
    var source = new SQLServerConnectionPoolDataSource();
    source.setURL(url(server));
    var pooled = source.getPooledConnection();
    String state =
        "SELECT @@SPID, DB_NAME(), @@DATEFIRST, @@TRANCOUNT, OBJECT_ID('tempdb..#t'), SESSION_CONTEXT(N'k'),"
            + " APPLOCK_MODE('public', 'r', 'Session'), (SELECT COUNT(*) FROM main.dbo.kept)";
    List<String> fresh;
    try (Connection first = pooled.getConnection()) {
      fresh = query(first, state);
      assertThat(
              query(
                  first,
                  """
                  SET NOCOUNT ON CREATE TABLE #t (a int) SET DATEFIRST 3 EXEC sp_set_session_context 'k', 1
                  EXEC sp_getapplock 'r', 'Exclusive', 'Session' BEGIN TRAN INSERT kept VALUES (1) USE pooled
                  """
                      + state))
          .isNotEqualTo(fresh);
    }
    try (Connection second = pooled.getConnection()) {
      assertThat(query(second, state)).isEqualTo(fresh);
    }
    pooled.close();
  }
}
