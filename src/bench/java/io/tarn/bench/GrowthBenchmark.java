package io.tarn.bench;

import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** What must hold as work grows: time at ten times the size, scans after merges, and cancelling. */
final class GrowthBenchmark implements Benchmark {
  private static final Pattern SIZE = Pattern.compile("\\b(?:[5-9]0000|[1-9]00000+)\\b");
  private static final String HEAP = "-Xmx1g";
  private static final int MERGES = 100;
  private static final Duration IDLE = Duration.ofSeconds(5);

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    String core = Workloads.text("core.sql");
    Map<String, Double> small = times(core, scratch.resolve("small"));
    // Five more steps are eleven times the calls.
    String larger =
        SIZE.matcher(core).replaceAll(size -> size.group() + "0").replace("paths(26", "paths(31");
    Map<String, Double> large = times(larger, scratch.resolve("large"));
    List<Figure> figures = new ArrayList<>();
    small.forEach((name, time) ->
        figures.add(
            new Figure(name + " at ten times the size", large.get(name) / time, "times", 12)));
    try (ServedTarn tarn = new ServedTarn(scratch.resolve("small"));
        JdbcClient client = JdbcClient.toPostgres(tarn.environment(), "disable")) {
      figures.addAll(afterMerges(Workloads.parse(core), client));
      figures.add(
          new Figure("cancelling a compiled endless loop", cancelMillis(client), "ms", 100));
    }
    return figures;
  }

  private static Map<String, Double> times(String text, Path home) throws Exception {
    Workloads workloads = Workloads.parse(text);
    Map<String, Double> times = new LinkedHashMap<>();
    try (ServedTarn tarn = new ServedTarn(home, HEAP);
        JdbcClient client = JdbcClient.toPostgres(tarn.environment(), "disable")) {
      client.rows(workloads.setUp());
      for (Workloads.Workload workload : workloads.all()) {
        times.put(
            workload.name(),
            Workloads.race(workload, List.of(Workloads.Entrant.of(client::rows)), false)
                .getFirst());
      }
    }
    return times;
  }

  private static List<Figure> afterMerges(Workloads workloads, JdbcClient client) throws Exception {
    Workloads.Workload merge =
        workloads.all().stream()
            .filter(each -> each.name().equals("merge"))
            .findAny()
            .orElseThrow();
    for (int round = 0; round < MERGES; round++) {
      client.rows((merge.before() + merge.timed()).replace("{n}", Integer.toString(round % 20)));
    }
    client.rows("CREATE TABLE fresh AS SELECT * FROM people");
    Figure atOnce = scan("a scan just after " + MERGES + " MERGEs", client);
    Thread.sleep(IDLE);
    return List.of(atOnce, scan("the same, " + IDLE.toSeconds() + " seconds later", client));
  }

  private static Figure scan(String label, JdbcClient client) throws Exception {
    String query = "SELECT sum(credit), max(town) FROM ";
    double ratio =
        Race.ratio(
            "scan", 0, 3, () -> client.rows(query + "people"), () -> client.rows(query + "fresh"));
    return new Figure(label, ratio, "times", 1.5);
  }

  private static double cancelMillis(JdbcClient client) throws Exception {
    try (Statement statement = client.connection().createStatement()) {
      CompletableFuture<Long> ended =
          CompletableFuture.supplyAsync(() -> {
            try {
              statement.execute(
                  "DO 'DECLARE n int := 0; BEGIN LOOP n := (n + 1) % 9; END LOOP; END'");
            } catch (SQLException e) {
              if (e.getSQLState().equals("57014")) {
                return System.nanoTime();
              }
            }
            throw new AssertionError("the loop was not cancelled");
          });
      Thread.sleep(Duration.ofSeconds(2));
      long asked = System.nanoTime();
      statement.cancel();
      return (ended.get() - asked) / 1e6;
    }
  }
}
