package io.tarn.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A summary of 50 million rows in 500 files: a materialized view, against a snapshot by CETAS. */
final class RefreshBenchmark implements Benchmark {
  private static final int FILES = 500;
  private static final int ROWS_IN_A_FILE = 100_000;
  private static final int ARRIVALS = 30;
  private static final int READS = 40;
  private static final int FULL_RUNS = 3;

  private static final String SETUP =
      """
      CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET)
      GO
      CREATE VIEW visits AS SELECT event_type, CAST(happened AS date) AS day, device, seconds, 1 AS events
      FROM OPENROWSET(BULK 'visits/*/*/*/*.parquet', DATA_SOURCE = 'lake', FORMAT = 'PARQUET')
      WITH (visitor int, event_type varchar(20), happened datetime2, product smallint, device varchar(10), seconds int) AS f
      GO
      CREATE VIEW calendar AS SELECT * FROM OPENROWSET(BULK 'calendar.parquet', DATA_SOURCE = 'lake', FORMAT = 'PARQUET') AS f
      GO
      CREATE VIEW summary AS
      SELECT v.day, c.weekday_name, c.month_name, v.event_type, v.device, SUM(v.events) AS events, SUM(v.seconds) AS seconds
      FROM visits v LEFT JOIN calendar c ON c.day = v.day GROUP BY v.day, c.weekday_name, c.month_name, v.event_type, v.device
      GO
      SET USE_MATERIALIZED_VIEWS OFF
      """;

  private static final String SNAPSHOT =
      "CREATE OR REPLACE EXTERNAL TABLE snapshot WITH (LOCATION = 'snapshot', DATA_SOURCE = lake, FILE_FORMAT = parquet) AS SELECT * FROM summary";

  private static final String READ = "SELECT * FROM %s ORDER BY day, event_type, device";

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    Path source = data.visits(FILES + ARRIVALS, ROWS_IN_A_FILE);
    Path lake = Files.createDirectories(scratch.resolve("lake"));
    Files.copy(source.resolve("calendar.parquet"), lake.resolve("calendar.parquet"));
    for (int day = 0; day < FILES; day++) {
      deliver(source, lake, day);
    }
    try (EmbeddedTarn tarn = new EmbeddedTarn(data, scratch.resolve("home"))) {
      tarn.run(
          "CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = " + StockDuckDb.literal(lake) + ")");
      tarn.run(SETUP);
      double snapshot = median("CETAS", FULL_RUNS, _ -> millis(tarn, SNAPSHOT));
      double creation =
          median(
              "creation",
              1,
              _ -> millis(tarn, "CREATE MATERIALIZED VIEW kept AS SELECT * FROM summary"));
      double refresh =
          median(
              "refresh",
              ARRIVALS,
              turn -> {
                deliver(source, lake, FILES + turn);
                return millis(tarn, "REFRESH MATERIALIZED VIEW kept");
              });
      double read = median("read", READS, _ -> millis(tarn, READ.formatted("kept")));
      double query = median("query", FULL_RUNS, _ -> millis(tarn, READ.formatted("summary")));
      if (!tarn.run(READ.formatted("kept")).equals(tarn.run(READ.formatted("summary")))) {
        throw new AssertionError("the materialized view differs from its query");
      }
      return List.of(
          Figure.atLeast(
              "a snapshot by CETAS, against a refresh after one file",
              snapshot / refresh,
              "times",
              20),
          Figure.atLeast("the query, against reading the fresh view", query / read, "times", 50),
          Figure.withoutTarget(
              "creating the view, against the snapshot", creation / snapshot, "times"));
    }
  }

  private static void deliver(Path source, Path lake, int day) throws IOException {
    Path folder =
        lake.resolve("visits/" + Data.FIRST_VISIT.plusDays(day).toString().replace('-', '/'));
    Files.createLink(
        Files.createDirectories(folder).resolve("a.parquet"), source.resolve(day + ".parquet"));
  }

  private interface Turn {
    double millis(int number) throws IOException;
  }

  private static double median(String label, int turns, Turn turn) throws IOException {
    List<Double> times = new ArrayList<>();
    for (int i = 0; i < turns; i++) {
      times.add(turn.millis(i));
    }
    System.err.printf(Locale.ROOT, "  %-10s %7.1f ms%n", label, Race.median(times));
    return Race.median(times);
  }

  private static double millis(EmbeddedTarn tarn, String sql) {
    long start = System.nanoTime();
    tarn.run(sql);
    return (System.nanoTime() - start) / 1e6;
  }
}
