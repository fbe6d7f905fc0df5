package io.tarn.bench;

import io.tarn.differential.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code ./tarn serve} beside PostgreSQL, both driven by pgbench over loopback without TLS. */
final class ServerBenchmark implements Benchmark {
  private static final int CALLS = 100_000;
  private static final int CONNECTIONS = 200;
  private static final String SET_UP =
      """
      CREATE PROCEDURE next_of(INOUT n int) LANGUAGE plpgsql AS 'BEGIN n := n + 1; END';
      CREATE TABLE sales AS
      SELECT n AS id, 'customer ' || n % 10000 AS customer, (n % 100000 * 0.01)::numeric(12,2) AS amount,
             DATE '2020-01-01' + n % 1500 AS day, TIMESTAMP '2020-01-01' + n * INTERVAL '1 second' AS sold
      FROM generate_series(1, 5000000) n\
      """;
  private static final String CALL = "\\set n random(1, 1000)\nCALL next_of(:n);\n";
  private static final String MIXED = CALL + "SELECT sum(amount) FROM sales WHERE id <= :n;\n";

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    List<Figure> figures = new ArrayList<>();
    try (Postgres postgres = new Postgres("shared_buffers=1GB");
        ServedTarn tarn = new ServedTarn(scratch.resolve("home"))) {
      Clients ours = new Clients(tarn.environment(), scratch);
      Clients theirs = new Clients(postgres.environment(), scratch);
      ours.psql(SET_UP);
      theirs.psql(SET_UP);
      theirs.psql("VACUUM FREEZE sales");
      for (String mode : List.of("simple", "prepared")) {
        for (int clients : List.of(1, 8)) {
          double ratio =
              Race.ratio(
                  mode + " " + clients,
                  2,
                  3,
                  () -> ours.calls(clients, mode),
                  () -> theirs.calls(clients, mode));
          figures.add(
              new Figure(
                  "a trivial CALL, " + mode + ", " + clients + " at once", ratio, "times", 1));
        }
      }
      if (ours.digestOfRows() != theirs.digestOfRows()) {
        throw new AssertionError("Tarn and PostgreSQL gave different rows");
      }
      figures.add(
          new Figure(
              "5 million rows to the client",
              Race.ratio("rows", 1, 5, ours::rows, theirs::rows),
              "times",
              1));
    }
    try (ServedTarn tarn = new ServedTarn(scratch.resolve("home"))) {
      new Clients(tarn.environment(), scratch)
          .pgbench(MIXED, CONNECTIONS, CONNECTIONS * 5, "simple");
      figures.add(
          new Figure(
              CONNECTIONS + " busy connections, peak memory",
              Launch.peakGigabytes(tarn.process()),
              "GB",
              2));
    }
    return figures;
  }

  /** PostgreSQL's programs, aimed at one server. */
  private record Clients(Map<String, String> environment, Path scratch) {
    List<List<String>> calls(int clients, String mode) throws IOException, InterruptedException {
      return pgbench(CALL, clients, CALLS, mode);
    }

    /** pgbench takes in the whole result, and spends no time on showing it. */
    List<List<String>> rows() throws IOException, InterruptedException {
      return pgbench("SELECT * FROM sales;", 1, 1, "simple");
    }

    /** It does not depend on the rows' order. */
    long digestOfRows() throws IOException, InterruptedException {
      Process process =
          program("psql", "-XAt", "-c", "SELECT * FROM sales", "-c", "CALL next_of(1)").start();
      long digest = process.inputReader().lines().mapToLong(String::hashCode).sum();
      Launch.requireSuccess(process);
      return digest;
    }

    void psql(String sql) throws IOException, InterruptedException {
      Launch.rows(program("psql", "-Xq", "-c", sql));
    }

    /** Gives the line that counts the transactions that succeeded. */
    List<List<String>> pgbench(String script, int clients, int transactions, String mode)
        throws IOException, InterruptedException {
      Path file = Files.writeString(scratch.resolve("script.sql"), script);
      return Launch.rows(
              program(
                  "pgbench",
                  "-n",
                  "-M" + mode,
                  "-c" + clients,
                  "-t" + transactions / clients,
                  "-f" + file))
          .stream()
          .filter(line -> line.getFirst().contains("actually processed"))
          .toList();
    }

    private ProcessBuilder program(String name, String... arguments) {
      ProcessBuilder command = Launch.command(Postgres.PROGRAMS.resolve(name).toString());
      command.command().addAll(List.of(arguments));
      command.environment().keySet().removeIf(variable -> variable.startsWith("PG"));
      command.environment().putAll(environment);
      command
          .environment()
          .putAll(Map.of("PGHOST", "127.0.0.1", "PGSSLMODE", "disable", "PGDATABASE", "postgres"));
      return command;
    }
  }
}
