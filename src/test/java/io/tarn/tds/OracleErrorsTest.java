package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** What a client of SQL Server's protocol sees of Oracle's errors. */
class OracleErrorsTest extends JdbcFixture {
  @Test
  void theNumberIsInTheText() throws SQLException {
    run("SET dialect plsql");
    assertThatThrownBy(() -> query("SELECT * FROM missing"))
        .hasMessageStartingWith("ORA-00942: table or view");
    assertThatThrownBy(() -> run("BEGIN RAISE_APPLICATION_ERROR(-20001, 'no {0} cuts'); END;"))
        .hasMessage("ORA-20001: no {0} cuts");
  }
}
