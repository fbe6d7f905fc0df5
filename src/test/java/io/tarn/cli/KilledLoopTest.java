package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a process whose loop of transactions shares its commits, at moments that a seed chooses.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KilledLoopTest {
  /** Each wait commits the earlier turns from under the one that is open. */
  private static final String LOOP =
      """
      SET NOCOUNT ON
      DECLARE @i int = (SELECT n FROM latest)
      WHILE 1 = 1 BEGIN
        SET @i += 1
        BEGIN TRAN INSERT steps VALUES (-1) ROLLBACK
        BEGIN TRAN
        INSERT steps VALUES (@i)
        IF @i % 50 = 0 WAITFOR DELAY '00:00:00'
        UPDATE latest SET n = @i
        IF @i % 70 = 0 WAITFOR DELAY '00:00:00'
        COMMIT
        PRINT @i
      END
      """;

  @TempDir Path user;

  @Test
  void aKillLeavesWholeTransactionsAndAllThatWereAcknowledged() throws Exception {
    run("CREATE TABLE steps (n int) SELECT 0 AS n INTO latest");
    Random random = new Random(Long.getLong("seed", 1));
    int committed = 0;
    for (int kill = 0; kill < Integer.getInteger("kills", 2); kill++) {
      int acknowledged = committed + 20 + random.nextInt(200);
      Invocation.killAfter(arguments(LOOP), "" + acknowledged, random.nextInt(60));
      List<String> lines =
          run("SELECT COUNT(*), COUNT(DISTINCT n), MAX(n), (SELECT n FROM latest) FROM steps")
              .lines()
              .toList();
      List<Integer> counts =
          Splitter.on(',').splitToStream(lines.getLast()).map(Integer::valueOf).toList();
      committed = counts.getFirst();
      assertThat(counts).containsOnly(committed);
      assertThat(committed).isGreaterThanOrEqualTo(acknowledged);
    }
  }

  private Stream<String> arguments(String sql) {
    return Stream.of("run", "--home", user + "/home", "--format", "csv", "-c", sql);
  }

  private String run(String sql) throws InterruptedException {
    Invocation done = Invocation.of(user, arguments(sql).toArray(String[]::new));
    assertThat(done.status()).as(done.err()).isZero();
    return done.out();
  }
}
