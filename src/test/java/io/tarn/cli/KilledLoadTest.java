package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kills a process that is loading files, at moments that a seed chooses. */
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KilledLoadTest {
  private static final int KILLS = Integer.getInteger("kills", 2);
  private static final int FOLDERS = 20 * KILLS;
  private static final int ROWS_IN_A_FOLDER = 6;

  /** The second PRINT waits for the commit, so what it says is acknowledged. */
  private static final String LOADS =
      """
      DECLARE @i int = 0, @sql varchar(200)
      WHILE @i < %d BEGIN
        SET @sql = CONCAT('COPY INTO t FROM ''', @i, '/'' WITH (DATA_SOURCE = lake, NEW_FILES_ONLY = TRUE)')
        BEGIN TRANSACTION EXEC (@sql) COMMIT
        PRINT CONCAT('loaded ', @i)
        SET @i += 1
      END
      """
          .formatted(FOLDERS);

  @TempDir Path user;

  @Test
  void aKillNeitherLosesNorDoublesARow() throws Exception {
    Path lake = user.resolve("lake");
    for (int n = 0; n < FOLDERS * ROWS_IN_A_FOLDER; n += 2) {
      Files.writeString(
          Files.createDirectories(lake.resolve("" + n / ROWS_IN_A_FOLDER)).resolve(n + ".csv"),
          n + "\n" + (n + 1) + "\n");
    }
    run("CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = '" + lake + "') CREATE TABLE t (n int)");
    Random random = new Random(Long.getLong("seed", 1));
    int loaded = 0;
    for (int kill = 0; kill < KILLS; kill++) {
      int acknowledged = Math.min(FOLDERS - 1, loaded + 1 + random.nextInt(3));
      Invocation.killAfter(
          Stream.of("run", "--home", user + "/home", "-c", LOADS),
          "loaded " + acknowledged,
          random.nextInt(40));
      List<Integer> counts = counts();
      assertThat(counts).containsOnly(counts.getFirst());
      assertThat(counts.getFirst() % ROWS_IN_A_FOLDER).isZero();
      loaded = counts.getFirst() / ROWS_IN_A_FOLDER;
      assertThat(loaded).isGreaterThan(acknowledged);
    }
    run(LOADS);
    assertThat(counts()).containsOnly(FOLDERS * ROWS_IN_A_FOLDER);
  }

  /** The rows, the different ones, and those of the files that the table remembers. */
  private List<Integer> counts() throws InterruptedException {
    String row =
        run("SELECT COUNT(*), COUNT(DISTINCT n), (SELECT 2 * COUNT(*) FROM tarn.loaded_files) FROM t")
            .lines()
            .toList()
            .getLast();
    return Splitter.on(',').splitToStream(row).map(Integer::valueOf).toList();
  }

  private String run(String sql) throws InterruptedException {
    Invocation done =
        Invocation.of(user, "run", "--home", user + "/home", "--format", "csv", "-c", sql);
    assertThat(done.status()).as(done.err()).isZero();
    return done.out();
  }
}
