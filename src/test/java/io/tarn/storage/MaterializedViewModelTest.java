package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.session.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever happens to tables, files and the views between, a materialized view equals its query,
 * and a query gives the same with materialized views as without.
 */
class MaterializedViewModelTest {
  private static final String SETUP =
      """
      CREATE TABLE facts (id int, kind int, label varchar(5), amount decimal(9,2))
      CREATE TABLE kinds (kind int, name varchar(5))
      CREATE TABLE places (id int, name varchar(5), note int)
      INSERT places SELECT value, 'p1', 0 FROM GENERATE_SERIES(0, 6000, 20)
      INSERT kinds VALUES (0, 'zero'), (1, 'one'), (2, 'two')
      GO
      CREATE VIEW files AS SELECT id, kind, label, amount, f.filepath(1) AS folder
      FROM OPENROWSET(BULK 'in/*/*.csv', DATA_SOURCE = 'lake', FORMAT = 'CSV') WITH (id int, kind int, label varchar(5), amount decimal(9,2)) AS f
      GO
      CREATE VIEW scaled AS SELECT id, kind, amount FROM facts
      GO
      CREATE FUNCTION over_limit() RETURNS TABLE AS RETURN SELECT id, kind FROM facts WHERE amount > 50
      GO
      CREATE FUNCTION named(@kind int) RETURNS int AS BEGIN RETURN (SELECT COUNT(*) FROM kinds WHERE kind = @kind) END
      """;

  /** {@code $} is a table in one view, and the lake's files in another. */
  private static final List<String> VIEWS =
      List.of(
          "SELECT id, label, amount * 2 AS twice FROM $ WHERE kind <> 1",
          "SELECT kind, amount FROM $ WHERE id % 50 = 0",
          "SELECT f.id, k.name FROM $ f JOIN kinds k ON k.kind = f.kind WHERE f.id % 7 = 0",
          "SELECT k.name, f.kind, COUNT(*) AS n, SUM(amount) AS total, AVG(amount) AS mean, MIN(id) AS low, MAX(amount) AS high FROM $ f LEFT JOIN kinds k ON k.kind = f.kind GROUP BY k.name, f.kind",
          "SELECT UPPER(RTRIM(label)) AS label, COUNT(amount) AS n, AVG(CAST(kind AS float)) AS mean FROM $ GROUP BY label HAVING COUNT(*) > 2",
          "SELECT COUNT(*) AS n, SUM(kind) AS total, UPPER(RTRIM(MAX(label))) AS last, COUNT(DISTINCT label) AS labels FROM $",
          "SELECT kind, id % 2 AS odd, GROUPING(kind) AS rolled, SUM(amount) AS total, COUNT(*) AS n FROM $ GROUP BY ROLLUP (kind, id % 2)",
          "SELECT DISTINCT kind, id % 3 AS third FROM $",
          "SELECT TOP 2 kind, SUM(amount) AS total, RANK() OVER (ORDER BY COUNT(*)) AS place FROM $ GROUP BY kind ORDER BY total DESC, kind",
          "SELECT k.name, t.n FROM kinds k LEFT JOIN (SELECT kind, COUNT(*) AS n FROM $ GROUP BY kind) t ON t.kind = k.kind",
          "SELECT kind, COUNT(*) AS n FROM $ f WHERE NOT EXISTS (SELECT * FROM kinds k WHERE k.kind = f.kind) GROUP BY kind",
          "SELECT kind, COUNT(*) AS n FROM $ WHERE amount > (SELECT AVG(amount) FROM $) GROUP BY kind",
          "WITH few AS (SELECT kind, id FROM $ WHERE id % 97 = 0) SELECT a.kind, COUNT(*) AS n FROM few a JOIN few b ON a.kind = b.kind GROUP BY a.kind",
          "SELECT f.id, k.name, p.name AS place FROM places p RIGHT JOIN ($ f JOIN kinds k ON k.kind = f.kind) ON p.id = f.id + k.kind WHERE f.id % 3 = 0",
          "SELECT p.name, COUNT(*) AS n FROM $ f LEFT JOIN (SELECT id, name FROM places WHERE name <> 'p0') p ON p.id = f.id GROUP BY p.name",
          "SELECT k.kind, COUNT(f.id) AS n FROM kinds k FULL JOIN $ f ON f.kind = k.kind GROUP BY k.kind");

