package io.tarn.bench;

import io.tarn.catalog.Metastores;
import io.tarn.engine.RealEngine;
import io.tarn.ir.Dialect;
import io.tarn.ir.schema.RemoteEngine;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * T-SQL through Tarn on another engine, against that engine's own SQL on tables of the same files.
 */
record EngineBenchmark(RemoteEngine.Kind kind) implements Benchmark {
  private static final int ROWS = Integer.getInteger("rows", 6_000_000);
  private static final int ROUNDS = Integer.getInteger("rounds", 5);
  private static final int WARM_UPS = Integer.getInteger("warmUps", 5);
  private static final double MOST_RATIO = 1.1;

  /** Both texts have {@code $} before the name of each table. */
  private record Work(String label, String tsql, String own) {
    Work(String label, String both) {
      this(label, both, both);
    }
  }

  private static final List<Work> WORKS =
      List.of(
          new Work(
              "report",
              "SELECT store, COUNT(*), SUM(amount), MAX(sold_on) FROM $sales WHERE quantity > 2 GROUP BY store ORDER BY store"),
          new Work(
              "join",
              "SELECT a.store, SUM(b.amount) FROM $sales a JOIN $changes b ON a.id = b.id GROUP BY a.store ORDER BY a.store"),
          new Work(
              "CTAS",
              "DROP TABLE IF EXISTS $copied CREATE TABLE $copied AS SELECT * FROM $sales WHERE quantity > 10",
              "CREATE OR REPLACE TABLE $made AS SELECT * FROM $sales WHERE quantity > 10"),
          new Work("INSERT", "INSERT INTO $history SELECT * FROM $sales WHERE quantity > 10"),
          new Work("UPDATE", "UPDATE $updated SET quantity = quantity + 1 WHERE store < 25"),
          new Work(
              "MERGE",
              "MERGE INTO $merged t USING $changes c ON t.id = c.id WHEN MATCHED THEN UPDATE SET quantity = t.quantity + c.quantity"
                  + " WHEN NOT MATCHED THEN INSERT (id, store, region, sold_on, quantity, amount)"
                  + " VALUES (c.id, c.store, c.region, c.sold_on, c.quantity, c.amount)"));

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    RealEngine engine = RealEngine.start(kind, List.of("-Xmx4g"));
    Metastores.use(scratch, engine.catalog());
    List<Figure> figures = new ArrayList<>();
    try (var _ = engine.server();
        EmbeddedTarn tarn = new EmbeddedTarn(data, scratch, Dialect.TSQL, RealEngine.ENVIRONMENT);
        Connection peer = engine.connect()) {
      createTables(tarn, Data.openRowset(data.sales(ROWS)));
      tarn.run(engine.definition() + " SET ENGINE other WITH (FALLBACK = OFF)");
      for (Work work :
          WORKS.stream()
              .filter(each -> each.label().matches(System.getProperty("only", ".*")))
              .toList()) {
        figures.add(
            new Figure(
                work.label() + ", against " + kind.title() + "'s own SQL",
                race(work, WARM_UPS, ROUNDS, tarn, peer),
                "x",
                MOST_RATIO));
      }
      for (String table : List.of("history", "updated", "merged")) {
        var _ =
            race(
                new Work("check", "SELECT COUNT(*), SUM(quantity), SUM(amount) FROM $" + table),
                0,
                1,
                tarn,
                peer);
      }
      if (kind == RemoteEngine.Kind.SPARK) {
        figures.add(loop(tarn, peer));
      }
    }
    return figures;
  }

  private static void createTables(EmbeddedTarn tarn, String file) {
    for (String side : List.of("ours", "theirs")) {
      tarn.run("CREATE SCHEMA " + side);
      tarn.run(
          """
          CREATE TABLE $sales AS SELECT * FROM %1$s
          CREATE TABLE $updated AS SELECT * FROM $sales
          CREATE TABLE $merged AS SELECT * FROM $sales
          CREATE TABLE $history AS SELECT * FROM $sales WHERE 1 = 0
          CREATE TABLE $changes AS SELECT id + %2$d AS id, store, region, sold_on, quantity, amount FROM $sales WHERE id %% 20 = 0
          CREATE TABLE $stock AS SELECT id AS item, quantity FROM $sales WHERE id <= 1000
          CREATE TABLE $journal (step bigint, quantity int)
          """
              .formatted(file, ROWS / 10)
              .replace("$", side + "."));
    }
  }

  private static double race(Work work, int warmUps, int rounds, EmbeddedTarn tarn, Connection peer)
      throws Exception {
    String tsql = work.tsql().replace("$", "ours.") + ";";
    String own = work.own().replace("$", "main.theirs.");

    boolean isQuery = own.startsWith("SELECT") || own.startsWith("BEGIN");
    List<List<String>> done = List.of(List.of("done"));
    return Race.ratio(
        work.label(),
        warmUps,
        rounds,
        () -> {
          List<List<String>> rows = tarn.run(tsql);
          return isQuery ? rows : done;
        },
        () -> {
          List<List<String>> rows = run(peer, own);
          return isQuery ? rows : done;
        });
  }

  /** Fifty turns, each of a look-up and an INSERT. */
  private static Figure loop(EmbeddedTarn tarn, Connection peer) throws Exception {
    tarn.run(
        """
        CREATE PROCEDURE ours.restock AS
        DECLARE @turn bigint = 0, @units int, @total bigint = 0
        WHILE @turn < 50 BEGIN
          SET @turn += 1
          SET @units = (SELECT quantity FROM ours.stock WHERE item = @turn * 13)
          INSERT ours.journal VALUES (@turn, @units)
          SET @total += @units
        END
        SELECT @total
        """);
    run(peer, "SET spark.sql.scripting.enabled = true");
    String script =
        """
        BEGIN
          DECLARE turn BIGINT DEFAULT 0; DECLARE units INT; DECLARE total BIGINT DEFAULT 0;
          WHILE turn < 50 DO
            SET turn = turn + 1;
            SET units = (SELECT quantity FROM $stock WHERE item = turn * 13);
            INSERT INTO $journal VALUES (turn, units);
            SET total = total + units;
          END WHILE;
          SELECT total;
        END\
        """;
    double ratio = race(new Work("loop", "EXEC $restock", script), 1, 2, tarn, peer);
    return Figure.atLeast("a loop of 100 statements, faster than Spark's", 1 / ratio, "x", 50);
  }

  private static List<List<String>> run(Connection peer, String sql) throws SQLException {
    List<List<String>> found = new ArrayList<>();
    try (Statement statement = peer.createStatement()) {
      if (statement.execute(sql)) {
        for (var rows = statement.getResultSet(); rows.next(); ) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            row.add(String.valueOf(rows.getString(i)));
          }
          found.add(row);
        }
      }
    }
    return found;
  }
}
