package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.ir.Dialect;
import io.tarn.pgwire.Clients;
import io.tarn.pgwire.PostgresDoor;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.CallableStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What other dialects have made, as SQL Server's clients see it. */
class JdbcDialectTest extends JdbcFixture {
  private void definePostgres(String script) throws IOException {
    Clients.Run run =
        new Clients(server.listen(new PostgresDoor(Dialect.POSTGRES)))
            .psql(script, "-q", "-vON_ERROR_STOP=1");
    assertThat(run.succeeded()).isEmpty();
  }

  @Test
  void aPlpgsqlProcedureIsListedAndCalled() throws IOException, SQLException {
    definePostgres(
        """
        CREATE PROCEDURE add_to(step int, INOUT total numeric, OUT note text) LANGUAGE plpgsql AS $$
        BEGIN RAISE NOTICE 'adding %', step; total := total + step; note := 'é' || total; END $$;
        CREATE FUNCTION upto(n int) RETURNS TABLE (i int) LANGUAGE sql AS 'SELECT generate_series(1, n)';
        """);
    assertThat(
            rows(
                connection.getMetaData().getProcedureColumns(null, "dbo", "add_to", "%"),
                "COLUMN_NAME",
                "TYPE_NAME"))
        .containsExactly("@RETURN_VALUE|int", "@step|int", "@total|numeric", "@note|varchar");
    assertThat(
            query(
                "SELECT ROUTINE_NAME, ROUTINE_TYPE, DATA_TYPE FROM INFORMATION_SCHEMA.ROUTINES ORDER BY 1"))
        .containsExactly("add_to|PROCEDURE|null", "upto|FUNCTION|TABLE");
    assertThat(query("SELECT name FROM sys.columns WHERE object_id = OBJECT_ID('upto')"))
        .hasSize(1);
    try (CallableStatement call = connection.prepareCall("{call add_to(?, ?, ?)}")) {
      call.setInt("step", 2);
      call.setBigDecimal("total", new BigDecimal("1.50"));
      call.registerOutParameter("total", Types.DECIMAL, 2);
      call.registerOutParameter("note", Types.VARCHAR);
      call.execute();
      assertThat(call.getBigDecimal("total") + call.getString("note")).isEqualTo("3.50é3.50");
      assertThat(call.getWarnings().getMessage()).contains("adding 2");
    }
  }

  @Test
  void otherDialectsTypesGoAsTheNearest() throws IOException, SQLException {
    definePostgres(
        """
        CREATE TABLE nearest AS SELECT true AS yes, 1.2345::numeric AS exact, ARRAY[1, 2] AS list, '{"a":1}'::jsonb AS document,
          interval '1 day' AS span, timestamptz '2024-01-01 10:00+02' AS moment, 'infinity'::date AS never;
        """);
    try (Statement statement = connection.createStatement()) {
      ResultSet result =
          statement.executeQuery("SELECT yes, exact, list, document, span, moment FROM nearest");
      List<String> types = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        types.add(result.getMetaData().getColumnTypeName(i));
      }
      assertThat(types)
          .containsExactly("bit", "numeric", "nvarchar", "nvarchar", "nvarchar", "datetimeoffset");
      assertThat(rows(result))
          .containsExactly("1|1.2345|{1,2}|{\"a\": 1}|1 day|2024-01-01 08:00:00.000000 +00:00");
    }
    assertThatThrownBy(() -> query("SELECT yes, never FROM nearest"))
        .hasMessageContaining("not a valid instance of data type date");
    assertThat(query("SELECT 1")).containsExactly("1");
  }
}