  private static final List<String> OTHER_VIEWS =
      List.of(
          "SELECT kind, SUM(amount) AS total FROM (SELECT kind, amount FROM facts UNION ALL SELECT kind, amount FROM files) u GROUP BY kind",
          "SELECT folder, COUNT(*) AS n FROM files GROUP BY folder HAVING folder = 'a'",
          "SELECT id FROM files WHERE folder = 'b'",
          "SELECT a.kind, COUNT(*) AS n FROM facts a JOIN files b ON a.id = b.id GROUP BY a.kind",
          "SELECT kind, SUM(amount) AS total FROM scaled GROUP BY kind",
          "SELECT kind, COUNT(*) AS n FROM dbo.over_limit() GROUP BY kind",
          "SELECT kind, dbo.named(kind) AS names FROM facts GROUP BY kind",
          "SELECT COUNT(*) AS n FROM facts WHERE RAND(id) < 2",
          "SELECT id % 5 AS fifth, SUM(twice) AS total FROM v0 GROUP BY id % 5",
          "SELECT name, SUM(n) AS n FROM v6 GROUP BY name");

  /** Each is close to a view, which may or may not be able to answer it. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT COUNT(*), SUM(amount), AVG(amount) FROM $",
          "SELECT kind, SUM(amount) FROM $ WHERE id % 2 = 1 GROUP BY kind",
          "SELECT kind, SUM(amount) FROM $ WHERE id % 4 = 1 GROUP BY kind",
          "SELECT COUNT(*), MAX(kind), COUNT(DISTINCT kind) FROM $ WHERE kind > 1",
          "SELECT COUNT(*), MIN(5) FROM $ WHERE kind > 100",
          "SELECT SUM(kind), COUNT(kind) FROM $ WHERE kind > 0",
          "SELECT COUNT(amount) FROM $ WHERE label = 'A'",
          "SELECT COUNT(amount) FROM $ WHERE label COLLATE Latin1_General_BIN2 = 'A'",
          "SELECT k.name, MIN(id), AVG(amount) FROM $ f LEFT JOIN kinds k ON k.kind = f.kind WHERE k.name IS NULL OR f.kind = 1 GROUP BY k.name",
          "SELECT k.name, MIN(id) FROM $ f JOIN kinds k ON k.kind = f.kind GROUP BY k.name",
          "SELECT name, COUNT(*) FROM kinds k, $ f WHERE f.id % 7 = 0 AND f.kind = k.kind GROUP BY name",
          "SELECT id, amount * 2 FROM $ WHERE kind <> 1 AND id % 100 = 0",
          "SELECT id FROM $ WHERE id % 100 = 0",
          "SELECT name, (SELECT COUNT(*) FROM $ f WHERE f.kind = k.kind) FROM kinds k",
          "SELECT folder, COUNT(*) FROM files GROUP BY folder");

  private static final List<String> LABELS = List.of("a", "A", "a ", "b", "B", "é");

  @TempDir Path scratch;

  private final long seed = Long.getLong("seed", 1);
  private final Random random = new Random(seed);
  private final List<String> views =
      Stream.concat(
              VIEWS.stream().flatMap(MaterializedViewModelTest::overBoth), OTHER_VIEWS.stream())
          .toList();
  private final List<String> history = new ArrayList<>();
  private long fileVersion;

  private static Stream<String> overBoth(String query) {
    return Stream.of(query.replace("$", "facts"), query.replace("$", "files"));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Test
  void everyViewEqualsItsQuery() throws IOException {
    try (Workbench bench = new Workbench(scratch, Map.of());
        Session writer = bench.connect();
        Session reader = bench.connect()) {
      Files.createDirectories(bench.lake.resolve("in"));
      bench.run("%s", SETUP);
      changeFile(bench);
      for (int i = 0; i < views.size(); i++) {
        bench.run("CREATE MATERIALIZED VIEW v%s AS %s", i, views.get(i));
      }
      for (int step = 0; step < Integer.getInteger("steps", 40); step++) {
        if (random.nextInt(3) == 0) {
          changeFile(bench);
        } else {
          String sql = change(writer.inTransaction());
          history.add(sql);
          assertThat(bench.attempt(writer, "%s", sql)).as(sql).isEmpty();
        }
        for (int look = 0; look < 3; look++) {
          check(bench, pick(List.of(writer, reader)), random.nextInt(views.size()));
        }
        String query = pick(overBoth(pick(QUERIES)).toList());
        compare(bench, pick(List.of(writer, reader)), query, query);
      }
      IntStream.range(0, views.size()).forEach(view -> check(bench, reader, view));
      QUERIES.stream()
          .flatMap(MaterializedViewModelTest::overBoth)
          .forEach(query -> compare(bench, reader, query, query));
      assertThat(bench.run("SELECT DISTINCT method FROM tarn.refreshes ORDER BY 1"))
          .containsExactly("full", "incremental");
      assertThat(bench.run("SELECT 1 FROM tarn.refreshes WHERE reason LIKE '%%which reaches%%'"))
          .isNotEmpty();
    }
  }

  private void check(Workbench bench, Session session, int view) {
    compare(bench, session, "SELECT * FROM v" + view, views.get(view));
  }

  private void compare(Workbench bench, Session session, String query, String asWritten) {
    List<String> expected =
        bench.attempt(
            session,
            "SET USE_MATERIALIZED_VIEWS OFF; %s; SET USE_MATERIALIZED_VIEWS ON",
            asWritten);
    assertThat(expected).as(asWritten).noneMatch(line -> line.startsWith("! "));
    assertThat(bench.attempt(session, "%s", query).stream().sorted().toList())
        .as(
            "seed %s: %s (%s) after %s",
            seed, query, asWritten, history.reversed().stream().limit(6).toList())
        .isEqualTo(expected.stream().sorted().toList());
  }

  private String change(boolean isOpen) {
    int from = random.nextInt(6000);
    int to = from + pick(List.of(0, 3, 40, 40, 5000));
    int kind = random.nextInt(5);
    return switch (random.nextInt(25)) {
      case 0, 1, 2, 3, 4, 5, 6 ->
          "INSERT facts SELECT value, NULLIF((value + %s) %% 5, 4), '%s', NULLIF(value %% 101, 3) * 1.25 FROM GENERATE_SERIES(%s, %s)"
              .formatted(kind, pick(LABELS), from, to);
      case 7, 8 ->
          "UPDATE facts SET amount -= 7, label = '%s', kind = %s WHERE id BETWEEN %s AND %s"
              .formatted(pick(LABELS), kind, from, to);
      case 9, 10 -> "DELETE facts WHERE id BETWEEN %s AND %s".formatted(from, to);
      case 11 -> "INSERT kinds VALUES (%s, 'k%s')".formatted(kind, from % 3);
      case 12 ->
          pick(
              List.of(
                  "DELETE kinds WHERE kind = " + kind,
                  "UPDATE kinds SET name = 'new' WHERE kind = " + kind,
                  "TRUNCATE TABLE facts"));
      case 13 ->
          pick(
              List.of(
                  "ALTER VIEW scaled AS SELECT id, kind + %s AS kind, amount FROM facts"
                      .formatted(kind),
                  "ALTER FUNCTION over_limit() RETURNS TABLE AS RETURN SELECT id, kind FROM facts WHERE amount > "
                      + 20 * kind,
                  "ALTER FUNCTION named(@kind int) RETURNS int AS BEGIN RETURN (SELECT COUNT(*) FROM kinds WHERE kind < @kind + %s) END"
                      .formatted(kind)));
      case 20 -> "INSERT places VALUES (%s, 'p%s', 0)".formatted(from, kind);
      case 21 -> "DELETE places WHERE id BETWEEN %s AND %s".formatted(from, to);
      case 22, 23 ->
          "UPDATE places SET name = 'p%s' WHERE id BETWEEN %s AND %s".formatted(kind, from, to);
      case 24 -> "UPDATE places SET note += 1";
      case 14, 15 -> "REFRESH MATERIALIZED VIEW v" + random.nextInt(views.size());
      default ->
          isOpen
              ? pick(List.of("COMMIT", "COMMIT", "ROLLBACK", "ROLLBACK TRAN start SAVE TRAN start"))
              : "BEGIN TRAN SAVE TRAN start";
    };
  }

  private void changeFile(Workbench bench) throws IOException {
    Path file =
        bench.lake.resolve(
            "in/%s/%s.csv"
                .formatted(
                    pick(List.of("a", "b")), random.nextInt(Integer.getInteger("files", 4))));
    boolean removes = Files.exists(file) && random.nextBoolean();
    history.add((removes ? "remove " : "write ") + file.getFileName());
    if (removes) {
      Files.delete(file);
      return;
    }
    Files.createDirectories(file.getParent());
    Files.write(
        file,
        Stream.generate(() ->
                "%s,%s,%s,%s"
                    .formatted(
                        random.nextInt(700),
                        pick(List.of("0", "1", "2", "3", "")),
                        pick(LABELS),
                        pick(List.of("1.50", "-20", "99.99", ""))))
            .limit(pick(List.of(0, 1, 30, 300)))
            .toList());
    Files.setLastModifiedTime(file, FileTime.fromMillis(++fileVersion));
  }

  /** Enough refreshes for the batches to be joined, and then a file goes from each. */
  @Test
  void manySmallFilesComeAndGo() throws IOException {
    try (Workbench bench = new Workbench(scratch, Map.of())) {
      Path folder = Files.createDirectories(bench.lake.resolve("in/a"));
      bench.run("%s", SETUP);
      bench.run(
          "CREATE MATERIALIZED VIEW v AS SELECT kind, COUNT(*) AS n, MIN(id) AS low FROM files GROUP BY kind");
      for (int i = 0; i < 36; i++) {
        Files.writeString(folder.resolve(i + ".csv"), i + ",1,a,1\n");
        assertThat(bench.run("SELECT * FROM v")).containsExactly("1|" + (i + 1) + "|0");
      }
      for (int i = 1; i < 6; i++) {
        Files.delete(folder.resolve((i - 1) + ".csv"));
        assertThat(bench.run("SELECT * FROM v")).containsExactly("1|" + (36 - i) + "|" + i);
      }
      assertThat(
              bench.run(
                  "SELECT COUNT(*) FROM tarn.refreshes WHERE method = 'full' OR files_read > 3"))
          .containsExactly("1");
    }
  }

