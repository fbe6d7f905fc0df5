package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DatabaseMetaData;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JdbcMetadataTest extends JdbcFixture {
  private DatabaseMetaData metadata;

  @BeforeEach
  void define() throws SQLException {
    metadata = connection.getMetaData();
    if (query("SELECT name FROM sys.tables").isEmpty()) {
      run(
          "CREATE SCHEMA shop",
          """
          CREATE TABLE shop.customers (id int IDENTITY CONSTRAINT pk_customers PRIMARY KEY, name nvarchar(40) NOT NULL)
          CREATE TABLE shop.orders (
            customer int CONSTRAINT fk_customer REFERENCES shop.customers ON DELETE CASCADE,
            amount decimal(9,2) DEFAULT 0, placed datetime, note varchar(max), twice AS amount * 2)
          CREATE INDEX by_time ON shop.orders (placed DESC, amount)\
          """,
          "CREATE VIEW shop.names AS SELECT name FROM shop.customers",
          "CREATE PROC shop.total @customer int, @sum money OUTPUT AS SELECT @sum = SUM(amount) FROM shop.orders",
          "CREATE FUNCTION shop.half(@n float) RETURNS float AS BEGIN RETURN @n / 2 END");
    }
  }

  @Test
  void theServerIsDescribed() throws SQLException {
    assertThat(metadata.getDatabaseMajorVersion()).isEqualTo(16);
    assertThat(metadata.getUserName()).isEqualTo("admin");
    assertThat(metadata.getMaxConnections()).isPositive();
    assertThat(rows(metadata.getCatalogs())).contains("main");
    assertThat(rows(metadata.getSchemas(), "TABLE_SCHEM")).contains("dbo", "shop");
    assertThat(rows(metadata.getTableTypes())).contains("TABLE", "VIEW");
    assertThat(rows(metadata.getTypeInfo(), "TYPE_NAME", "DATA_TYPE", "PRECISION"))
        .contains("int|4|10", "nvarchar|-9|4000", "datetime2|93|27");
    assertThat(connection.getSchema()).isEqualTo("dbo");
    assertThat(connection.isValid(10)).isTrue();
  }

  @Test
  void tablesAndColumnsAreListed() throws SQLException {
    assertThat(
            rows(
                metadata.getTables("main", "sh%", "%", new String[] {"TABLE", "VIEW"}),
                "TABLE_NAME",
                "TABLE_TYPE"))
        .containsExactly("customers|TABLE", "orders|TABLE", "names|VIEW");
    assertThat(
            rows(
                metadata.getColumns(null, "shop", "orders", "%"),
                "COLUMN_NAME",
                "DATA_TYPE",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "COLUMN_DEF",
                "IS_GENERATEDCOLUMN"))
        .containsExactly(
            "customer|4|int|10|0|null|NO",
            "amount|3|decimal|9|2|((0))|NO",
            "placed|93|datetime|23|3|null|NO",
            "note|12|varchar|2147483647|null|null|NO",
            "twice|2|numeric|11|2|null|YES");
    assertThat(
            rows(
                metadata.getColumns("main", null, "cust_mers", "id"),
                "IS_AUTOINCREMENT",
                "IS_NULLABLE"))
        .containsExactly("YES|NO");
  }

  @Test
  void keysAndIndexesAreListed() throws SQLException {
    assertThat(rows(metadata.getPrimaryKeys(null, "shop", "customers"), "COLUMN_NAME", "PK_NAME"))
        .containsExactly("id|pk_customers");
    String[] link = {
      "PKTABLE_NAME", "PKCOLUMN_NAME", "FKCOLUMN_NAME", "DELETE_RULE", "UPDATE_RULE", "FK_NAME"
    };
    assertThat(rows(metadata.getImportedKeys(null, "shop", "orders"), link))
        .containsExactly("customers|id|customer|0|3|fk_customer")
        .isEqualTo(rows(metadata.getExportedKeys(null, "shop", "customers"), link));
    assertThat(
            rows(
                metadata.getIndexInfo(null, "shop", "orders", false, true),
                "INDEX_NAME",
                "COLUMN_NAME",
                "ASC_OR_DESC"))
        .containsSubsequence("by_time|placed|D", "by_time|amount|A");
    assertThat(
            rows(metadata.getBestRowIdentifier(null, "shop", "customers", 0, true), "COLUMN_NAME"))
        .containsExactly("id");
    assertThat(rows(metadata.getVersionColumns(null, "shop", "customers"))).isEmpty();
  }

  @Test
  void routinesAndParametersAreListed() throws SQLException {
    assertThat(rows(metadata.getProcedures(null, "shop", "tot%"), "PROCEDURE_NAME"))
        .singleElement()
        .asString()
        .startsWith("total");
    assertThat(rows(metadata.getFunctions(null, "shop", "half"), "FUNCTION_NAME"))
        .singleElement()
        .asString()
        .startsWith("half");
    assertThat(
            rows(
                metadata.getProcedureColumns(null, "shop", "total", "%"),
                "COLUMN_NAME",
                "COLUMN_TYPE",
                "TYPE_NAME"))
        .containsExactly("@RETURN_VALUE|5|int", "@customer|1|int", "@sum|2|money");
  }

  @Test
  void aStatementsParametersTakeTheTypesAroundThem() throws SQLException {
    assertThat(parameterTypes("INSERT shop.orders (amount, placed) VALUES (?, ?)"))
        .containsExactly("decimal(9)", "datetime(23)");
    assertThat(parameterTypes("UPDATE shop.customers SET name = ? WHERE id IN (?, 2)"))
        .containsExactly("nvarchar(40)", "int(10)");
    assertThat(parameterTypes("{call shop.total(?, ?)}")).containsExactly("int(10)", "money(19)");
  }

  private List<String> parameterTypes(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      ParameterMetaData parameters = statement.getParameterMetaData();
      List<String> types = new ArrayList<>();
      for (int i = 1; i <= parameters.getParameterCount(); i++) {
        types.add(parameters.getParameterTypeName(i) + "(" + parameters.getPrecision(i) + ")");
      }
      return types;
    }
  }
}
