package io.tarn.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.ir.Dialect;
import io.tarn.server.ServerLimits;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** POST /api/sql, sessions, and what an editor asks. */
class SqlApiTest {
  private static TestServer server;
  private static ApiClient api;

  @BeforeAll
  static void start() throws IOException {
    server = ApiClient.newServer(ServerLimits.DEFAULT, false);
    api = ApiClient.admin(server.port());
    api.sql(
            "CREATE TABLE t (id int, name varchar(10))\nGO\nCREATE PROCEDURE p @n int AS\nSELECT 1 / @n")
        .rows();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @Test
  void anAnswerHasResultsAndMessages() {
    assertThat(
            api.sql(
                    "PRINT 'a\"b'; SELECT 12345678901234567890.10 AS n, NULL AS z, N'é' AS t; SELECT 1 AS x WHERE 1 = 0")
                .text())
        .isEqualTo(
            """
            {"results":[{"columns":["n","z","t"],"types":["decimal(22,2)","int","nvarchar(1)"],"kinds":["number","number","text"],\
            "rows":[[12345678901234567890.10,null,"é"]]},{"columns":["x"],"types":["int"],"kinds":["number"],"rows":[]}],\
            "messages":["a\\"b"],"rowsAffected":0}\
            """);
    assertThat(api.sql("SELECT 1.50, NULL", "valuesAsText", true).rows())
        .isEqualTo("[[\"1.50\",null]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tsql     | DECLARE @t TABLE (n int); INSERT @t VALUES (1), (2); SELECT * FROM @t
          postgres | CREATE TEMP TABLE n (n int); INSERT INTO n VALUES (1), (2); SELECT * FROM n
          """)
  void changedRowsAreCounted(String dialect, String sql) {
    assertThat(api.sql(sql, "dialect", dialect).at("/rowsAffected")).isEqualTo("2");
  }

  @Test
  void anErrorHasItsCodePositionAndStack() {
    ApiClient.Received failed = api.sql("SELECT 5\nGO\n  EXEC p 0; SELECT nme FROM t");
    assertThat(failed.refusal()).isEqualTo("400 8134");
    assertThat(failed.at("/results/0/rows")).isEqualTo("[[5]]");
    assertThat(failed.at("/error/position"))
        .isEqualTo("{\"source\":\"p\",\"line\":2,\"column\":1}");
    assertThat(failed.at("/error/stack"))
        .isEqualTo("[{\"source\":\"query\",\"line\":3,\"column\":3}]");
    assertThat(failed.at("/laterErrors/0/hint")).contains("'name'");
    assertThat(api.sql("SELECT 1 / 0", "dialect", "postgres").refusal()).isEqualTo("400 22012");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          tsql     | SELECT @a + 1, @b, @c                | {"a": 1, "@b": "x'); --", "c": null} | [[2,"x'); --",null]]
          tsql     | SELECT DAY(@1), @2 * 2, IIF(@3 = 1, 7, 8) | ["2024-02-29", 0.25, true]    | [[29,0.5,7]]
          postgres | SELECT $1 + 1, $2::date + 1, $3::jsonb ->> 'a' | [4000000000, "2024-02-28", {"a": 1}] | [[4000000001,"2024-02-29","1"]]
          postgres | SELECT 1 + $1, 2 = $2                | ["41", null]                         | [[42,null]]
          lpsql    | SELECT a + 1, b                      | {"a": 1, "b": "\\\\"}                | [[2,"\\\\"]]
          plsql    | SELECT :a + 1, :b FROM dual          | {"a": 1, "b": "x"}                   | [[2,"x"]]
          plsql    | SELECT NVL(:1, 'none') FROM dual     | [""]                                 | [["none"]]
          """)
  void parametersAreValues(String dialect, String sql, String parameters, String rows) {
    String body =
        "{\"dialect\": \"%s\", \"sql\": \"%s\", \"parameters\": %s}"
            .formatted(dialect, sql, parameters);
    assertThat(api.post("/api/sql", body).rows()).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"sql": "SELECT 1"                                          | is not JSON at line 1
          {"sql": "SELECT 1", "sql": "SELECT 2"}                      | Duplicate
          []                                                          | must be a JSON object
          {}                                                          | needs a member "sql"
          {"sql": 1}                                                  | must be a string
          {"sql": "", "params": []}                                   | has a member "params"
          {"sql": "", "dialect": "cobol"}                             | Choose one of: tsql
          {"sql": "", "database": "none"}                             | none
          {"sql": "", "parameters": 1}                                | an array or an object
          {"sql": "", "parameters": {"a": 1, "@A": 2}}                | given twice
          {"sql": "", "parameters": [1e999999999]}                    | more than 1000 digits
          {"sql": "", "profile": true}                                | POST /api/calls
          {"sql": ":r other.sql"}                                 | not a file
          {"sql": "@other.sql", "dialect": "plsql"}                   | not a file
          {"sql": "SPOOL target/spooled.txt", "dialect": "plsql"}     | not a file
          {"sql": "SELECT $2", "dialect": "postgres", "parameters": [1]}       | $2
          {"sql": "SELECT $1", "dialect": "postgres", "parameters": {"a": 1}}  | named parameters
          """)
  void aBadRequestIsToldWhy(String body, String cause) {
    ApiClient.Received refused = api.post("/api/sql", body);
    assertThat(refused.status()).isEqualTo(400);
    assertThat(refused.at("/error/message")).contains(cause);
  }

  @Test
  void aCallWithNoSessionLeavesNothing() {
    assertThat(api.sql("BEGIN TRAN; INSERT t VALUES (-1, 'lost')").refusal())
        .isEqualTo("400 49605");
    assertThat(api.sql("SELECT * FROM t WHERE id = -1").rows()).isEqualTo("[]");
    api.sql("INSERT INTO t VALUES (-4, 'kept')", "dialect", "plsql").rows();
    assertThat(api.sql("DELETE t WHERE id = -4").at("/rowsAffected"))
        .as("PL/SQL commits at the end")
        .isEqualTo("1");
    api.sql("CREATE TABLE #mine (n int)").rows();
    assertThat(api.sql("SELECT * FROM #mine").refusal()).isEqualTo("400 208");
  }

  @Test
  void aSessionKeepsItsStateUntilItIsClosed() {
    String id = api.post("/api/sessions", Map.of()).at("/id");
    assertThat(
            api.sql("BEGIN TRAN; INSERT t VALUES (-2, 'kept')", "session", id).at("/inTransaction"))
        .isEqualTo("true");
    assertThat(
            api.sql("SELECT name FROM t WHERE id = -2 LIMIT 1", "session", id, "dialect", "lpsql")
                .rows())
        .isEqualTo("[[\"kept\"]]");
    String waiting = api.start("WAITFOR DELAY '00:10'", "session", id, "dialect", "tsql");
    assertThat(api.sql("SELECT 1", "session", id).refusal()).isEqualTo("409 session_busy");
    assertThat(api.send("DELETE", "/api/sessions/" + id, null).status()).isEqualTo(204);
    assertThat(api.get(waiting + "?wait=60").at("/error/code")).isEqualTo("596");
    assertThat(api.sql("SELECT 1", "session", id).refusal()).isEqualTo("404 session_ended");
    assertThat(api.sql("UPDATE t SET name = '' WHERE id = -2").at("/rowsAffected")).isEqualTo("0");
  }

  @Test
  void aLargeAnswerStreamsAndCannotFailUnnoticed() {
    String rows = "SELECT value, REPLICATE('x', 100) FROM GENERATE_SERIES(1, 30000)";
    ApiClient.Received large = api.sql(rows);
    assertThat(large.header("Transfer-Encoding")).isEqualTo("chunked");
    assertThat(large.json().at("/results/0/rows").size()).isEqualTo(30_000);
    assertThatThrownBy(() -> api.sql(rows + "; SELECT 1 / 0"))
        .isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aCheckFindsMistakesAndChangesNothing() {
    String sql =
        "SELECT nme FROM t\nINSERT t VALUES (-3, '')\nDROP TABLE t\nCREATE TABLE made (n int)\nSELECT * FROM made\nGO\nSELECT FROM t";
    assertThat(api.post("/api/check", Map.of("sql", sql)).json().get("problems"))
        .extracting(problem ->
            problem.get("certain")
                + " "
                + problem.at("/error/code").asText()
                + " "
                + problem.at("/error/position/line"))
        .containsExactly("false 207 1", "true 156 7");
    api.post(
        "/api/check",
        Map.of("dialect", "postgres", "sql", "DO $$ BEGIN CREATE TABLE made (n int); END $$"));
    assertThat(api.sql("SELECT COUNT(*), OBJECT_ID('made') FROM t WHERE id = -3").rows())
        .isEqualTo("[[0,null]]");
  }

  @Test
  void completionsTellWhatEachNameIs() {
    assertThat(
            api.post("/api/completions", Map.of("sql", "SELECT nam FROM t", "cursor", 10))
                .at("/completions/0"))
        .isEqualTo("{\"text\":\"name\",\"kind\":\"column\"}");
  }

  @Test
  void healthAndMetricsAreServed() {
    assertThat(ApiClient.anonymous(server.port()).get("/health").text())
        .isEqualTo("{\"status\":\"ok\"}");
    String metrics = api.get("/metrics").text();
    assertThat(metrics)
        .contains(
            "tarn_sessions{door=\"http\"",
            "tarn_http_requests_total{route=\"/api/sql\",status=\"200\"} ",
            "tarn_http_call_seconds_bucket{le=\"+Inf\"} ");
    assertThat(metrics.lines())
        .allMatch(line ->
            line.matches("# (HELP|TYPE) \\w+ .+|\\w+(\\{(\\w+=\"[^\"]*\",?)+})? [-\\d.E]+"));
  }

  @Test
  void openApiDescribesEveryRouteAndNoOther() {
    String description = ApiClient.anonymous(server.port()).get("/api/openapi.yaml").text();
    List<String> described = new ArrayList<>();
    String path = "";
    for (String line : description.lines().toList()) {
      if (line.startsWith("  /")) {
        path = line.strip().replace(":", "");
      } else if (line.matches(" {4}(get|post|delete):")) {
        described.add(line.strip().replace(":", " ").toUpperCase(Locale.ROOT) + path);
      }
    }
    assertThat(new WebDoor(server.homeFolder(), Dialect.TSQL, "").routes())
        .filteredOn(route -> !route.path().equals("/") && !route.path().endsWith("{*}"))
        .extracting(route -> route.method() + " " + route.path())
        .containsExactlyInAnyOrderElementsOf(described);
    assertThat(description).contains(Arrays.stream(Dialect.values()).map(Dialect::id).toList());
  }
}