  @Test
  void aStatementSeesAViewAndItsTableAtOneMoment() throws Exception {
    try (Workbench bench = new Workbench(scratch, Map.of());
        var threads = Executors.newCachedThreadPool()) {
      bench.run("%s", SETUP);
      bench.run(
          """
          CREATE MATERIALIZED VIEW totals AS SELECT kind, SUM(id) AS total FROM facts GROUP BY kind
          CREATE MATERIALIZED VIEW copied AS SELECT id FROM facts\
          """);
      AtomicBoolean writes = new AtomicBoolean(true);
      List<Future<?>> readers =
          IntStream.range(0, 3)
              .<Future<?>>mapToObj(_ ->
                  threads.submit(() -> {
                    try (Session session = bench.connect()) {
                      do {
                        assertThat(
                                bench.attempt(
                                    session,
                                    """
                                    SELECT ISNULL((SELECT SUM(total) FROM totals), 0) - ISNULL(SUM(id + 0 * amount), 0), (SELECT COUNT(*) FROM copied) - COUNT(amount) FROM facts\
                                    """))
                            .containsExactly("0.00|0");
                      } while (writes.get());
                    }
                  }))
              .toList();
      try {
        for (int i = 1; i <= Integer.getInteger("steps", 40); i++) {
          bench.run(
              i % 5 == 0
                  ? "DELETE facts WHERE id = %s - 3 REFRESH MATERIALIZED VIEW totals"
                  : "INSERT facts VALUES (%1$s, %1$s %% 3, 'a', 1)",
              i);
        }
      } finally {
        writes.set(false);
      }
      for (Future<?> reader : readers) {
        reader.get();
      }
    }
  }
}
