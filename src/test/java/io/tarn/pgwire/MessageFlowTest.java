package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which messages answer which. */
class MessageFlowTest extends WithServer {
  private static final short NONE = 0;

  private RawClient client;

  @BeforeEach
  void connect() throws IOException {
    client = loggedIn();
  }

  @AfterEach
  void disconnect() throws IOException {
    client.close();
  }

  @Test
  void aSimpleQueryEndsAtItsFirstError() throws IOException {
    assertThat(client.query("SELECT 1; SELECT 2"))
        .isEqualTo("T, D:1, C:SELECT 1, T, D:2, C:SELECT 1, Z:I");
    assertThat(client.query("SELECT 1; SELECT 1 / 0; SELECT 2"))
        .isEqualTo("T, D:1, C:SELECT 1, E:22012, Z:I");
    assertThat(client.query(" ; -- nothing")).isEqualTo("I, Z:I");
  }

  @Test
  void theStatusAndSettingsFollowTheTransaction() throws IOException {
    assertThat(client.query("BEGIN; SET application_name = 'a'"))
        .isEqualTo("C:BEGIN, C:SET, S:application_name a, Z:T");
    assertThat(client.query("SELECT 1 / 0")).startsWith("E:22012").endsWith("Z:E");
    assertThat(client.query("SELECT 1")).isEqualTo("E:25P02, Z:E");
    assertThat(client.query("COMMIT")).startsWith("C:ROLLBACK").endsWith("Z:I");
    assertThat(client.query("SHOW application_name")).isEqualTo("T, D:, C:SHOW, Z:I");
  }

  @Test
  void anErrorUndoesAPipelineAndSkipsToItsSync() throws IOException {
    client.query("CREATE TABLE piped (n int)");
    for (String sql :
        List.of("INSERT INTO piped VALUES (1)", "SELEC", "INSERT INTO piped VALUES (2)")) {
      client.open("", sql);
      client.send('E', "", 0);
    }
    client.send('S');
    client.open("", "SELECT count(*) FROM piped");
    client.send('E', "", 0);

    assertThat(client.untilReady()).isEqualTo("1, 2, C:INSERT 0 1, E:42601, Z:I");
    assertThat(client.sync()).isEqualTo("1, 2, D:0, C:SELECT 1, Z:I");
  }

  @Test
  void describingExecutesNothing() throws IOException {
    client.query("CREATE TABLE described (n int)");
    client.open("", "INSERT INTO described VALUES (1) RETURNING n");
    client.send('D', 'S', "");
    client.send('D', 'P', "");

    assertThat(client.sync()).isEqualTo("1, 2, t, T, T, Z:I");
    assertThat(client.query("SELECT count(*) FROM described")).contains("D:0");
  }

  @Test
  void portalsGiveTheirRowsInTurnsUntilTheTransactionEnds() throws IOException {
    client.query("BEGIN");
    client.open("a", "SELECT generate_series(1, 3)");
    client.open("b", "SELECT generate_series(7, 9)");
    client.send('E', "a", 2);
    client.send('E', "b", 1);
    assertThat(client.sync()).isEqualTo("1, 2, 1, 2, D:1, D:2, s, D:7, s, Z:T");

    client.send('E', "a", 2);
    assertThat(client.sync()).isEqualTo("D:3, C:SELECT 1, Z:T");

    client.query("COMMIT");
    client.send('E', "b", 1);
    assertThat(client.sync()).isEqualTo("E:34000, Z:I");
  }

  @Test
  void namesAreCheckedAndFreed() throws IOException {
    client.send('P', "s", "SELECT 1", NONE);
    client.send('P', "s", "SELECT 2", NONE);
    assertThat(client.sync()).isEqualTo("1, E:42P05, Z:I");

    client.send('C', 'S', "s");
    client.send('C', 'P', "never made");
    client.send('D', 'S', "s");
    assertThat(client.sync()).isEqualTo("3, 3, E:26000, Z:I");

    client.open("", "");
    client.send('D', 'P', "");
    client.send('E', "", 0);
    assertThat(client.sync()).isEqualTo("1, 2, n, I, Z:I");
  }

  @Test
  void aNoticeArrivesWhileItsStatementRunsAndACancelEndsThat() throws IOException {
    client.query("SET dialect = tsql");
    client.send('Q', "PRINT 'begun' WAITFOR DELAY '01:00'");
    assertThat(client.read()).hasToString("N:00000");

    for (long key : List.of(client.key() ^ 1, client.key())) {
      try (RawClient other = new RawClient(server.port())) {
        other.startup(80_877_102, key);
        assertThat(other.untilReady()).isEqualTo("end");
      }
    }
    assertThat(client.untilReady()).isEqualTo("E:57014, Z:I");
    assertThat(client.query("SELECT 1")).isEqualTo("T, D:1, C:SELECT 1, Z:I");
  }

