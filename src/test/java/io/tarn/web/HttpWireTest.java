package io.tarn.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.server.ServerLimits;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that are written by hand, and the server's limits. */
class HttpWireTest {
  private static final ServerLimits TIGHT =
      new ServerLimits(
          3,
          1 << 16,
          Duration.ofSeconds(30),
          Duration.ZERO,
          Duration.ofSeconds(30),
          Duration.ZERO,
          Duration.ZERO);
  private static final String OTHERS =
      "SELECT COUNT(*) FROM tarn.sessions WHERE connection_id <> @@SPID";

  private static TestServer server;
  private static ApiClient api;

  @BeforeAll
  static void start() throws IOException {
    server = ApiClient.newServer(TIGHT, false);
    api = ApiClient.admin(server.port());
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  private static Socket sending(int port, String text) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(text.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_8));
    return socket;
  }

  private static String answerTo(String text) throws IOException {
    try (Socket socket = sending(server.port(), text)) {
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static String head(String headers) {
    return "POST /api/sql HTTP/1.1\nHost: localhost\nContent-Type: application/json\nAuthorization: %s\n%s\n\n"
        .formatted(api.headers().get("Authorization"), headers);
  }

  @Test
  void requestsMayFollowEachOtherAndComeInChunks() throws IOException {
    String chunked =
        head("Transfer-Encoding: chunked\nExpect: 100-continue")
            + "8\n{\"sql\":\"\nb\nSELECT 41\"}\n0\n\n";
    assertThat(answerTo(chunked + "HEAD /health HTTP/1.1\n\nGET /health HTTP/1.0\n\n"))
        .containsSubsequence(
            "HTTP/1.1 100",
            "HTTP/1.1 200",
            "[[41]]",
            "HTTP/1.1 200",
            "\r\n\r\nHTTP/1.1 200",
            "\"ok\"")
        .containsOnlyOnce("\"ok\"");
  }

  @ParameterizedTest
  @CsvSource({
    "Content-Length: 65537, 413",
    "Content-Length: 99999999999999999999, 400",
    "Content-Length: -5, 400",
    "'Content-Length: 2\nContent-Length: 3', 400",
    "'Content-Length: 2\nTransfer-Encoding: chunked', 400",
    "Transfer-Encoding: gzip, 400",
    "no colon, 400"
  })
  void aBadHeadEndsTheConnection(String headers, int status) throws IOException {
    assertThat(answerTo(head(headers)))
        .startsWith("HTTP/1.1 " + status)
        .contains("Connection: close");
  }

  @Test
  void whatIsTooLongOrMalformedIsRefused() throws IOException {
    assertThat(answerTo(head("X: " + "x".repeat(20_000)))).startsWith("HTTP/1.1 400");
    assertThat(answerTo(head("Transfer-Encoding: chunked") + "zz\n")).startsWith("HTTP/1.1 400");
    assertThat(
            answerTo(
                head("Transfer-Encoding: chunked") + "20000\n" + " ".repeat(0x20000) + "\n0\n\n"))
        .startsWith("HTTP/1.1 413");
    assertThat(api.post("/api/sql", "[".repeat(50_000)).refusal()).isEqualTo("400 bad_request");
    assertThat(api.get("/api/sql").refusal()).isEqualTo("405 wrong_method");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/console/../api/openapi.yaml",
        "/console/%2e%2e/demo/1-lake.sql",
        "/console/index.html",
        "/library/x.js",
        "/console/core"
      })
  void onlyTheConsolesFilesAreServed(String path) throws IOException {
    assertThat(answerTo("GET " + path + " HTTP/1.0\n\n")).startsWith("HTTP/1.1 404");
  }

  @Test
  void aClientThatGoesHasItsCallCancelled() throws IOException {
    String body = "{\"sql\": \"WAITFOR DELAY '00:10'\"}";
    try (Socket _ = sending(server.port(), head("Content-Length: " + body.length()) + body)) {
      api.awaitRows(OTHERS, "[[1]]");
    }
    api.awaitRows(OTHERS, "[[0]]");
  }

  @Test
  void aFullServerSaysSoAndDoesNotUseUpTheKey() {
    List<String> sessions =
        Stream.generate(() -> api.post("/api/sessions", "").at("/id")).limit(3).toList();
    ApiClient keyed = api.with("Idempotency-Key", "full");
    assertThat(keyed.sql("SELECT 1").refusal()).isEqualTo("503 17809");
    sessions.forEach(id -> api.send("DELETE", "/api/sessions/" + id, null));
    assertThat(keyed.sql("SELECT 1").rows()).isEqualTo("[[1]]");
  }

  @Test
  void theLimitsOnTimeHold() throws IOException {
    Duration brief = Duration.ofSeconds(2);
    try (TestServer strict =
            ApiClient.newServer(
                new ServerLimits(9, 1 << 16, brief, brief, brief, brief, brief), false);
        Socket silent = sending(strict.port(), "GET /health HTTP/1.1\nHost: loc")) {
      ApiClient client = ApiClient.admin(strict.port());
      String session = client.post("/api/sessions", "").at("/id");
      client.sql("BEGIN TRAN", "session", session).rows();
      assertThat(client.sql("WAITFOR DELAY '00:10'").refusal()).isEqualTo("400 49601");
      client.awaitRows(OTHERS, "[[0]]");
      assertThat(client.sql("COMMIT", "session", session).refusal()).isEqualTo("404 session_ended");
      assertThat(silent.getInputStream().read()).isEqualTo(-1);
    }
  }
}
