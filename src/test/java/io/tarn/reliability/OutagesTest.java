package io.tarn.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.tarn.catalog.Metastores;
import io.tarn.session.Session;
import io.tarn.storage.Workbench;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a home depends on fails, and then comes back. The stores are stand-ins on loopback. */
class OutagesTest {
  private static final Map<String, String> IMPATIENT = Map.of("TARN_STORE_TIMEOUT", "1");
  private static final List<String> FAULTS =
      List.of("fails", "hangs-up", "stalls", "stalls-within");

  @TempDir Path scratch;

  /** The bucket's name says what goes wrong. A stalled request is never answered. */
  private static void misbehave(HttpExchange exchange) throws IOException {
    switch (exchange.getRequestURI().getPath().split("/", -1)[1]) {
      case "fails" -> {
        exchange.sendResponseHeaders(500, -1);
        exchange.close();
      }
      case "hangs-up" -> exchange.close();
      case "stalls-within" -> {
        if (exchange.getRequestMethod().equals("HEAD")) {
          exchange.sendResponseHeaders(404, -1);
          exchange.close();
        } else {
          exchange.sendResponseHeaders(200, 1000);
          exchange.getResponseBody().write('<');
          exchange.getResponseBody().flush();
        }
      }
      default -> {}
    }
  }

  @Test
  void aStoreThatFailsOrStallsFailsOnlyItsStatements() throws IOException {
    HttpServer store = serve(OutagesTest::misbehave);
    try (Workbench tarn = new Workbench(scratch, IMPATIENT)) {
      List<CompletableFuture<List<String>>> statements = new ArrayList<>();
      for (String fault : FAULTS) {
        for (String location :
            List.of("s3://" + fault, "https://account.blob.core.windows.net/" + fault)) {
          String source = "source" + statements.size();
          tarn.run(
              "CREATE EXTERNAL DATA SOURCE %s WITH (LOCATION = '%s', ENDPOINT = 'http://127.0.0.1:%d')",
              source, location, store.getAddress().getPort());
          statements.add(
              CompletableFuture.supplyAsync(
                  () -> {
                    try (Session session = tarn.connect()) {
                      return tarn.attempt(
                          session,
                          "SELECT * FROM OPENROWSET(BULK 'a/*', DATA_SOURCE = '%s', FORMAT = 'PARQUET') f\nGO\nSELECT 0",
                          source);
                    }
                  },
                  work -> Thread.ofPlatform().daemon().start(work)));
        }
      }
      assertThat(tarn.run("SELECT 7 AS n INTO meanwhile; SELECT * FROM meanwhile"))
          .containsExactly("7");
      assertThat(statements)
          .allSatisfy(statement ->
              assertThat(statement.get(3, TimeUnit.MINUTES))
                  .singleElement()
                  .asString()
                  .contains("http://127.0.0.1:")
                  .containsAnyOf("answered 500", "did not answer", "request failed"));
    } finally {
      store.stop(0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "s3://b, SELECT * FROM OPENROWSET(BULK 'a/*'; DATA_SOURCE = 's'; FORMAT = 'PARQUET') f",
    "s3://b, CREATE EXTERNAL TABLE e WITH (LOCATION = 'e'; DATA_SOURCE = s; FILE_FORMAT = p) AS SELECT 1 AS n",
    "https://account.blob.core.windows.net/b, SELECT * FROM OPENROWSET(BULK 'a'; DATA_SOURCE = 's'; FORMAT = 'CSV') WITH (n int) f"
  })
  void aCancelEndsTheWaitForAStalledStore(String location, String statement) throws Exception {
    CountDownLatch asked = new CountDownLatch(1);
    HttpServer store = serve(_ -> asked.countDown());
    try (Workbench tarn = new Workbench(scratch, Map.of("TARN_STORE_TIMEOUT", "86400"))) {
      tarn.run(
          "CREATE EXTERNAL DATA SOURCE s WITH (LOCATION = '%s', ENDPOINT = 'http://127.0.0.1:%d')"
              + " CREATE EXTERNAL FILE FORMAT p WITH (FORMAT_TYPE = PARQUET)",
          location, store.getAddress().getPort());
      var errors = CompletableFuture.supplyAsync(() -> tarn.attempt(statement.replace(';', ',')));
      assertThat(asked.await(1, TimeUnit.MINUTES)).as(errors::toString).isTrue();
      tarn.cancel();
      assertThat(errors.get(1, TimeUnit.MINUTES)).singleElement().asString().contains("cancel");
      assertThat(tarn.run("SELECT 7")).containsExactly("7");
    } finally {
      store.stop(0);
    }
  }

  private static HttpServer serve(HttpHandler handler) throws IOException {
    HttpServer store =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", handler);
    store.start();
    return store;
  }

  @Test
  void workGoesOnAfterTheMetastoresConnectionIsLost() throws IOException {
    String url = Metastores.newSchema(Metastores.serverUrl());
    Metastores.use(scratch.resolve("home"), url + "&ApplicationName=outage");
    try (Workbench tarn = new Workbench(scratch, Map.of())) {
      tarn.run("CREATE TABLE t (n int); INSERT t VALUES (1)");
      long rows = 1;
      for (String[] parts :
          new String[][] {
            {"", "INSERT t VALUES (2)"}, {"BEGIN TRAN INSERT t VALUES (3)", "COMMIT"}
          }) {
        tarn.run(parts[0]);
        Metastores.run(
            url,
            "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE application_name = 'outage'");
        List<String> errors = tarn.attempt(parts[1]);
        assertThat(errors).allMatch(error -> error.contains("Could not use 'jdbc:postgresql:"));
        rows += errors.isEmpty() ? 2 : 1;
        assertThat(
                tarn.run(
                    "IF @@TRANCOUNT > 0 ROLLBACK; INSERT t VALUES (4); SELECT COUNT(*) FROM t"))
            .containsExactly(Long.toString(rows));
      }
      tarn.reopen();
      assertThat(tarn.run("SELECT COUNT(*) FROM t")).containsExactly(Long.toString(rows));
    }
  }
}
