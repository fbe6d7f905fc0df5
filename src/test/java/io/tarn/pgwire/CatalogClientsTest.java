package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.differential.Postgres;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Has real clients describe the same objects in Tarn and in PostgreSQL, and compares what they say.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CatalogClientsTest {
  private TestServer server;
  private Postgres postgres;
  private Clients ofTarn;
  private Clients ofPostgres;

  @FunctionalInterface
  private interface Question {
    ResultSet ask(DatabaseMetaData about) throws SQLException;
  }

  @BeforeAll
  void start() throws IOException, SQLException {
    server = new TestServer(new PostgresDoor());
    postgres = new Postgres();
    postgres.run("CREATE ROLE admin SUPERUSER LOGIN PASSWORD '" + TestServer.PASSWORD + "'");
    postgres.run("CREATE DATABASE main OWNER admin ENCODING 'UTF8' TEMPLATE template0");
    ofTarn = Clients.of(server);
    ofPostgres = new Clients(postgres.port());
    String objects = Files.readString(Path.of("src/test/resources/clients/catalog-objects.sql"));
    for (Clients each : List.of(ofTarn, ofPostgres)) {
      each.psql(objects, "-v", "ON_ERROR_STOP=1").succeeded();
    }
  }

  @AfterAll
  void stop() throws IOException, SQLException {
    try {
      server.close();
    } finally {
      postgres.close();
    }
  }

  private static String psql(Clients clients, String commands) {
    return clients.psql(commands.replace(" \\", "\n\\"), "-v", "ON_ERROR_STOP=1").succeeded();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\\d \\dt \\dv \\dm \\di \\ds \\dt sales.* \\dP \\dn+ sales \\dp orders \\dT+ mood \\dT \\dD \\dd",
        "\\d+ customers \\d+ orders \\d sales.lines \\d+ adults \\sv adults \\d counted \\d address",
        "\\df+ \\df sales.* \\sf discount(numeric,text) \\sf sales.top \\sf close_day",
        "\\d+ events \\d+ events_2024 \\d events_rest",
        "\\d orders_pkey \\d recent \\d folded \\d tickets \\d customers_id_seq \\d orders_id_seq"
      })
  void psqlDescribesAsItDoesForPostgres(String commands) {
    assertThat(psql(ofTarn, commands)).isEqualTo(psql(ofPostgres, commands));
  }

  @Test
  void psqlListsWhatIsTarnsOwn() {
    String shown =
        ofTarn
            .psql(
                "\\l+\n\\du+\n\\dn\n\\d+\n\\di+\n\\dx\n\\db\n\\dt pg_class\n\\df lower",
                "-A",
                "-v",
                "ON_ERROR_STOP=1")
            .succeeded();

    assertThat(shown)
        .contains(
            "main|admin|UTF8|",
            "admin|Superuser",
            "public|admin\nsales|admin",
            "plpgsql|1.0",
            "pg_default|admin")
        .contains(
            "public|orders|table|admin|permanent|heap|0 bytes|what was bought",
            "for the front page")
        .contains("pg_catalog|pg_class|table|admin", "pg_catalog|lower|text|text|func");
  }

  @Test
  void aDumpRestoresInPostgres() throws SQLException {
    postgres.run("CREATE DATABASE restored OWNER admin ENCODING 'UTF8' TEMPLATE template0");
    String commands = "\\d+ customers\n\\d+ orders\n\\d+ adults\n\\d+ events\n\\df\n\\dD";

    ofPostgres.psql(ofTarn.dump().succeeded(), "-v", "ON_ERROR_STOP=1", "restored").succeeded();

    assertThat(ofPostgres.psql(commands, "restored").succeeded())
        .isEqualTo(ofPostgres.psql(commands).succeeded());
  }

  @Test
  void sqlAlchemyReflectsTheSame() {
    assertThat(ofTarn.python("reflection.py").succeeded())
        .isEqualTo(ofPostgres.python("reflection.py").succeeded());
  }

  @Test
  void jdbcFindsTheSame() throws SQLException {
    List<Question> questions = new ArrayList<>();
    questions.add(about -> about.getSchemas());
    questions.add(about -> about.getTables(null, "public", "%", null));
    questions.add(about -> about.getTables(null, null, "%", new String[] {"TABLE", "VIEW"}));
    questions.add(about -> about.getColumns(null, "public", "%", "%"));
    questions.add(about -> about.getUDTs(null, "public", "%", null));
    questions.add(
        about -> about.getCrossReference(null, "public", "orders", null, "sales", "lines"));
    questions.add(about -> about.getTablePrivileges(null, "public", "orders"));
    questions.add(about -> about.getColumnPrivileges(null, "public", "orders", "day"));
    questions.add(about -> about.getFunctions(null, "sales", "%"));
    questions.add(about -> about.getFunctionColumns(null, "sales", "%", "%"));
    questions.add(about -> about.getProcedures(null, "public", "%"));
    questions.add(about -> about.getProcedureColumns(null, "public", "%", "%"));
    for (String table : List.of("customers", "orders")) {
      questions.add(about -> about.getPrimaryKeys(null, "public", table));
      questions.add(about -> about.getImportedKeys(null, null, table));
      questions.add(about -> about.getExportedKeys(null, "public", table));
      questions.add(about -> about.getIndexInfo(null, "public", table, false, false));
      questions.add(about ->
          about.getBestRowIdentifier(null, "public", table, DatabaseMetaData.bestRowSession, true));
    }

    assertThat(answers(ofTarn, questions)).isEqualTo(answers(ofPostgres, questions));
  }

  @Test
  void jdbcKnowsTheServerAndItsTypes() throws SQLException {
    try (Connection connection = ofTarn.jdbc()) {
      DatabaseMetaData about = connection.getMetaData();

      assertThat(rows(about.getCatalogs())).isEqualTo("TABLE_CAT=main\n");
      assertThat(rows(about.getTypeInfo()))
          .contains(
              "TYPE_NAME=int4 DATA_TYPE=4 ",
              "TYPE_NAME=mood DATA_TYPE=12 ",
              "TYPE_NAME=_text DATA_TYPE=2003 ");
      assertThat(about.getSQLKeywords()).contains("ilike");
      assertThat(about.getMaxColumnNameLength()).isEqualTo(63);
      assertThat(about.getMaxColumnsInIndex()).isEqualTo(32);
      assertThat(about.getDefaultTransactionIsolation())
          .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
      assertThat(connection.getSchema()).isEqualTo("public");
    }
  }

  private static String answers(Clients clients, List<Question> questions) throws SQLException {
    StringBuilder answers = new StringBuilder();
    try (Connection connection = clients.jdbc()) {
      for (Question question : questions) {
        answers.append(rows(question.ask(connection.getMetaData()))).append('\n');
      }
    }
    return answers.toString();
  }

  /**
   * The sizes of indexes are left out, since Tarn's take no space, and so are the names that hold
   * an oid.
   */
  private static String rows(ResultSet found) throws SQLException {
    StringBuilder rows = new StringBuilder();
    try (found) {
      while (found.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
          String label = found.getMetaData().getColumnLabel(i);
          if (!Set.of("PAGES", "CARDINALITY", "SPECIFIC_NAME")
              .contains(label.toUpperCase(Locale.ROOT))) {
            cells.add(label + "=" + found.getString(i));
          }
        }
        rows.append(String.join(" ", cells)).append('\n');
      }
    }
    return rows.toString();
  }
}
