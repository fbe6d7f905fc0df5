package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import com.microsoft.sqlserver.jdbc.SQLServerDataTable;
import com.microsoft.sqlserver.jdbc.SQLServerPreparedStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class JdbcBulkTest extends JdbcFixture {
  private void copy(String query, String table, Consumer<SQLServerBulkCopyOptions> choices)
      throws SQLException {
    SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
    choices.accept(options);
    try (Connection reader = connect("");
        Statement source = reader.createStatement();
        SQLServerBulkCopy copy = new SQLServerBulkCopy(connection)) {
      copy.setBulkCopyOptions(options);
      copy.setDestinationTableName(table);
      copy.writeToServer(source.executeQuery(query));
    }
  }

  @Test
  void manyRowsAreStreamedIntoATable() throws SQLException {
    run("CREATE TABLE many (id int NOT NULL PRIMARY KEY, name nvarchar(20), amount decimal(9,2))");
    copy(
        "SELECT value, CONCAT(N'row ', value), value / 100.0 FROM GENERATE_SERIES(1, 30000)",
        "many",
        _ -> {});
    assertThat(query("SELECT COUNT(*), MAX(name), SUM(amount) FROM many"))
        .containsExactly("30000|row 9999|4500150.00");
  }

  @Test
  void aLoadThatBreaksAConstraintLeavesNothing() throws SQLException {
    run("CREATE TABLE checked (id int CHECK (id <> 20000))");
    assertThatThrownBy(
            () -> copy("SELECT value FROM GENERATE_SERIES(1, 60000)", "checked", _ -> {}))
        .hasMessageContaining("CHECK constraint");
    assertThat(query("SELECT COUNT(*) FROM checked")).containsExactly("0");
  }

  @Test
  void optionsDecideOnIdentitiesNullsAndTriggers() throws SQLException {
    run(
        "CREATE TABLE chosen (id int IDENTITY, a int DEFAULT 7) CREATE TABLE fired (id int)",
        "CREATE TRIGGER firing ON chosen AFTER INSERT AS INSERT fired SELECT id FROM inserted");
    String row = "SELECT 50, CAST(NULL AS int)";
    copy(row, "chosen", _ -> {});
    copy(
        row,
        "chosen",
        options -> {
          options.setKeepIdentity(true);
          options.setKeepNulls(true);
          options.setFireTriggers(true);
        });
    assertThat(query("SELECT * FROM chosen ORDER BY id")).containsExactly("1|7", "50|null");
    assertThat(query("SELECT * FROM fired")).containsExactly("50");
  }

  @Test
  void aBatchOfInsertsCanGoAsABulkLoad() throws SQLException {
    run("CREATE TABLE inserted_in_bulk (id int, name varchar(5))");
    try (Connection other = connect("useBulkCopyForBatchInsert=true");
        PreparedStatement insert =
            other.prepareStatement("INSERT INTO inserted_in_bulk VALUES (?, ?)")) {
      for (int id = 1; id <= 2; id++) {
        insert.setInt(1, id);
        insert.setString(2, "é" + id);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).hasSize(2);
    }
    assertThat(query("SELECT * FROM inserted_in_bulk ORDER BY id")).containsExactly("1|é1", "2|é2");
  }

  @Test
  void aTableIsPassedAsAnArgument() throws SQLException {
    run(
        "CREATE TYPE dbo.Lines AS TABLE (id int PRIMARY KEY, name varchar(5)) CREATE TABLE taken (id int, name varchar(5))",
        "CREATE PROC take @lines dbo.Lines READONLY AS INSERT taken SELECT * FROM @lines");
    SQLServerDataTable lines = new SQLServerDataTable();
    lines.addColumnMetadata("id", Types.INTEGER);
    lines.addColumnMetadata("name", Types.NVARCHAR);
    lines.addRow(1, "日本");
    lines.addRow(2, null);
    try (PreparedStatement call = connection.prepareStatement("EXEC take ?")) {
      for (int i = 0; i < 3; i++) {
        call.unwrap(SQLServerPreparedStatement.class).setStructured(1, "dbo.Lines", lines);
        assertThat(outcomes(call, call.execute())).containsExactly("#2");
      }
      lines.addRow(2, "again");
      call.unwrap(SQLServerPreparedStatement.class).setStructured(1, "dbo.Lines", lines);
      assertThatThrownBy(call::execute).hasMessageContaining("PRIMARY KEY");
    }
    assertThat(query("SELECT id, name, COUNT(*) FROM taken GROUP BY id, name ORDER BY id"))
        .containsExactly("1|日本|3", "2|null|3");
  }
}
