package io.tarn.bench;

import io.tarn.differential.Postgres;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The same PL/pgSQL on PostgreSQL 18 and on {@code ./tarn serve}, through pgjdbc. */
final class ProcedureBenchmark implements Benchmark {
  private static final int COMMITS = 200;
  private static final Path PROGRAMS = Path.of(".cache/servers/postgres-18/bin").toAbsolutePath();

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    List<Figure> figures = new ArrayList<>();
    try (Postgres postgres = startPostgres();
        ServedTarn tarn = new ServedTarn(scratch.resolve("home"));
        JdbcClient theirs = JdbcClient.toPostgres(postgres.environment(), "disable");
        JdbcClient ours = JdbcClient.toPostgres(tarn.environment(), "disable")) {
      System.err.println("  Tarn, then PostgreSQL");
      for (String file : List.of("core.sql", "warehouse.sql")) {
        Workloads workloads = Workloads.parse(Workloads.text(file));
        ours.rows(workloads.setUp());
        theirs.rows(workloads.setUp());
        theirs.rows("VACUUM");
        for (Workloads.Workload workload : workloads.all()) {
          List<Double> times =
              Workloads.race(
                  workload,
                  List.of(Workloads.Entrant.of(ours::rows), Workloads.Entrant.of(theirs::rows)),
                  false);
          figures.add(
              Figure.atLeast(
                  workload.name() + ", faster than PostgreSQL",
                  times.getLast() / times.getFirst(),
                  "times",
                  workload.target()));
        }
      }
      double slower = Race.ratio("commits", 1, 3, () -> commitEach(ours), () -> commitEach(theirs));
      figures.add(
          Figure.withoutTarget(
              "a committed row for each request, slower than it", slower, "times"));
    }
    return figures;
  }

  static Postgres startPostgres() throws Exception {
    return new Postgres(
        PROGRAMS, "fsync=on", "shared_buffers=2GB", "work_mem=256MB", "max_wal_size=8GB");
  }

  private static List<List<String>> commitEach(JdbcClient client) throws Exception {
    client.rows("TRUNCATE journal");
    for (int step = 0; step < COMMITS; step++) {
      client.rows("INSERT INTO journal VALUES (" + step + ", 'alone')");
    }
    return client.rows("SELECT count(*) FROM journal");
  }
}
