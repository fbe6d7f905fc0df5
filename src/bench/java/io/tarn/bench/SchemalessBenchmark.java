package io.tarn.bench;

import io.tarn.ir.Dialect;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Three of 200 fields of JSON lines, against DuckDB's read_json told just those. {@code
 * -Drecords=N} sets the size.
 */
final class SchemalessBenchmark implements Benchmark {
  private static final int RECORDS = Integer.getInteger("records", 2_000_000);
  private static final int RARE_FIELDS = 195;
  private static final int RARE_FIELDS_OF_RECORD = 5;
  private static final int WARM_UPS = 3;
  private static final int ROUNDS = 7;
  private static final String QUERY =
      "SELECT %2$s, count(*), sum(%3$s) FROM %4$s WHERE %1$s = 'purchase' GROUP BY 1 ORDER BY 1";

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    Path file = events(data);
    String direct =
        QUERY.formatted(
            "CAST(_map['action'] AS VARCHAR)",
            "CAST(_map['region'] AS VARCHAR)",
            "CAST(_map['amount'] AS BIGINT)",
            "events");
    String sugar =
        QUERY.formatted(
            "CAST(action AS VARCHAR)",
            "CAST(region AS VARCHAR)",
            "CAST(amount AS BIGINT)",
            "events");
    String view = QUERY.formatted("action", "region", "amount", "events_typed");
    String stock =
        QUERY.formatted(
            "action",
            "region",
            "amount",
            "read_json(%s, format = 'newline_delimited', columns = {action: 'VARCHAR', region: 'VARCHAR', amount: 'BIGINT'})"
                .formatted(StockDuckDb.literal(file)));
    try (EmbeddedTarn tarn = new EmbeddedTarn(data, scratch, Dialect.POSTGRES);
        StockDuckDb duckDb = new StockDuckDb()) {
      tarn.run(
          """
          CREATE EXTERNAL DATA SOURCE bench WITH (LOCATION = '%s');
          CREATE EXTERNAL TABLE events (_map MAP(VARCHAR, ANY) NOT NULL)
          WITH (LOCATION = '%s', DATA_SOURCE = bench, FORMAT = 'JSON')
          """
              .formatted(Data.URL, file.getFileName()));
      tarn.run(tarn.run("SELECT typed_view('events')").getFirst().getFirst());
      double suggestion = suggestion(tarn);
      Race.Runner peer = () -> duckDb.query(stock);
      return List.of(
          first("direct", tarn, file, direct, peer),
          first("sugar", tarn, file, sugar, peer),
          first("typed view", tarn, file, view, peer),
          new Figure(
              "repeat, as a multiple of read_json",
              Race.ratio("repeat", WARM_UPS, ROUNDS, () -> tarn.run(sugar), peer),
              "x",
              0.2),
          new Figure("a suggestion", suggestion, "ms", 50));
    }
  }

  /** A new time of change makes the file a new one to Tarn. */
  private static Figure first(
      String label, EmbeddedTarn tarn, Path file, String query, Race.Runner peer) throws Exception {
    Race.Runner fresh =
        () -> {
          Files.setLastModifiedTime(
              file, FileTime.fromMillis(Files.getLastModifiedTime(file).toMillis() + 1));
          return tarn.run(query);
        };
    return new Figure(
        label + ", as a multiple of read_json",
        Race.ratio(label, WARM_UPS, ROUNDS, fresh, peer),
        "x",
        1.1);
  }

  private static double suggestion(EmbeddedTarn tarn) {
    String text = "SELECT region FROM events WHERE action = 'purchase' AND f";
    List<Double> times = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      List<String> names = tarn.completions(text);
      times.add((System.nanoTime() - start) / 1e6);
      if (!names.getFirst().startsWith("field")) {
        throw new AssertionError("The suggestions are " + names);
      }
    }
    return Race.median(times);
  }

  /** Each record has five fields that all have, and five of the others. */
  private static Path events(Data data) throws IOException {
    Path file = data.folder().resolve("events-" + RECORDS + ".jsonl");
    if (Files.exists(file)) {
      return file;
    }
    List<String> actions = List.of("view", "purchase", "search", "leave");
    List<String> regions = List.of("north", "south", "east", "west", "centre");
    Random random = new Random(1);
    Path unfinished = Files.createTempFile(data.folder(), "unfinished", "");
    try (Writer out = Files.newBufferedWriter(unfinished)) {
      for (int id = 0; id < RECORDS; id++) {
        out.write(
            "{\"id\":%d,\"source\":\"web%d.log\",\"action\":\"%s\",\"region\":\"%s\",\"amount\":%d"
                .formatted(
                    id,
                    random.nextInt(20),
                    actions.get(random.nextInt(actions.size())),
                    regions.get(random.nextInt(regions.size())),
                    random.nextInt(10_000)));
        int first = random.nextInt(RARE_FIELDS);
        for (int i = 0; i < RARE_FIELDS_OF_RECORD; i++) {
          int field = (first + 7 * i) % RARE_FIELDS;
          int value = random.nextInt(100_000);
          out.write(
              ",\"field"
                  + field
                  + "\":"
                  + (field % 2 == 0 ? Integer.toString(value) : "\"value " + value + "\""));
        }
        out.write("}\n");
      }
    }
    return Files.move(unfinished, file);
  }
}
