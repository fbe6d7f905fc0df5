package io.tarn.bench;

import io.tarn.ir.Dialect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The core workloads in T-SQL and LPSQL against PL/pgSQL, through TDS and as scripts. */
final class DialectBenchmark implements Benchmark {
  private static final double TARGET = 1.5;
  private static final Pattern CALL = Pattern.compile("SELECT (\\w+)\\((.*)\\)");

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    Workloads workloads = Workloads.parse(Workloads.text("core.sql"));
    List<Figure> figures = new ArrayList<>();
    for (String way : List.of("run", "TDS")) {
      System.err.println("  PL/pgSQL, then T-SQL and LPSQL through " + way);
      Path home = scratch.resolve(way);
      try (EmbeddedTarn scripts = new EmbeddedTarn(data, home, Dialect.POSTGRES)) {
        scripts.run(workloads.setUp());
        scripts.run(
            "SET dialect = tsql;\n" + Workloads.text("core-tsql.sql") + "SET dialect = lpsql");
        scripts.run(Workloads.text("core-lpsql.sql") + "SET dialect = postgres;");
        if (way.equals("run")) {
          figures.addAll(race(way, workloads, scripts::run, scripts::run, "CALL %s.$1($2)"));
          continue;
        }
      }
      try (ServedTarn tarn = new ServedTarn(home);
          JdbcClient postgres = JdbcClient.toPostgres(tarn.environment(), "disable");
          JdbcClient tds = JdbcClient.toTds(tarn, false)) {
        figures.addAll(
            race(way, workloads, postgres::rows, tds::rows, "DECLARE @n int = $2 EXEC %s.$1 @n"));
      }
    }
    return figures;
  }

  private static List<Figure> race(
      String way, Workloads workloads, Workloads.Client own, Workloads.Client others, String call)
      throws Exception {
    List<String> dialects = List.of("tsql", "lpsql");
    List<Workloads.Entrant> entrants = new ArrayList<>(List.of(Workloads.Entrant.of(own)));
    for (String dialect : dialects) {
      entrants.add(
          new Workloads.Entrant(
              own, others, sql -> CALL.matcher(sql).replaceFirst(call.formatted(dialect))));
    }
    List<Figure> figures = new ArrayList<>();
    for (Workloads.Workload workload : workloads.all()) {
      List<Double> times = Workloads.race(workload, entrants, true);
      for (int i = 0; i < dialects.size(); i++) {
        String label = "%s in %s through %s".formatted(workload.name(), dialects.get(i), way);
        figures.add(new Figure(label, times.get(i + 1) / times.getFirst(), "times", TARGET));
      }
    }
    return figures;
  }
}
