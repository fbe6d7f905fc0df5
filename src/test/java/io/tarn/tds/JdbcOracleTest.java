package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Oracle's transactions, for SQL Server's clients. */
class JdbcOracleTest extends JdbcFixture {
  @Test
  void changesWaitForCommit() throws SQLException {
    run(
        "SET dialect = plsql",
        "CREATE TABLE waiting (id NUMBER(4))",
        "INSERT INTO waiting VALUES (1)");
    try (Connection reader = connect("")) {
      assertThat(query(reader, "SELECT id FROM waiting")).isEmpty();
      run("COMMIT", "DELETE FROM waiting", "ROLLBACK");
      assertThat(query(reader, "SELECT id FROM waiting")).containsExactly("1");
    }
  }

  @Test
  void cursorsArriveAsResultSets() throws SQLException {
    run(
        "SET dialect = plsql",
        """
        CREATE PROCEDURE squares (most NUMBER, found OUT SYS_REFCURSOR) IS BEGIN
          OPEN found FOR SELECT LEVEL * LEVEL FROM dual CONNECT BY LEVEL <= most ORDER BY 1 DESC;
        END;
        """,
        """
        CREATE PROCEDURE returned IS found SYS_REFCURSOR; BEGIN
          squares(2, found);
          DBMS_SQL.RETURN_RESULT(found);
        END;
        """);
    assertThat(query("BEGIN squares(2, :found); END;")).containsExactly("4", "1");
    run("SET dialect = tsql");
    assertThat(query("EXEC squares 3")).containsExactly("9", "4", "1");
    assertThat(query("EXEC returned")).containsExactly("4", "1");
  }

  @Test
  void whatAProcedureLeavesOpenEndsWithItsCall() throws SQLException {
    run(
        "SET dialect = plsql",
        "CREATE TABLE steps (id NUMBER(4))",
        """
        CREATE PROCEDURE step (first NUMBER, divisor NUMBER) IS BEGIN
          INSERT INTO steps VALUES (0);
          ROLLBACK;
          INSERT INTO steps VALUES (first);
          COMMIT;
          INSERT INTO steps VALUES (first + 1);
          INSERT INTO steps VALUES (first + 2 / divisor);
        END;
        """,
        "SET dialect = tsql",
        "EXEC step 10, 1");
    assertThatThrownBy(() -> run("EXEC step 20, 0")).isInstanceOf(SQLException.class);
    assertThat(query("SELECT @@TRANCOUNT")).containsExactly("0");
    try (Connection reader = connect("")) {
      assertThat(query(reader, "SELECT id FROM steps ORDER BY id"))
          .containsExactly("10", "11", "12", "20");
    }
  }
}
