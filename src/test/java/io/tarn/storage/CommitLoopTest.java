package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import io.tarn.session.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The transactions of a loop are committed together, and nobody loses or waits by that. */
class CommitLoopTest {
  private static final String LOOP =
      """
      DECLARE @i int = 0
      WHILE @i < 200 BEGIN
        SET @i += 1 BEGIN TRAN INSERT log VALUES (@i) UPDATE total SET n += 1 COMMIT PRINT @i
      END
      """;

  private static final String COUNTS = "SELECT COUNT(*), (SELECT n FROM total) FROM log";

  private Workbench bench;
  private Session other;

  @BeforeEach
  void open(@TempDir Path scratch) throws IOException {
    bench = new Workbench(scratch, Map.of());
    other = bench.connect();
    bench.run("CREATE TABLE log (n int) CREATE TABLE total (n int) CREATE TABLE spare (n int)");
    bench.run("INSERT total VALUES (0) SET tarn.fast_paths = 'eager'");
  }

  @AfterEach
  void close() {
    other.close();
    bench.close();
  }

  private long snapshots() {
    return Long.parseLong(
        bench.run("SELECT COUNT(*) FROM tarn.snapshots WHERE table_name = 'total'").getFirst());
  }

  @Test
  void sharesSnapshotsUnlessFastPathsAreOff() {
    bench.run(LOOP);
    assertThat(bench.attempt(other, COUNTS)).containsExactly("200|200");
    long shared = snapshots();
    assertThat(shared).isLessThan(90);
    bench.run("SET tarn.fast_paths = 'off' " + LOOP.replace("200", "10"));
    assertThat(snapshots()).isEqualTo(shared + 10);
  }

  @Test
  void aTransactionLeftOpenKeepsOnlyItsOwnRowsAndLocks() {
    bench.run(LOOP + "BEGIN TRAN INSERT log VALUES (0) SAVE TRAN s INSERT log VALUES (-1)");
    assertThat(bench.attempt(other, "SET LOCK_TIMEOUT 0 UPDATE total SET n += 50 " + COUNTS))
        .containsExactly("200|250");
    assertThat(bench.run("ROLLBACK TRAN s " + COUNTS)).containsExactly("201|250");
    other.close();
    bench.reopen();
    other = bench.connect();
    assertThat(bench.run(COUNTS)).containsExactly("200|250");
  }

  @Test
  void endedTransactionsCauseNoDeadlock() throws Exception {
    assertThat(bench.attempt(other, "BEGIN TRAN DELETE spare")).isEmpty();
    var loop =
        CompletableFuture.supplyAsync(
            () -> bench.attempt(LOOP + "BEGIN TRAN INSERT log VALUES (0) DELETE spare COMMIT"));
    assertThat(
            bench.attempt(
                other,
                """
                WHILE (SELECT n FROM total) < 200 WAITFOR DELAY '00:00:00.010'
                UPDATE total SET n += 50 COMMIT
                """))
        .isEmpty();
    assertThat(loop.get(1, TimeUnit.MINUTES)).isEmpty();
    assertThat(bench.run(COUNTS)).containsExactly("201|250");
  }

  @Test
  void aLoopThatOnlyComputesDoesNotKeepThemFromOthers() throws Exception {
    var loop =
        CompletableFuture.supplyAsync(
            () -> bench.attempt(LOOP + "BEGIN TRAN DELETE log WHILE 1 = 1 SET @i = 1 - @i"));
    assertThat(
            bench.attempt(
                other, "WHILE (SELECT n FROM total) < 200 WAITFOR DELAY '00:00:00.010' " + COUNTS))
        .containsExactly("200|200");
    bench.cancel();
    assertThat(loop.get(1, TimeUnit.MINUTES)).hasSize(1);
    assertThat(bench.run("IF @@TRANCOUNT > 0 ROLLBACK " + COUNTS)).containsExactly("200|200");
  }

  @Test
  void aTriggersRollbackUndoesItsWholeTransactionAndNoOther() {
    bench.run("CREATE TRIGGER refuse ON spare AFTER INSERT AS ROLLBACK");
    assertThat(bench.error(LOOP + "BEGIN TRAN INSERT log VALUES (0) INSERT spare VALUES (1)"))
        .startsWith("! 3609");
    assertThat(bench.attempt(other, COUNTS)).containsExactly("200|200");
    assertThat(bench.run(COUNTS)).containsExactly("200|200");
  }

  @Test
  void aTriggersRollbackIsWholeAfterAQueryHasCommittedTheLoop() {
    bench.run("CREATE TRIGGER refuse ON spare AFTER INSERT AS ROLLBACK");
    String rest =
        """
        SET @i = (SELECT COUNT(*) FROM total FOR SYSTEM_TIME AS OF '2999-01-01')
        BEGIN TRAN INSERT log VALUES (0) INSERT spare VALUES (1)
        """;
    assertThat(bench.error(LOOP + rest)).startsWith("! 3609");
    assertThat(bench.attempt(other, COUNTS)).containsExactly("200|200");
  }

