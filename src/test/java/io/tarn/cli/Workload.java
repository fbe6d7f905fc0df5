package io.tarn.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random changes of every durable kind, each with its effect on a model of the home. */
final class Workload {
  static final String SETUP =
      """
      CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET)
      CREATE TABLE items (id int, amount int)
      CREATE TABLE debits (step int PRIMARY KEY)
      CREATE TABLE credits (step int)
      CREATE TABLE exports (step int)
      CREATE TABLE loaded (n int)
      INSERT items SELECT value, 1 FROM GENERATE_SERIES(1, 20000)
      INSERT exports VALUES (0)
      CREATE EXTERNAL TABLE exported WITH (LOCATION = 'out', DATA_SOURCE = lake, FILE_FORMAT = parquet) PARTITION BY (part)
      AS SELECT 0 AS step, value % 3 AS part FROM GENERATE_SERIES(1, 300)
      CREATE MATERIALIZED VIEW frozen WITH (MAX_STALENESS = UNLIMITED) AS SELECT id % 7 AS seventh, SUM(amount) AS amount FROM items GROUP BY id % 7
      CREATE MATERIALIZED VIEW live AS SELECT id, amount FROM items WHERE id % 2 = 0
      CREATE MATERIALIZED VIEW arrived AS SELECT COUNT(*) AS n FROM OPENROWSET(BULK 'in/**', DATA_SOURCE = 'lake', FORMAT = 'CSV') WITH (n int) AS f
      """;

  /** Gives the rows that {@link #expected} does. */
  static final String OBSERVATION =
      """
      SELECT COUNT(*), ISNULL(SUM(CAST(id AS bigint) * amount), 0) FROM items
      SELECT (SELECT ISNULL(SUM(step), 0) FROM debits), (SELECT ISNULL(SUM(step), 0) FROM credits), COUNT(*) FROM tarn.tables WHERE table_name LIKE 'made%'
      SELECT (SELECT step FROM exports), MIN(step), MAX(step), COUNT(*) FROM exported
      SELECT COUNT(*), COUNT(DISTINCT n), (SELECT COUNT(*) FROM tarn.loaded_files) FROM loaded
      SELECT ISNULL(SUM(amount), 0) FROM frozen
      SELECT ISNULL(SUM(amount), 0) FROM live
      """;

  /** What is under way. */
  enum Kind {
    CHANGE,
    TRANSACTION,
    EXPORT,
    LOAD,
    REFRESH,
    READ,
    COMPACTION
  }

  record Step(Kind kind, String sql, Runnable effect) {}

  private final NavigableMap<Integer, Integer> items = new TreeMap<>();
  private final Random random;
  private final Path arrivals;
  private long moved;
  private final Set<Integer> made = new HashSet<>();
  private int exported;
  private int files;
  private long frozen = 20_000;
  private int steps;

  Workload(Random random, Path lake) throws IOException {
    this.random = random;
    this.arrivals = Files.createDirectories(lake.resolve("in"));
    IntStream.rangeClosed(1, 20_000).forEach(id -> items.put(id, 1));
  }

  List<String> expected() {
    return List.of(
        items.size()
            + "|"
            + items.entrySet().stream()
                .mapToLong(row -> (long) row.getKey() * row.getValue())
                .sum(),
        moved + "|" + moved + "|" + made.size(),
        "%1$s|%1$s|%1$s|300".formatted(exported),
        "%1$s|%1$s|%2$s".formatted(2 * files, files),
        "" + frozen,
        ""
            + items.entrySet().stream()
                .filter(row -> row.getKey() % 2 == 0)
                .mapToLong(Map.Entry::getValue)
                .sum());
  }

  Step next(Kind kind) throws IOException {
    int step = ++steps;
    return switch (kind) {
      case CHANGE -> change(random.nextInt(3), List.of(1, 50, 6000).get(random.nextInt(3)));
      case TRANSACTION -> transaction(step);
      case EXPORT ->
          new Step(
              kind,
              """
              BEGIN TRAN
              CREATE OR REPLACE EXTERNAL TABLE exported WITH (LOCATION = 'out', DATA_SOURCE = lake, FILE_FORMAT = parquet) PARTITION BY (part)
              AS SELECT %1$s AS step, (value + %1$s) %% 3 + %1$s %% 2 AS part FROM GENERATE_SERIES(1, 300)
              UPDATE exports SET step = %1$s COMMIT\
              """
                  .formatted(step),
              () -> exported = step);
      case LOAD -> load(step);
      case REFRESH ->
          new Step(
              kind,
              "REFRESH MATERIALIZED VIEW frozen",
              () -> frozen = items.values().stream().mapToLong(amount -> amount).sum());
      case READ ->
          new Step(kind, "IF (SELECT COUNT(*) FROM live, arrived) < 0 PRINT 'never'", () -> {});
      // A table that has been read with deleted rows is rewritten once it is quiet.
      case COMPACTION ->
          new Step(
              kind, "IF (SELECT SUM(id % 2) FROM items) >= 0 WAITFOR DELAY '00:00:02'", () -> {});
    };
  }

  private Step transaction(int step) {
    List<Integer> old = List.copyOf(made);
    String drops =
        old.stream()
            .map(other -> "DROP TABLE IF EXISTS made" + other)
            .collect(Collectors.joining(" "));
    return new Step(
        Kind.TRANSACTION,
        "BEGIN TRAN INSERT debits VALUES (%1$s) CREATE TABLE made%1$s (n int) INSERT credits VALUES (%1$s) %2$s INSERT made%1$s VALUES (1) COMMIT"
            .formatted(step, drops),
        () -> {
          moved += step;
          made.removeAll(old);
          made.add(step);
        });
  }

  /** A change that leaves a large file with deleted positions. */
  Step thinning() {
    return change(0, 50);
  }

  private Step change(int way, int count) {
    Kind kind = Kind.CHANGE;
    int from = 1 + random.nextInt(20_000);
    int to = from + count - 1;
    String range = "id BETWEEN %s AND %s".formatted(from, to);
    return switch (way) {
      case 0 ->
          new Step(kind, "DELETE items WHERE " + range, () -> items.subMap(from, to + 1).clear());
      case 1 ->
          new Step(
              kind,
              "UPDATE items SET amount += 1 WHERE " + range,
              () -> items.subMap(from, to + 1).replaceAll((_, amount) -> amount + 1));
      default ->
          new Step(
              kind,
              "MERGE items USING GENERATE_SERIES(%s, %s) s ON id = value WHEN MATCHED THEN UPDATE SET amount += 1 WHEN NOT MATCHED THEN INSERT VALUES (value, 1);"
                  .formatted(from, to + 3000),
              () ->
                  IntStream.rangeClosed(from, to + 3000)
                      .forEach(id -> items.merge(id, 1, Integer::sum)));
    };
  }

  /** It also takes the files that a killed load has left. */
  private Step load(int step) throws IOException {
    Files.writeString(arrivals.resolve(step + ".csv"), step + "\n" + -step + "\n");
    return new Step(
        Kind.LOAD,
        "COPY INTO loaded FROM 'in/' WITH (DATA_SOURCE = lake, NEW_FILES_ONLY = TRUE)",
        () -> files = arrived());
  }

  int arrived() {
    return Objects.requireNonNull(arrivals.toFile().list()).length;
  }
}
