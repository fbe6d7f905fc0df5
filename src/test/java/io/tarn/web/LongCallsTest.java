package io.tarn.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.Dialect;
import io.tarn.server.ServerLimits;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Calls that are started and polled, and idempotency keys. */
class LongCallsTest {
  private static final String KEY = "Idempotency-Key";

  private static TestServer server;
  private static ApiClient api;

  @BeforeAll
  static void start() throws IOException {
    server = ApiClient.newServer(ServerLimits.DEFAULT, false);
    api = ApiClient.admin(server.port());
    api.sql("CREATE TABLE loads (name varchar(20)); CREATE LOGIN ann WITH PASSWORD = 'Ann-1-pass'")
        .rows();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  /** A door that knows only what the home's files say, as after a restart. */
  private static ApiClient restarted(Duration later) throws IOException {
    InstantSource clock = InstantSource.offset(InstantSource.system(), later);
    return ApiClient.admin(
        server.listen(new WebDoor(server.homeFolder(), Dialect.TSQL, "test", clock)));
  }

  private static String loading(String name) {
    return "INSERT loads VALUES ('%1$s'); SELECT COUNT(*) FROM loads WHERE name = '%1$s'"
        .formatted(name);
  }

  @Test
  void aCallIsFollowedAndCancelled() {
    String call = api.start("PRINT 'first'; WAITFOR DELAY '00:10'");
    ApiClient.Received page = api.get(call + "/events?wait=60");
    assertThat(page.at("/events")).isEqualTo("[{\"message\":\"first\"}]");
    assertThat(page.at("/call/state")).isEqualTo("running");
    assertThat(api.get(call + "/answer").refusal()).isEqualTo("409 still_running");
    assertThat(api.as("ann", "Ann-1-pass").post(call + "/cancel", "").refusal())
        .isEqualTo("404 not_found");
    assertThat(api.post(call + "/cancel?wait=60", "").at("/state")).isEqualTo("cancelled");
    ApiClient.Received last = api.get(call + "/events?cursor=" + page.at("/next"));
    assertThat(last.at("/events/0/error/sqlState")).isEqualTo("57014");
    assertThat(last.json().has("next")).isFalse();
    assertThat(api.get(call + "/events?cursor=2.0").refusal()).isEqualTo("400 bad_request");
  }

  @Test
  void aKeptAnswerIsTheOneThatWouldHaveBeenSent() {
    String sql = "PRINT N'é\r\n😀'; SELECT value, N'😀' FROM GENERATE_SERIES(1, 3); SELECT 1 / 0";
    String call = api.start(sql);
    assertThat(api.get(call + "?wait=60").at("/state")).isEqualTo("failed");
    assertThat(api.get(call + "/answer").text()).isEqualTo(api.sql(sql).text());
    assertThat(api.get(call + "/events?rows=1").at("/events")).contains("[1,\"😀\"],{\"end\":3}");
  }

  @Test
  void noTextOfACsvIsAFormula() {
    String sql =
        "SELECT 0; SELECT '=1' AS \"@a\", '+1', ' -x', E'\\tx', '-1.5', -2, '', NULL, 'a,\"b\"', ARRAY['=x']";
    String call = api.start(sql, "dialect", "postgres");
    api.get(call + "?wait=60");
    assertThat(api.get(call + "/csv/2").text())
        .startsWith("\uFEFF'@a,")
        .endsWith("\r\n'=1,'+1,' -x,'\tx,-1.5,-2,\"\",,\"a,\"\"b\"\"\",\"[\"\"=x\"\"]\"\r\n");
    assertThat(api.get(call + "/csv/3").refusal()).isEqualTo("404 not_found");
  }

  @Test
  void retriesAtOnceRunOnce() {
    List<ApiClient.Received> answers =
        IntStream.range(0, 8)
            .mapToObj(_ ->
                CompletableFuture.supplyAsync(
                    () -> api.with(KEY, "together").sql(loading("together")),
                    Thread::startVirtualThread))
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    assertThat(answers).extracting(ApiClient.Received::rows).containsOnly("[[1]]");
    assertThat(answers)
        .filteredOn(answer -> answer.header("Idempotent-Replayed").isEmpty())
        .hasSize(1);
    assertThat(api.with(KEY, "together").sql("SELECT 2").refusal()).isEqualTo("422 key_reused");
    assertThat(api.as("ann", "Ann-1-pass").with(KEY, "together").sql("SELECT 2").rows())
        .isEqualTo("[[2]]");
  }

  @Test
  void aKeyOutlastsARestartAndLapsesAfterADay() throws IOException {
    assertThat(api.with(KEY, "daily").sql(loading("daily")).rows()).isEqualTo("[[1]]");
    assertThat(restarted(Duration.ofHours(23)).with(KEY, "daily").sql(loading("daily")).rows())
        .isEqualTo("[[1]]");
    assertThat(restarted(Duration.ofHours(25)).with(KEY, "daily").sql(loading("daily")).rows())
        .isEqualTo("[[2]]");
  }

  @Test
  void aCallThatACrashInterruptedIsNotRunAgain() throws IOException {
    String sql = "WAITFOR DELAY '00:10'";
    String call = api.with(KEY, "crash").start(sql);
    ApiClient later = restarted(Duration.ZERO);
    assertThat(later.with(KEY, "crash").sql(sql).refusal()).isEqualTo("409 interrupted");
    assertThat(later.get(call).at("/state")).isEqualTo("interrupted");
    api.post(call + "/cancel?wait=60", "");
  }

  @Test
  void whatIsKeptHasNoSecrets() {
    String call = api.start("CREATE LOGIN bob WITH PASSWORD = 'Bob-1-pass'", "profile", true);
    assertThat(
            api.get(call + "?wait=60").text()
                + api.get(call + "/details").text()
                + api.get("/api/calls").text())
        .contains("CREATE LOGIN bob", "\"repeatable\":false")
        .doesNotContain("Bob-1-pass");
  }

  @Test
  void aProfileShowsOnlyCodeThatTheLoginMaySee() {
    api.sql(
            "CREATE PROCEDURE hidden AS EXEC ('DECLARE @classified int = 1')\nGO\nGRANT EXECUTE ON hidden TO ann")
        .rows();
    Function<ApiClient, ApiClient.Received> details =
        client -> {
          String call = client.start("PRINT 1\nGO\nEXEC hidden", "profile", true);
          assertThat(client.get(call + "?wait=60").at("/state")).isEqualTo("succeeded");
          return client.get(call + "/details");
        };
    assertThat(details.apply(api).json().get("profile"))
        .extracting(text -> text.get("kind").asText() + " " + text.at("/lines/0/line"))
        .containsExactly("REQUEST 1", "REQUEST 3", "ROUTINE 1", "DYNAMIC 1");
    assertThat(details.apply(api.as("ann", "Ann-1-pass")).text())
        .contains("EXEC hidden")
        .doesNotContain("classified");
  }

  @Test
  void stoppingTheServerEndsItsCallsAndSessions() throws IOException {
    try (TestServer own = ApiClient.newServer(ServerLimits.DEFAULT, false)) {
      ApiClient client = ApiClient.admin(own.port());
      client.sql("BEGIN TRAN", "session", client.post("/api/sessions", "").at("/id")).rows();
      String id = client.start("WAITFOR DELAY '00:10'").replace("/api/calls/", "");
      own.stop();
      assertThat(own.homeFolder().resolve("server/calls/" + id + ".call"))
          .content()
          .contains("SHUTDOWN is in progress");
    }
  }
}
