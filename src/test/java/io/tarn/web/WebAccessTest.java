package io.tarn.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.Dialect;
import io.tarn.ir.schema.Login;
import io.tarn.server.ServerLimits;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets in by HTTP, and with which rights. */
class WebAccessTest {
  private static final String PASSWORD = "Their-1-päss:word";

  private static TestServer server;
  private static ApiClient nobody;
  private static ApiClient admin;

  @BeforeAll
  static void start() throws IOException {
    server = ApiClient.newServer(ServerLimits.DEFAULT, false);
    nobody = ApiClient.anonymous(server.port());
    admin = ApiClient.admin(server.port());
    admin.sql("CREATE TABLE wages (amount int)").rows();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  private static ApiClient newLogin(String name) {
    admin.sql("CREATE LOGIN " + name + " WITH PASSWORD = N'" + PASSWORD + "'").rows();
    return nobody.as(name, PASSWORD);
  }

  private static ApiClient byToken(ApiClient owner) {
    return nobody.with(
        "Authorization",
        "Bearer " + owner.post("/api/tokens", Map.of("name", "job", "days", 1)).at("/token"));
  }

  private static ApiClient.Received logIn(ApiClient client, String name, String password) {
    return client.post("/api/login", Map.of("login", name, "password", password));
  }

  private static ApiClient byCookie(String name) {
    return nobody.with(
        "Cookie",
        "other=1; " + logIn(nobody, name, PASSWORD).header("Set-Cookie").split(";", 2)[0]);
  }

  @Test
  void everyRouteButAFewNeedsALogin() {
    List<String> open = new ArrayList<>();
    for (Endpoint route : new WebDoor(server.homeFolder(), Dialect.TSQL, "").routes()) {
      ApiClient.Received answer =
          nobody.send(route.method(), route.path().replaceAll("\\{.*?}", "1"), null);
      if (answer.status() == 401) {
        assertThat(answer.header("WWW-Authenticate")).startsWith("Basic");
      } else {
        open.add(route.path());
      }
    }
    assertThat(open)
        .containsExactlyInAnyOrder(
            "/", "/console/{*}", "/library/{*}", "/health", "/api/login", "/api/openapi.yaml");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Basic YWRtaW46d3Jvbmc=",
        "Basic bm9uZTo=",
        "Basic YWRtaW4=",
        "Basic !",
        "Basic",
        "Bearer tarn_0",
        "Digest x"
      })
  void wrongCredentialsAreRefused(String header) {
    assertThat(nobody.with("Authorization", header).sql("SELECT 1").refusal())
        .isEqualTo("401 not_logged_in");
  }

