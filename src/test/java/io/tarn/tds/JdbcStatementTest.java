package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.sqlserver.jdbc.SQLServerException;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JdbcStatementTest extends JdbcFixture {
  @Test
  void aBatchGivesItsResultsCountsAndMessagesInOrder() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      boolean first =
          statement.execute(
              """
              CREATE TABLE #t (a int) INSERT #t VALUES (1), (2) PRINT 'hello' SELECT a FROM #t ORDER BY a
              UPDATE #t SET a = 3 WHERE a = 1 DELETE #t OUTPUT deleted.a WHERE a = 2
              SET NOCOUNT ON DELETE #t SELECT a FROM #t\
              """);
      assertThat(outcomes(statement, first)).containsExactly("#2", "[1, 2]", "#1", "[2]", "[]");
      assertThat(statement.getWarnings().getMessage()).isEqualTo("hello");
    }
  }

  @Test
  void aRepeatedBatchFollowsTheCatalogAndTheSettings() throws SQLException {
    String batch =
        "DECLARE @t TABLE (a int) SELECT \"a\", (SELECT COUNT(*) FROM @t) FROM repeated INSERT @t VALUES (1)";
    run("SELECT 1 AS a INTO repeated");
    assertThat(List.of(query(batch), query(batch))).containsOnly(List.of("1|0"));
    run("DROP TABLE repeated", "SELECT 'b' AS a INTO repeated");
    assertThat(query(batch)).containsExactly("b|0");
    run("SET QUOTED_IDENTIFIER OFF");
    assertThat(query(batch)).containsExactly("a|0");
  }

  @Test
  void aCountIsNotTakenForThatOfTheRowsBeforeIt() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      String batch =
          "DECLARE @t TABLE (a int) SET NOCOUNT ON SELECT 5 SET NOCOUNT OFF INSERT @t VALUES (1)";
      assertThat(outcomes(statement, statement.execute(batch))).containsExactly("[5]", "#1");
    }
  }

  @Test
  void anErrorSaysWhereItArose() throws SQLException {
    run("CREATE PROC failing AS\nSET NOCOUNT ON\nRAISERROR('no %s', 16, 7, 'luck')");
    assertThatThrownBy(() -> run("EXEC failing"))
        .isInstanceOfSatisfying(
            SQLServerException.class,
            e ->
                assertThat(e.getSQLServerError())
                    .extracting(
                        "errorMessage",
                        "errorNumber",
                        "errorSeverity",
                        "errorState",
                        "procedureName",
                        "lineNumber")
                    .containsExactly("no luck", 50000, 16, 7, "failing", 3L));
  }

  @Test
  void anErrorAmongTheRowsLeavesTheConnectionUsable() throws SQLException {
    assertThatThrownBy(
            () -> query("SELECT 'a', 1 / (300000 - value) FROM GENERATE_SERIES(1, 400000)"))
        .hasMessageContaining("Divide by zero");
    assertThat(query("SELECT 1")).containsExactly("1");
  }

  @Test
  void aPreparedStatementGoesThroughAllItsStages() throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement("SELECT ? + 1, ?")) {
      for (int i = 0; i < 5; i++) {
        statement.setInt(1, i);
        statement.setString(2, "x".repeat(i));
        assertThat(rows(statement.executeQuery())).containsExactly((i + 1) + "|" + "x".repeat(i));
      }
    }
  }

  @Test
  void aCallGivesResultsOutputsAndItsStatus() throws SQLException {
    run(
        """
        CREATE PROC doubled @n int, @twice decimal(9,2) OUTPUT, @note nvarchar(max) = N'none' OUTPUT AS
        SELECT @n SELECT @twice = @n * 2, @note += N'!' RETURN 42\
        """);
    try (CallableStatement call = connection.prepareCall("{? = call doubled(?, ?, ?)}")) {
      for (int i = 0; i < 4; i++) {
        call.registerOutParameter(1, Types.INTEGER);
        call.setInt("n", i);
        call.registerOutParameter(3, Types.DECIMAL, 2);
        call.setString(4, "日本");
        call.registerOutParameter(4, Types.NVARCHAR);
        assertThat(rows(call.executeQuery())).containsExactly(Integer.toString(i));
        assertThat(List.of(call.getInt(1), call.getBigDecimal(3), call.getString(4)))
            .containsExactly(42, BigDecimal.valueOf(i * 200L, 2), "日本!");
      }
    }
  }

  @Test
  void aBatchOfCallsCountsEachAndGoesOnAfterAnError() throws SQLException {
    run("CREATE TABLE batched (id int PRIMARY KEY)");
    try (PreparedStatement insert = connection.prepareStatement("INSERT batched VALUES (?)")) {
      for (int id : List.of(1, 2, 2, 3)) {
        insert.setInt(1, id);
        insert.addBatch();
      }
      assertThatThrownBy(insert::executeBatch)
          .isInstanceOfSatisfying(
              BatchUpdateException.class,
              e ->
                  assertThat(e.getUpdateCounts())
                      .containsExactly(1, 1, Statement.EXECUTE_FAILED, 1));
    }
    try (Statement statement = connection.createStatement()) {
      statement.addBatch("UPDATE batched SET id += 10");
      statement.addBatch("DELETE batched WHERE id = 11");
      assertThat(statement.executeBatch()).containsExactly(3, 1);
    }
  }

  @Test
  void aTriggersCountIsNotTakenForTheStatements() throws SQLException {
    run(
        "CREATE TABLE watched (id int IDENTITY(5, 1), a int) CREATE TABLE seen (a int)",
        "CREATE TRIGGER watching ON watched AFTER INSERT AS INSERT seen VALUES (1), (2), (3)");
    try (Statement statement = connection.createStatement();
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT watched VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
      assertThat(statement.executeUpdate("INSERT watched VALUES (1)")).isEqualTo(1);
      run("DROP TRIGGER watching");
      insert.setInt(1, 2);
      assertThat(insert.executeUpdate()).isEqualTo(1);
      assertThat(rows(insert.getGeneratedKeys())).containsExactly("6");
    }
  }

  @Test
  void transactionsCommitAndRollBack() throws SQLException {
    run("CREATE TABLE ledger (id int)");
    connection.setAutoCommit(false);
    run("INSERT ledger VALUES (1)");
    Savepoint point = connection.setSavepoint();
    run("INSERT ledger VALUES (2)");
    connection.rollback(point);
    try (Connection other = connect("")) {
      assertThat(query(other, "SELECT id FROM ledger")).isEmpty();
      connection.commit();
      run("INSERT ledger VALUES (3)");
      connection.rollback();
      assertThat(query(other, "SELECT id FROM ledger")).containsExactly("1");
    }
  }

  @Test
  void aTimeoutCancelsTheRequest() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      assertThatThrownBy(() ->
              statement.execute(
                  "BEGIN TRY WHILE 1 = 1 SET NOCOUNT ON END TRY BEGIN CATCH END CATCH"))
          .isInstanceOf(SQLTimeoutException.class);
    }
    assertThat(query("SELECT 1")).containsExactly("1");
  }

  @Test
  void aResultCanBeCancelledWhileItIsRead() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery("SELECT value FROM GENERATE_SERIES(1, 2000000000)")) {
      assertThat(rows.next()).isTrue();
      statement.cancel();
    }
    assertThat(query("SELECT 1")).containsExactly("1");
  }

  @Test
  void columnsAreDescribedAsTheyWereDeclared() throws SQLException {
    run(
        "CREATE TABLE described (id int IDENTITY, name varchar(10) NOT NULL, a numeric(5,1), b decimal(9,2), c ntext)");
    try (PreparedStatement statement = connection.prepareStatement("SELECT * FROM described")) {
      ResultSetMetaData columns = statement.getMetaData();
      List<String> described = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        described.add(
            "%s %s(%d) %s %s"
                .formatted(
                    columns.getColumnName(i),
                    columns.getColumnTypeName(i),
                    columns.getPrecision(i),
                    columns.isNullable(i) == ResultSetMetaData.columnNullable,
                    columns.isAutoIncrement(i)));
      }
      assertThat(described)
          .containsExactly(
              "id int(10) false true",
              "name varchar(10) false false",
              "a numeric(5) true false",
              "b decimal(9) true false",
              "c ntext(1073741823) true false");
    }
  }
}
