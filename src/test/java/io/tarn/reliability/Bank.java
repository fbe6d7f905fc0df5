package io.tarn.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.web.ApiClient;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;

/** Accounts whose total never changes, and what their clients do. */
final class Bank {
  private static final int ACCOUNTS = 1000;
  private static final long TOTAL = 2 * 100 * ACCOUNTS;
  private static final String REPORT =
      """
      SELECT SUM(balance) FROM (
        SELECT SUM(balance) AS balance FROM (SELECT * FROM checking UNION ALL SELECT * FROM savings) a GROUP BY branch) b
      """;

  static final String SET_UP =
      """
      SELECT value AS id, value %% 10 AS branch, 100 AS balance INTO checking FROM GENERATE_SERIES(1, %d);
      SELECT * INTO savings FROM checking;
      CREATE TABLE moves (amount int);
      GO
      CREATE PROCEDURE move_in_tsql @from int, @to int, @amount int AS
      SET NOCOUNT, XACT_ABORT ON;
      BEGIN TRANSACTION;
      UPDATE checking SET balance -= @amount WHERE id = @from;
      UPDATE savings SET balance += @amount WHERE id = @to;
      INSERT moves VALUES (@amount);
      COMMIT;
      GO
      SET dialect = postgres
      GO
      CREATE PROCEDURE move_in_plpgsql(source int, target int, amount int) LANGUAGE plpgsql AS $$
      BEGIN
        UPDATE checking SET balance = balance - amount WHERE id = source;
        UPDATE savings SET balance = balance + amount WHERE id = target;
        INSERT INTO moves VALUES (amount);
      END $$;
      """
          .formatted(ACCOUNTS);

  final LongAdder transfers = new LongAdder();
  final LongAdder reports = new LongAdder();
  private final LongAdder saved = new LongAdder();

  /** Moves money, or checks the total. */
  void takeTurn(Connection connection, boolean byTds, Random random) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (random.nextBoolean()) {
        int amount = random.nextInt(-20, 21);
        String arguments =
            (1 + random.nextInt(ACCOUNTS)) + ", " + (1 + random.nextInt(ACCOUNTS)) + ", " + amount;
        statement.execute(
            byTds ? "EXEC move_in_tsql " + arguments : "CALL move_in_plpgsql(" + arguments + ")");
        transfers.increment();
        saved.add(amount);
      } else {
        try (ResultSet total = statement.executeQuery(REPORT)) {
          total.next();
          assertThat(total.getLong(1)).isEqualTo(TOTAL);
        }
        reports.increment();
      }
    }
  }

  /** Each transfer that was acknowledged is there once. */
  void audit(ApiClient api) {
    assertThat(
            api.sql(
                    "SELECT (SELECT COUNT(*) FROM moves), (SELECT SUM(balance) FROM savings), (SELECT SUM(balance) FROM checking)")
                .rows())
        .isEqualTo(
            "[[%d,%d,%d]]"
                .formatted(transfers.sum(), TOTAL / 2 + saved.sum(), TOTAL / 2 - saved.sum()));
  }
}