  @Test
  void aFloodOfWrongPasswordsIsTurnedAway() throws Exception {
    ApiClient owner = newLogin("flo");
    ApiClient token = byToken(owner);
    Callable<String> guess = () -> logIn(nobody, "flo", "wrong").refusal();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      assertThat(threads.invokeAll(Collections.nCopies(50, guess)))
          .extracting(Future::resultNow)
          .containsOnly("401 login_failed", "429 too_many_failures");
    }
    assertThat(token.get("/api/me").at("/login")).isEqualTo("flo");
    assertThat(logIn(nobody, "flo", PASSWORD).status()).isEqualTo(204);
  }

  @Test
  void aLoginHasOnlyItsOwnRights() throws IOException {
    ApiClient ann = newLogin("ann");
    Files.writeString(Files.createDirectory(server.lake().resolve("open")).resolve("a.csv"), "1");
    assertThat(ann.sql("SELECT * FROM wages").refusal()).isEqualTo("403 229");
    assertThat(ann.get("/metrics").refusal()).isEqualTo("403 not_permitted");
    assertThat(ann.post("/api/completions", Map.of("sql", "SELECT * FROM wag")).at("/completions"))
        .isEqualTo("[]");
    assertThat(ann.get("/api/lake").at("/entries")).isEqualTo("[]");
    assertThat(ann.sql("SELECT 1", "session", admin.post("/api/sessions", "").at("/id")).refusal())
        .isEqualTo("404 session_ended");
    admin
        .sql(
            "GRANT SELECT ON wages TO ann; GRANT READ ON MOUNT '"
                + TestServer.LAKE_URL
                + "/open' TO ann")
        .rows();
    assertThat(ann.sql("SELECT SUSER_NAME(), COUNT(*) FROM wages").rows())
        .isEqualTo("[[\"ann\",0]]");
    assertThat(
            ann.get("/api/lake?path=" + ann.get("/api/lake").at("/entries/0/path"))
                .at("/entries/0/name"))
        .isEqualTo("a.csv");
    assertThat(ann.get("/api/lake?path=" + TestServer.LAKE_URL).status()).isEqualTo(403);
    assertThat(ann.get("/api/lake?path=" + TestServer.LAKE_URL + "/open/..").status())
        .isEqualTo(403);
  }

  @ParameterizedTest
  @CsvSource({
    "bea, ALTER LOGIN bea WITH PASSWORD = 'Other-1-pass'",
    "cy, ALTER LOGIN cy DISABLE",
    "di, DROP LOGIN di"
  })
  void aChangeOfTheLoginEndsEveryWayIn(String name, String change) {
    ApiClient basic = newLogin(name);
    List<ApiClient> ways = List.of(basic, byToken(basic), byCookie(name));
    assertThat(ways).extracting(way -> way.get("/api/me").at("/login")).containsOnly(name);
    admin.sql(change).rows();
    assertThat(ways).extracting(way -> way.get("/api/me").status()).containsOnly(401);
  }

  @Test
  void aTokenIsKeptAsADigestAndEnds() throws IOException {
    ApiClient owner = newLogin("eve");
    ApiClient token = byToken(owner);
    assertThat(server.homeFolder().resolve("server/passes.json"))
        .content()
        .doesNotContain(token.headers().get("Authorization").substring(7));
    assertThat(token.post("/api/tokens", Map.of("name", "more")).refusal())
        .isEqualTo("403 needs_password");
    for (int hours : List.of(23, 25)) {
      InstantSource later = InstantSource.offset(InstantSource.system(), Duration.ofHours(hours));
      int port = server.listen(new WebDoor(server.homeFolder(), Dialect.TSQL, "", later));
      assertThat(
              new ApiClient(token.http(), ApiClient.anonymous(port).address(), token.headers())
                  .get("/api/me")
                  .status())
          .isEqualTo(hours < 24 ? 200 : 401);
    }
    String path = "/api/tokens/" + owner.get("/api/tokens").at("/tokens/0/id");
    assertThat(admin.send("DELETE", path, null).status()).isEqualTo(404);
    assertThat(owner.send("DELETE", path, null).status()).isEqualTo(204);
    assertThat(token.get("/api/me").status()).isEqualTo(401);
  }

  @ParameterizedTest
  @CsvSource({
    "Origin, http://other.example",
    "Origin, null",
    "Origin, http://127.0.0.1:1",
    "Sec-Fetch-Site, cross-site",
    "Sec-Fetch-Site, same-site"
  })
  void otherSitesAreRefused(String header, String value) {
    assertThat(admin.with(header, value).sql("SELECT 1").refusal()).isEqualTo("403 cross_site");
    assertThat(logIn(nobody.with(header, value), Login.ADMIN, TestServer.PASSWORD).refusal())
        .isEqualTo("403 cross_site");
    assertThat(nobody.with(header, value).get("/").header("Content-Security-Policy"))
        .contains("default-src 'none'", "frame-ancestors 'none'");
  }

  @Test
  void noFormCanSendSql() {
    assertThat(admin.with("Content-Type", "text/plain").sql("SELECT 1").refusal())
        .isEqualTo("415 not_json");
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, false, localhost:8276, true",
    "::1, false, [::1]:8276, true",
    "127.0.0.1, false, rebound.example:8276, false",
    "127.0.0.1, false, 127.0.0.1.rebound.example, false",
    "192.0.2.1, false, localhost, false",
    "192.0.2.1, true, tarn.example, true"
  })
  void onlyLoopbackMayBeUnencrypted(
      String client, boolean isEncrypted, String host, boolean isTaken) {
    Provenance provenance =
        new Provenance(InetAddress.ofLiteral(client), isEncrypted, host, null, null);
    assertThat(Assertions.catchThrowable(() -> provenance.requirePrivacy(false)) == null)
        .isEqualTo(isTaken);
  }

  @Test
  void tlsSharesThePortAndCanBeRequired() throws Exception {
    try (TestServer strict = ApiClient.newServer(ServerLimits.DEFAULT, true);
        HttpClient trusting =
            HttpClient.newBuilder()
                .sslContext(trusting(strict.certificate()))
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()) {
      assertThat(ApiClient.admin(strict.port()).sql("SELECT 1").refusal())
          .isEqualTo("403 tls_required");
      ApiClient encrypted =
          new ApiClient(trusting, "https://" + TestServer.HOST + ":" + strict.port(), Map.of());
      assertThat(
              encrypted
                  .as(Login.ADMIN, TestServer.PASSWORD)
                  .sql("WAITFOR DELAY '00:00:01.3'; SELECT 1")
                  .rows())
          .isEqualTo("[[1]]");
      assertThat(logIn(encrypted, Login.ADMIN, TestServer.PASSWORD).header("Set-Cookie"))
          .contains("HttpOnly", "SameSite=Strict", "Secure");
    }
  }

  @Test
  void aClientOnAnotherMachineMustUseTls() throws Exception {
    WebDoor door = new WebDoor(server.homeFolder(), Dialect.TSQL, "");
    try (var threads = Executors.newVirtualThreadPerTaskExecutor();
        Disguising listener = new Disguising();
        HttpClient trusting =
            HttpClient.newBuilder()
                .sslContext(trusting(server.certificate()))
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()) {
      String address = "://" + TestServer.HOST + ":" + listener.getLocalPort();
      List<String> answers = new ArrayList<>();
      for (String scheme : List.of("http", "https")) {
        ApiClient client = new ApiClient(trusting, scheme + address, admin.headers());
        Future<ApiClient.Received> answer = threads.submit(() -> client.sql("SELECT 1"));
        server.receive(door, listener.accept());
        answers.add(answer.get().status() == 200 ? answer.get().rows() : answer.get().refusal());
      }
      assertThat(answers).containsExactly("403 tls_required", "[[1]]");
    }
  }

  /** Listens on loopback, and says that its clients are elsewhere. */
  private static final class Disguising extends ServerSocket {
    Disguising() throws IOException {
      super(0, 1, InetAddress.getLoopbackAddress());
    }

    @Override
    public Socket accept() throws IOException {
      Socket socket =
          new Socket() {
            @Override
            public InetAddress getInetAddress() {
              return InetAddress.ofLiteral("192.0.2.1");
            }
          };
      implAccept(socket);
      return socket;
    }
  }

  private static SSLContext trusting(Path certificate) throws Exception {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream in = Files.newInputStream(certificate)) {
      store.setCertificateEntry(
          "tarn", CertificateFactory.getInstance("X.509").generateCertificate(in));
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
