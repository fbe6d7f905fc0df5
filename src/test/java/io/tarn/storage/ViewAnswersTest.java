package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which queries a materialized view answers, as EXPLAIN tells. */
class ViewAnswersTest {
  private static final String JOINED = " FROM sales s JOIN shops p ON p.id = s.shop ";

  @TempDir Path scratch;
  private Workbench bench;

  @BeforeEach
  void open() throws IOException {
    bench = new Workbench(scratch, Map.of());
    bench.run(
        """
        CREATE TABLE sales (shop int, day date, amount decimal(9,2), note varchar(10))
        CREATE TABLE shops (id int, town varchar(10))
        INSERT shops VALUES (1, 'Keswick'), (2, 'Leeds')
        INSERT sales VALUES (1, '2024-01-01', 1, 'a'), (1, '2024-02-01', 2, 'b'), (2, '2025-01-01', 4, NULL)
        CREATE MATERIALIZED VIEW daily AS SELECT town, day, COUNT(*) AS n, AVG(amount) AS mean %s WHERE amount > 0 GROUP BY town, day
        CREATE MATERIALIZED VIEW noted AS SELECT shop, note FROM sales WHERE note IS NOT NULL
        CREATE MATERIALIZED VIEW best AS SELECT TOP 2 day, amount FROM sales ORDER BY amount DESC
        """,
        JOINED);
  }

  @AfterEach
  void close() {
    bench.close();
  }

  private List<String> told(String query) {
    return bench.run("EXPLAIN %s", query).stream()
        .filter(line -> line.contains("materialized view"))
        .toList();
  }

  private void isAnswered(String query, String how, String... rows) {
    assertThat(told(query))
        .as(query)
        .containsExactly("Answered from materialized view " + how + ".");
    assertThat(bench.run("%s", query)).containsExactly(rows);
  }

  @Test
  void answersItsOwnQueryAndCoarserOnes() {
    String rolledUp = "daily, by filtering or rolling up";
    isAnswered(
        "SELECT town, day, COUNT(*) AS n, AVG(amount) AS mean"
            + JOINED
            + "WHERE amount > 0 GROUP BY town, day ORDER BY day DESC",
        "daily",
        "Leeds|2025-01-01|1|4.000000",
        "Keswick|2024-02-01|1|2.000000",
        "Keswick|2024-01-01|1|1.000000");
    isAnswered(
        "SELECT YEAR(day), SUM(amount) FROM shops, sales WHERE shop = id AND amount > 0 GROUP BY YEAR(day) ORDER BY 1",
        rolledUp,
        "2024|3.00",
        "2025|4.00");
    isAnswered(
        "SELECT AVG(amount), MAX(day), COUNT(DISTINCT day)"
            + JOINED
            + "WHERE town = 'KESWICK' AND amount > 0",
        rolledUp,
        "1.500000|2024-02-01|2");
    isAnswered(
        "SELECT shop, COUNT(*) FROM sales WHERE note > 'a' AND note IS NOT NULL GROUP BY shop",
        "noted, by filtering or rolling up",
        "1|1");
    isAnswered(
        "SELECT TOP 2 day, amount FROM sales ORDER BY amount DESC",
        "best",
        "2025-01-01|4.00",
        "2024-02-01|2.00");

    assertThat(told("SELECT town, COUNT(*)" + JOINED + "GROUP BY town")).isEmpty();
    assertThat(told("SELECT town, MAX(amount)" + JOINED + "WHERE amount > 0 GROUP BY town"))
        .isEmpty();
    assertThat(
            told("SELECT town, COUNT(*)" + JOINED + "WHERE amount > 0 AND shop = 1 GROUP BY town"))
        .isEmpty();
    assertThat(
            told(
                "SELECT COUNT(*)"
                    + JOINED
                    + "WHERE amount > 0 AND day > DATEADD(day, CHECKSUM(NEWID()) % 2, '2024-01-01')"))
        .isEmpty();
  }

  @Test
  void answersOnlyWhileItIsFresh() {
    String query = "SELECT COUNT(*)" + JOINED + "WHERE amount > 0";
    bench.run("INSERT sales VALUES (2, '2025-01-02', 8, NULL)");
    assertThat(told(query)).isEmpty();
    assertThat(bench.run("%s", query)).containsExactly("4");
    assertThat(told("SELECT * FROM daily"))
        .containsExactly(
            "A run first refreshes materialized view daily (incremental: 1 new file).");
    assertThat(told(query)).isEmpty();

    bench.run("SELECT * FROM daily");
    isAnswered(query, "daily, by filtering or rolling up", "4");
    bench.run("SET USE_MATERIALIZED_VIEWS OFF");
    assertThat(told(query)).isEmpty();
  }

  @Test
  void opensNoFileOfTheLake() throws IOException {
    Files.writeString(bench.lake.resolve("a.csv"), "1,10\n2,20\n");
    String files =
        " FROM OPENROWSET(BULK '*.csv', DATA_SOURCE = 'lake', FORMAT = 'CSV') WITH (k int, n int) AS f ";
    bench.run("CREATE MATERIALIZED VIEW sums AS SELECT k, SUM(n) AS n %s GROUP BY k", files);
    isAnswered("SELECT SUM(n)" + files, "sums, by filtering or rolling up", "30");
    assertThat(bench.run("SELECT TOP 1 files_read FROM tarn.queries ORDER BY query_id DESC"))
        .containsExactly("0");
  }
}