  @Test
  void aProceduresResultIsDescribedWhenItAppears() throws IOException {
    defineInTsql("CREATE PROCEDURE twice AS SELECT 1 AS a SELECT current_setting('my.town') AS b");
    client.query("SET my.town = 'Ulm'");

    assertThat(client.query("CALL twice()")).isEqualTo("T, D:1, C:SELECT 1, T, D:Ulm, C:CALL, Z:I");
    assertThat(callTwice()).isEqualTo("1, 2, T, D:1, C:SELECT 1, E:0A000, Z:I");
    client.query("SET tarn.result_sets = 'all'");
    assertThat(callTwice()).isEqualTo("1, 2, T, D:1, C:SELECT 1, T, D:Ulm, C:CALL, Z:I");
  }

  @Test
  void aProceduresRowsKeepToTheLimit() throws IOException {
    defineInTsql(
        "CREATE PROCEDURE many AS SELECT value FROM GENERATE_SERIES(1, 200000) ORDER BY value");
    client.open("", "CALL many()");
    client.send('D', 'P', "");
    client.send('E', "", 1);
    client.send('E', "", 2);
    client.send('E', "", 0);

    assertThat(client.sync())
        .startsWith("1, 2, T, D:1, s, D:2, D:3, s, D:4, ")
        .endsWith("D:200000, C:CALL, Z:I");
  }

  @Test
  void outValuesComeAsARowInEveryDialect() throws IOException {
    defineInTsql("CREATE PROCEDURE in_tsql @n int OUTPUT AS SET @n += 1");
    client.query(
        "CREATE PROCEDURE in_plpgsql(INOUT n int) LANGUAGE plpgsql AS 'BEGIN n := n + 1; END'");
    client.query("SET dialect = lpsql");
    client.query("CREATE PROCEDURE in_lpsql(INOUT n INT) BEGIN SET n = n + 1; END;");
    client.query("SET dialect = postgres");

    for (String procedure : List.of("in_tsql", "in_plpgsql", "in_lpsql")) {
      client.send('P', "", "CALL " + procedure + "($1)", NONE);
      client.send('B', "", "", NONE, (short) 1, 1, '7', NONE);
      client.send('D', 'P', "");
      client.send('E', "", 0);
      assertThat(client.sync()).as(procedure).isEqualTo("1, 2, T, D:8, C:CALL, Z:I");
    }
  }

  @Test
  void callsThatDifferInTheirLiteralsKeepTheirOwnMeanings() throws IOException {
    String define =
        "CREATE OR REPLACE PROCEDURE echo(n %s, t %s, INOUT said text) LANGUAGE plpgsql AS $$BEGIN said := %s; END$$";
    client.query(define.formatted("int", "text", "n || t"));
    client.query(define.formatted("bigint", "text", "-n || t"));
    for (int n = 1; n <= 3; n++) {
      assertThat(client.query("CALL echo(" + n + ", 'it''s', NULL)"))
          .isEqualTo("T, D:" + n + "it's, C:CALL, Z:I");
    }
    assertThat(client.query("CALL echo(3000000000, '', NULL)")).contains("D:-3000000000,");

    client.query(
        "DROP PROCEDURE echo(int, text, text); DROP PROCEDURE echo; "
            + define.formatted("int", "date", "t + n"));
    assertThat(client.query("CALL echo(1, 'Feb 28 2024', NULL)")).contains("D:2024-02-29,");
    assertThat(client.query("CALL echo(1, 'never', NULL)")).isEqualTo("E:22007, Z:I");
  }

  @Test
  void aParametersTypeFollowsTheCatalog() throws IOException {
    for (String type : List.of("int", "text")) {
      client.query("DROP TABLE IF EXISTS shifting; CREATE TABLE shifting (n " + type + ")");
      client.send('P', "", "INSERT INTO shifting VALUES ($1) RETURNING n", NONE);
      client.send('B', "", "", NONE, (short) 1, 2, '0', '7', NONE);
      client.send('E', "", 0);
      assertThat(client.sync()).contains(type.equals("int") ? "D:7," : "D:07,");
    }
  }

  private void defineInTsql(String definition) throws IOException {
    client.query("SET dialect = tsql");
    assertThat(client.query(definition)).doesNotContain("E:");
    client.query("SET dialect = postgres");
  }

  private String callTwice() throws IOException {
    client.open("", "CALL twice()");
    client.send('D', 'P', "");
    client.send('E', "", 0);
    return client.sync();
  }
}
