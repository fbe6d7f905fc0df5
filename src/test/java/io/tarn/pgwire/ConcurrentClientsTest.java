package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Many connections at once keep what each was promised. */
class ConcurrentClientsTest extends WithServer {
  private static final int CLIENTS = 8;
  private static final int TURNS = Integer.getInteger("turns", 8);
  private static final String DEADLOCK = "40P01";
  private static final String DUPLICATE = "23505";

  private interface Turn {
    void take(Statement statement, int client, Random random) throws SQLException;
  }

  private void together(String setUp, Turn turn) throws Exception {
    clients.psql(setUp, "-v", "ON_ERROR_STOP=1").succeeded();
    List<Callable<Integer>> work = new ArrayList<>();
    for (int i = 0; i < CLIENTS; i++) {
      int client = i;
      work.add(() -> {
        Random random = new Random(client);
        try (var connection = clients.jdbc("sslmode=disable");
            var statement = connection.createStatement()) {
          for (int n = 0; n < TURNS; n++) {
            turn.take(statement, client, random);
          }
        }
        return client;
      });
    }
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<Integer> each : threads.invokeAll(work)) {
        each.get();
      }
    }
  }

  private static long number(Statement statement, String query) throws SQLException {
    try (var rows = statement.executeQuery(query)) {
      assertThat(rows.next()).as(query).isTrue();
      return rows.getLong(1);
    }
  }

  /** Returns false after an error with one of these SQLSTATEs. */
  private static boolean tries(Statement statement, String sql, String... tolerated)
      throws SQLException {
    try {
      statement.execute(sql);
      return true;
    } catch (SQLException e) {
      if (!List.of(tolerated).contains(e.getSQLState())) {
        throw e;
      }
      return false;
    }
  }

  private String answer(String query) {
    return clients.psql(query, "-At").succeeded().strip();
  }

  @Test
  void transfersKeepTheirSumForEveryReader() throws Exception {
    AtomicLong transfers = new AtomicLong();
    together(
        """
        CREATE TABLE north AS SELECT generate_series(1, 5) AS id, 100 AS balance;
        CREATE TABLE south AS SELECT * FROM north;
        CREATE TABLE moves (n serial)\
        """,
        (statement, _, random) -> {
          List<String> sides =
              random.nextBoolean() ? List.of("north", "south") : List.of("south", "north");
          String transfer =
              "UPDATE %s SET balance = balance - 7 WHERE id = %d; UPDATE %s SET balance = balance + 7 WHERE id = %d; INSERT INTO moves DEFAULT VALUES"
                  .formatted(
                      sides.getFirst(),
                      1 + random.nextInt(5),
                      sides.getLast(),
                      1 + random.nextInt(5));
          transfers.addAndGet(tries(statement, transfer, DEADLOCK) ? 1 : 0);
          assertThat(
                  number(
                      statement, "SELECT sum(balance) FROM (TABLE north UNION ALL TABLE south) t"))
              .isEqualTo(1000);
        });
    assertThat(answer("SELECT count(*), count(DISTINCT n) FROM moves"))
        .isEqualTo(transfers + "|" + transfers);
  }

  @Test
  void noIncrementIsLostAndEachKeyHasOneWinner() throws Exception {
    AtomicLong wins = new AtomicLong();
    together(
        "CREATE TABLE counter AS SELECT 0 AS n; CREATE TABLE claims (key int PRIMARY KEY)",
        (statement, _, random) -> {
          long seen = number(statement, "UPDATE counter SET n = n + 1 RETURNING n");
          assertThat(number(statement, "SELECT n FROM counter")).isGreaterThanOrEqualTo(seen);
          wins.addAndGet(
              tries(
                      statement,
                      "INSERT INTO claims VALUES (" + random.nextInt(TURNS * 3) + ")",
                      DUPLICATE)
                  ? 1
                  : 0);
        });
    assertThat(answer("SELECT n FROM counter")).isEqualTo(String.valueOf(CLIENTS * TURNS));
    assertThat(answer("SELECT count(*), count(DISTINCT key) FROM claims"))
        .isEqualTo(wins + "|" + wins);
  }

  @Test
  void definitionsChangeUnderOthersFeet() throws Exception {
    together(
        "CREATE TABLE log (client int); CREATE VIEW shared AS SELECT 0 AS n",
        (statement, client, random) -> {
          statement.execute("CREATE TEMP TABLE own AS SELECT " + client + " AS n");
          statement.execute("CREATE TABLE mine" + client + " AS SELECT * FROM own");
          statement.execute("INSERT INTO log (client) SELECT n FROM mine" + client);
          assertThat(number(statement, "SELECT n FROM own")).isEqualTo(client);
          statement.execute("DROP TABLE own, mine" + client);
          var _ =
              tries(
                  statement,
                  "CREATE OR REPLACE VIEW shared AS SELECT " + client + " AS n",
                  "40001");
          assertThat(number(statement, "SELECT n FROM shared")).isBetween(0L, CLIENTS - 1L);
          if (random.nextInt(5) == 0) {
            statement.execute("ALTER TABLE log ADD c" + Math.abs(random.nextLong() / 2) + " int");
          }
        });
    assertThat(answer("SELECT count(*) FROM log")).isEqualTo(String.valueOf(CLIENTS * TURNS));
  }
}