  @Test
  void outputIsSentOnceItsRowsAreDurable() {
    String rest =
        """
        BEGIN TRAN SET @i = (SELECT COUNT(*) FROM total FOR SYSTEM_TIME AS OF '2999-01-01')
        PRINT 'begun'
        WHILE 1 = 1 SET @i = 1 - @i
        """;
    Future<?> alarm = ForkJoinPool.commonPool().schedule(other::cancel, 5, TimeUnit.SECONDS);
    other.run(
        new Source("test", LOOP + rest),
        bench.lake,
        false,
        new Output() {
          @Override
          public void resultSet(List<Type.Field> columns, Rows rows) {}

          @Override
          public void rowCount(long count) {}

          @Override
          public void message(String text) {
            if (text.equals("begun") && alarm.cancel(false)) {
              other.cancel();
            }
          }

          @Override
          public void error(SqlException error) {}
        });
    assertThat(alarm.isCancelled()).isTrue();
  }

  @Test
  void aCancelLosesNoEndedTransaction() throws Exception {
    String endless =
        "WHILE 1 = 1 BEGIN BEGIN TRAN WAITFOR DELAY '00:00:00' UPDATE total SET n += 1 COMMIT END";
    for (int round = 0; round < 20; round++) {
      String count = bench.attempt(other, "SELECT n FROM total").getFirst();
      var loop = CompletableFuture.supplyAsync(() -> bench.attempt(endless));
      bench.attempt(
          other, "WHILE (SELECT n FROM total) < %s + 4 WAITFOR DELAY '00:00:00.003'", count);
      Thread.sleep(round);
      bench.cancel();
      assertThat(loop.get(1, TimeUnit.MINUTES)).singleElement().asString().doesNotContain("49012");
      bench.run("IF @@TRANCOUNT > 0 ROLLBACK");
    }
  }

  @Test
  void aQueryKeepsItsRowsWhenItsFunctionCommitsThem() {
    bench.run(
        """
        CREATE FUNCTION past(@n int) RETURNS int AS BEGIN
          DECLARE @rows int = (SELECT COUNT(*) FROM total FOR SYSTEM_TIME AS OF '2999-01-01')
          RETURN (SELECT n FROM log WHERE n = @n)
        END
        """);
    String loop =
        """
        DECLARE @i int = 0, @found int = 0
        WHILE @i < 20 BEGIN
          SET @i += 2 BEGIN TRAN INSERT log VALUES (@i - 1)
          SET @found += (SELECT COUNT(*) FROM log WHERE n = dbo.past(@i - 2))
          INSERT log VALUES (@i) COMMIT
        END
        SELECT @found
        """;
    assertThat(bench.run(loop)).containsExactly("9");
  }

  @Test
  void aDeadlockSparesTheStatementsBeforeItsOwn() throws Exception {
    try (Session victim = bench.home().connect(Dialect.POSTGRES, Map.of());
        Session watcher = bench.home().connect(Dialect.POSTGRES, Map.of())) {
      String until = "WHILE NOT EXISTS (SELECT FROM pg_locks WHERE %s) LOOP END LOOP;";
      assertThat(bench.attempt(other, "BEGIN TRAN DELETE spare")).isEmpty();
      var script =
          CompletableFuture.supplyAsync(() ->
              bench.attempt(
                  victim,
                  """
                  CREATE FUNCTION late() RETURNS int LANGUAGE plpgsql AS $$
                    BEGIN INSERT INTO log VALUES (0); %s DELETE FROM spare; RETURN 1; END $$;
                  INSERT INTO total VALUES (1);
                  INSERT INTO log VALUES (late());
                  """,
                  until.formatted("NOT granted")));
      String holdsLog = until.formatted("relation = 'log'::regclass");
      assertThat(bench.attempt(watcher, "DO $$ BEGIN %s END $$", holdsLog)).isEmpty();
      assertThat(bench.attempt(other, "DELETE log COMMIT")).isEmpty();
      assertThat(script.get(1, TimeUnit.MINUTES)).singleElement().asString().startsWith("! 1205");
      assertThat(bench.run("SELECT COUNT(*) FROM total")).containsExactly("2");
    }
  }

  @Test
  void aFailedCommitEndsTheRequestAndTheOpenTransaction() throws IOException {
    String id = bench.run("SELECT OBJECT_ID('spare')").getFirst();
    Files.createFile(bench.folder.resolve("tables").resolve(id).resolve("tarn-data"));
    List<String> lines =
        bench.attempt(
            LOOP
                + """
                SET XACT_ABORT ON BEGIN TRAN INSERT spare VALUES (1) COMMIT
                BEGIN TRAN INSERT log VALUES (0) WAITFOR DELAY '00:00:00'
                """);
    assertThat(lines).singleElement().asString().contains("tarn-data");
    assertThat(bench.run("SELECT @@TRANCOUNT")).containsExactly("0");
    assertThat(bench.attempt(other, "SELECT COUNT(*) - (SELECT n FROM total) FROM log"))
        .containsExactly("0");
  }
}
