package io.tarn.bench;

import io.tarn.differential.Postgres;
import java.nio.file.Path;
import java.util.List;

/** Microsoft's JDBC driver on {@code ./tarn serve}, beside pgjdbc on that and on PostgreSQL. */
final class TdsBenchmark implements Benchmark {
  private static final int CALLS = 100_000;
  private static final int LOADED_ROWS = 1_000_000;

  /** The time that 0.8 of the other's rate takes. */
  private static final double TARGET = 1.25;

  private static final String COLUMNS =
      " (id int, customer varchar(30), amount decimal(12,2), day date)";

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    try (ServedTarn tarn = new ServedTarn(scratch.resolve("home"));
        JdbcClient ours = JdbcClient.toTds(tarn, true);
        JdbcClient theirs = JdbcClient.toPostgres(tarn.environment(), "require")) {
      return List.of(calls(ours, theirs), rows(ours, theirs), load(tarn));
    }
  }

  /** Both call the same procedure, which gives one row. */
  private static Figure calls(JdbcClient ours, JdbcClient theirs) throws Exception {
    ours.run("CREATE PROCEDURE next_of @n int AS SELECT @n + 1");
    double ratio =
        Race.ratio(
            "calls",
            2,
            3,
            () -> ours.calls("{call next_of(?)}", CALLS),
            () -> theirs.calls("CALL next_of(?)", CALLS));
    return new Figure("a trivial call, against pgjdbc", ratio, "times", TARGET);
  }

  private static Figure rows(JdbcClient ours, JdbcClient theirs) throws Exception {
    ours.run("CREATE TABLE sales" + COLUMNS);
    ours.run(
        """
        INSERT sales SELECT value, CONCAT('customer ', value % 10000), value % 100000 * 0.01,
          DATEADD(day, value % 1500, CAST('2020-01-01' AS date))
        FROM GENERATE_SERIES(1, 5000000)\
        """);
    double ratio = Race.ratio("rows", 1, 5, () -> ours.read("sales"), () -> theirs.read("sales"));
    return new Figure("5 million rows, against pgjdbc", ratio, "times", TARGET);
  }

  /** Both loads are durable when they return, and neither is encrypted. */
  private static Figure load(ServedTarn tarn) throws Exception {
    try (Postgres postgres = new Postgres("fsync=on", "shared_buffers=1GB");
        JdbcClient ours = JdbcClient.toTds(tarn, false);
        JdbcClient theirs = JdbcClient.toPostgres(postgres.environment(), "disable")) {
      ours.run("CREATE TABLE loaded" + COLUMNS);
      theirs.run("CREATE TABLE loaded" + COLUMNS);
      double ratio =
          Race.ratio(
              "load",
              2,
              5,
              () -> ours.bulkCopy("loaded", LOADED_ROWS),
              () -> theirs.copy("loaded", LOADED_ROWS));
      if (!ours.read("loaded").equals(theirs.read("loaded"))) {
        throw new AssertionError("Tarn and PostgreSQL hold different rows");
      }
      return new Figure("a bulk copy of a million rows, against COPY", ratio, "times", 1);
    }
  }
}
