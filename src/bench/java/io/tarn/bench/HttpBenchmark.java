package io.tarn.bench;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/** The HTTP API beside the PostgreSQL protocol, on one server over loopback without TLS. */
final class HttpBenchmark implements Benchmark {
  private static final int WARM_UPS = 6000;
  private static final int ROUNDS = 3000;
  private static final int ROWS = 1_000_000;
  private static final String SMALL_HEAP = "-Xmx64m";
  private static final ObjectMapper JSON = new ObjectMapper();

  private static final String SET_UP =
      """
      CREATE TABLE towns AS SELECT n AS id, 'town ' || n AS name FROM generate_series(1, 1000) n;
      CREATE TABLE sales AS
      SELECT n AS id, repeat(md5(n::text), 6) AS note, (n %% 100000 * 0.01)::numeric(12,2) AS amount, DATE '2020-01-01' + n %% 1500 AS day
      FROM generate_series(1, %d) n\
      """
          .formatted(ROWS);

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    List<Figure> figures = new ArrayList<>();
    try (ServedTarn tarn = new ServedTarn(scratch.resolve("home"));
        JdbcClient postgres = JdbcClient.toPostgres(tarn.environment(), "disable")) {
      postgres.run(SET_UP);
      figures.add(extraTime("SELECT 1", "SELECT 1", tarn, postgres));
      figures.add(
          extraTime("ten rows of a table", "SELECT * FROM towns WHERE id <= 10", tarn, postgres));
    }
    try (ServedTarn tarn = new ServedTarn(scratch.resolve("home"), SMALL_HEAP)) {
      double before = Launch.peakGigabytes(tarn.process());
      long start = System.nanoTime();
      Read read = read(tarn, "SELECT * FROM sales");
      if (read.rows() != ROWS) {
        throw new AssertionError("HTTP gave " + read.rows() + " rows");
      }
      figures.add(
          Figure.withoutTarget(
              "a million rows, with a heap of 64 MB", (System.nanoTime() - start) / 1e9, "s"));
      figures.add(Figure.withoutTarget("  their JSON", read.bytes() / 1e6, "MB"));
      figures.add(Figure.withoutTarget("  the process's peak before", before, "GB"));
      figures.add(
          new Figure(
              "  the process's peak after", Launch.peakGigabytes(tarn.process()), "GB", 0.6));
    }
    return figures;
  }

  /** Each request over HTTP has a new session, where the other client keeps its own. */
  private static Figure extraTime(String label, String sql, ServedTarn tarn, JdbcClient postgres)
      throws Exception {
    long rows = postgres.rows(sql).size();
    List<Double> overHttp = new ArrayList<>();
    List<Double> overPostgres = new ArrayList<>();
    for (int round = 0; round < WARM_UPS + ROUNDS; round++) {
      overHttp.add(milliseconds(() -> read(tarn, sql).rows(), rows));
      overPostgres.add(milliseconds(() -> (long) postgres.rows(sql).size(), rows));
    }
    double http = Race.median(overHttp.subList(WARM_UPS, overHttp.size()));
    double other = Race.median(overPostgres.subList(WARM_UPS, overPostgres.size()));
    System.err.printf(
        Locale.ROOT, "  %s: HTTP %.3f ms, PostgreSQL's protocol %.3f ms%n", label, http, other);
    return new Figure(label + ", extra time over HTTP", http - other, "ms", 1);
  }

  private static double milliseconds(Callable<Long> query, long rows) throws Exception {
    long start = System.nanoTime();
    if (query.call() != rows) {
      throw new AssertionError("The two doors gave different rows");
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private record Read(long rows, long bytes) {}

  /** Parses the whole answer. The JDK keeps the connection for the next request. */
  private static Read read(ServedTarn tarn, String sql) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection)
            URI.create("http://127.0.0.1:" + tarn.httpPort() + "/api/sql")
                .toURL()
                .openConnection(Proxy.NO_PROXY);
    byte[] login =
        ("admin:" + tarn.environment().get("PGPASSWORD")).getBytes(StandardCharsets.UTF_8);
    request.setRequestProperty(
        "Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
    request.setRequestProperty("Content-Type", "application/json");
    request.setDoOutput(true);
    JSON.writeValue(request.getOutputStream(), Map.of("sql", sql, "dialect", "postgres"));
    try (JsonParser answer = JSON.createParser(request.getInputStream())) {
      long rows = 0;
      for (JsonToken token = answer.nextToken(); token != null; token = answer.nextToken()) {
        if (token == JsonToken.FIELD_NAME && answer.currentName().equals("rows")) {
          for (answer.nextToken(); answer.nextToken() == JsonToken.START_ARRAY; rows++) {
            answer.skipChildren();
          }
        }
      }
      return new Read(rows, answer.currentLocation().getByteOffset());
    }
  }
}
