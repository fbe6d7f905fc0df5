package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.ir.Dialect;
import io.tarn.runtime.schedule.Scheduler;
import io.tarn.session.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Schedules under a clock that the test moves. A tick's work is done when it returns, unless a test
 * holds it.
 */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SchedulesTest extends WorkbenchTest {
  private static final String RUNS =
      "SELECT cause, attempt, status, due FROM tarn.runs ORDER BY schedule_name, run_id";
  private static final String GATE = "EXEC sp_getapplock 'gate', 'Exclusive', 'Session'";

  private final List<RuntimeException> faults = new CopyOnWriteArrayList<>();
  private final List<Thread> workers = new ArrayList<>();
  private volatile Instant now = Instant.parse("2024-06-01T00:00:00Z");
  private Scheduler scheduler;

  @BeforeEach
  void serve() {
    scheduler =
        tarn.home()
            .scheduler(
                () -> now, work -> workers.add(Thread.ofPlatform().start(work)), faults::add);
  }

  @AfterEach
  void stop() {
    scheduler.close();
    assertThat(faults).isEmpty();
  }

  private void restart() {
    scheduler.close();
    tarn.reopen();
    serve();
  }

  private void startAt(String time) {
    now = Instant.parse("2024-06-01T" + time + "Z");
    scheduler.tick();
  }

  private void finish() {
    workers.forEach(Uninterruptibles::joinUninterruptibly);
    workers.clear();
  }

  private void at(String... times) {
    for (String time : times) {
      startAt(time);
      finish();
    }
  }

  @Test
  void aRunInOraclesDialectCommitsAsItEnds() {
    tarn.run("SET dialect = plsql");
    tarn.run(
        "CREATE TABLE ticks (n NUMBER(2)); CREATE SCHEDULE s WITH (CRON = '* * * * *') AS BEGIN INSERT INTO ticks VALUES (1); END;");
    at("00:00:00", "00:01:00");
    assertThat(tarn.run("SELECT MAX(n) FROM ticks")).containsExactly("1");
  }

  private void awaitRun() {
    tarn.run(
        "WHILE NOT EXISTS (SELECT 1 FROM tarn.sessions WHERE door = 'schedule' AND state = 'active') WAITFOR DELAY '00:00:00.01'");
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(
        Files.createDirectories(tarn.lake.resolve("in")).resolve(name),
        text,
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  @Test
  void cronRunsInItsZoneAndKeepsTheOutput() {
    tarn.run(
        "CREATE SCHEDULE s WITH (CRON = '0 3 * * *', TIME_ZONE = 'Europe/Berlin') AS BEGIN PRINT 'begun' SELECT 1 AS a, NULL AS b END");
    at("00:00:00", "00:59:59");
    assertThat(tarn.run("SELECT state, next_run, last_status FROM tarn.schedules"))
        .containsExactly("idle|2024-06-01 01:00:00|NULL");
    at("01:00:00", "01:00:01", "01:05:00");
    assertThat(tarn.run("SELECT cause, status, due, output FROM tarn.runs"))
        .containsExactly("cron|succeeded|2024-06-01 01:00:00|begun\na\tb\n1\tNULL\n(1 row)");
    assertThat(tarn.run("SELECT next_run FROM tarn.schedules"))
        .containsExactly("2024-06-02 01:00:00");
  }

  @Test
  void timesMissedWhileNoServerRanGiveOneRunOrNone() {
    tarn.run(
        "CREATE SCHEDULE a WITH (CRON = '0 * * * *') AS PRINT 1 CREATE SCHEDULE b WITH (CRON = '0 * * * *', MISSED = 'SKIP') AS PRINT 1");
    at("00:30:00");
    restart();
    at("03:30:00", "03:31:00");
    restart();
    at("03:32:00");
    assertThat(tarn.run(RUNS))
        .containsExactly(
            "missed cron|1|succeeded|2024-06-01 01:00:00",
            "missed cron|1|skipped|2024-06-01 01:00:00");
  }

  @Test
  void aDisabledScheduleMissesNothingAndStillRunsOnRequest() {
    tarn.run("CREATE SCHEDULE s WITH (CRON = '0 * * * *') AS PRINT 1");
    at("00:30:00");
    tarn.run("ALTER SCHEDULE s SET (ENABLED = FALSE) BEGIN TRAN ALTER SCHEDULE s RUN ROLLBACK");
    at("01:00:00");
    tarn.run("ALTER SCHEDULE s RUN");
    at("02:00:00", "02:10:00");
    tarn.run("ALTER SCHEDULE s SET (ENABLED = TRUE)");
    at("03:30:00", "04:00:00");
    assertThat(tarn.run(RUNS))
        .containsExactly(
            "request|1|succeeded|2024-06-01 02:00:00", "cron|1|succeeded|2024-06-01 04:00:00");
  }

  @Test
  void aRunNeverOverlapsItself() {
    tarn.run("CREATE SCHEDULE s WITH (CRON = '* * * * *') AS " + GATE);
    at("00:00:30");
    try (Session holder = tarn.connect()) {
      tarn.attempt(holder, GATE);
      startAt("00:01:00");
      awaitRun();
      startAt("00:02:00");
      startAt("00:03:30");
      assertThat(tarn.run(RUNS)).containsExactly("cron|1|running|2024-06-01 00:01:00");
    }
    finish();
    at("00:03:31", "00:03:32");
    assertThat(tarn.run(RUNS))
        .containsExactly(
            "cron|1|succeeded|2024-06-01 00:01:00", "missed cron|1|succeeded|2024-06-01 00:02:00");
  }

  @Test
  void aFailureIsRetriedAsToldAlsoAcrossARestart() {
    tarn.run(
        "CREATE SCHEDULE s WITH (RETRIES = 2, RETRY_DELAY_SECONDS = 600) AS SELECT * FROM later ALTER SCHEDULE s RUN");
    at("00:00:00", "00:09:59");
    assertThat(
            tarn.run(
                "SELECT state, next_run FROM tarn.schedules SELECT error_code, error FROM tarn.runs"))
        .containsExactly("retrying|2024-06-01 00:10:00", "208|Invalid object name 'later'.");
    restart();
    at("00:10:00", "00:20:00", "00:30:00");
    tarn.run("ALTER SCHEDULE s RUN");
    at("01:00:00");
    tarn.run("CREATE TABLE later (n int)");
    at("01:10:00", "01:20:00");
    assertThat(tarn.run("SELECT attempt, status FROM tarn.runs ORDER BY run_id"))
        .containsExactly("1|failed", "2|failed", "3|failed", "1|failed", "2|succeeded");
  }

  @Test
  void aTimeOutAndAShutdownStopARun() {
    tarn.run(
        "CREATE SCHEDULE s WITH (TIMEOUT_SECONDS = 60, RETRIES = 1, RETRY_DELAY_SECONDS = 0) AS WAITFOR DELAY '01:00' ALTER SCHEDULE s RUN");
    startAt("00:00:00");
    awaitRun();
    at("00:01:00");
    startAt("00:01:01");
    awaitRun();
    restart();
    assertThat(tarn.run("SELECT status, error FROM tarn.runs ORDER BY run_id"))
        .containsExactly(
            "failed|The run failed: it took longer than TIMEOUT_SECONDS = 60.",
            "interrupted|The run failed: the server was stopped.");
  }

  @Test
  void aRunThatItsServerNeverEndedCountsAsAFailure() {
    tarn.run("CREATE SCHEDULE s WITH (RETRIES = 1) AS " + GATE + " ALTER SCHEDULE s RUN");
    tarn.run(GATE);
    startAt("00:00:00");
    awaitRun();
    Scheduler dead = scheduler;
    serve();
    startAt("00:05:00");
    assertThat(
            tarn.run(
                "SELECT status, finished FROM tarn.runs SELECT state, next_run FROM tarn.schedules"))
        .containsExactly("interrupted|NULL", "retrying|2024-06-01 00:06:00");
    dead.close();
  }

  @Test
  void aFollowerRunsOnceAllThatItFollowsHaveSucceeded() {
    tarn.run(
        """
        CREATE SCHEDULE a AS PRINT 1 CREATE SCHEDULE b AS SELECT * FROM later
        CREATE SCHEDULE c WITH (AFTER = (a, b)) AS PRINT 1
        ALTER SCHEDULE a RUN ALTER SCHEDULE b RUN
        """);
    String follower = "SELECT cause, due FROM tarn.runs WHERE schedule_name = 'c'";
    at("00:00:00", "00:00:01");
    assertThat(tarn.run(follower)).isEmpty();
    tarn.run("CREATE TABLE later (n int) ALTER SCHEDULE b RUN");
    at("00:01:00");
    restart();
    at("00:01:00", "00:03:00");
    assertThat(tarn.run(follower)).containsExactly("after|2024-06-01 00:01:00");
  }

  private void watchFiles() {
    tarn.run(
        """
        CREATE TABLE t (n int)
        CREATE SCHEDULE s WITH (FILES = 'in/', DATA_SOURCE = lake, SETTLE_SECONDS = 60)
        AS COPY INTO t FROM 'in/' WITH (DATA_SOURCE = lake, NEW_FILES_ONLY = TRUE, ON_CHANGED_FILE = 'FAIL')
        """);
  }

  @Test
  void filesStartARunOnceTheyHaveStoppedGrowing() throws IOException {
    watchFiles();
    at("00:00:00");
    write("a.csv", "1\n");
    at("00:01:00");
    write("a.csv", "2\n");
    at("00:02:00", "00:02:50");
    assertThat(tarn.run(RUNS)).isEmpty();
    at("00:03:00", "00:05:00");
    restart();
    at("00:06:00", "00:08:00");
    Files.delete(tarn.lake.resolve("in/a.csv"));
    at("00:09:00", "00:11:00");
    assertThat(tarn.run(RUNS + " SELECT SUM(n) FROM t"))
        .containsExactly("files|1|succeeded|2024-06-01 00:03:00", "3");
  }

  @Test
  void aFileThatKeepsGrowingDelaysTheOthersOnlySoLongAndIsLeftOut() throws IOException {
    watchFiles();
    write("done.csv", "1000\n");
    for (int minute = 10; minute <= 20; minute++) {
      assertThat(tarn.run(RUNS)).isEmpty();
      write("growing.csv", "1\n");
      at("00:" + minute + ":00");
    }
    assertThat(tarn.run("SELECT SUM(n) FROM t")).containsExactly("1000");
    at("00:21:00");
    assertThat(tarn.run("SELECT SUM(n) FROM t")).containsExactly("1011");
  }

  @Test
  void theFilesOfAFailedRunAreLoadedByTheNextWhateverTimeTheyBear() throws IOException {
    watchFiles();
    tarn.run("EXEC sp_rename 't', 'away'");
    write("a.csv", "1\n");
    Files.setLastModifiedTime(
        tarn.lake.resolve("in/a.csv"), FileTime.from(Instant.now().plusSeconds(86_400)));
    at("00:00:00", "00:01:00");
    tarn.run("EXEC sp_rename 'away', 't'");
    write("b.csv", "2\n");
    at("00:02:00", "00:03:00");
    assertThat(tarn.run("SELECT status FROM tarn.runs ORDER BY run_id"))
        .containsExactly("failed", "succeeded");
    assertThat(tarn.run("SELECT * FROM t ORDER BY 1")).containsExactly("1", "2");
  }

  @Test
  void theLatestRunsKeepTheirProfiles() {
    tarn.run(
        """
        CREATE PROCEDURE work AS
        DECLARE @i int = 0
        WHILE @i < 3
          SET @i += 1
        GO
        CREATE SCHEDULE s WITH (CRON = '* * * * *', PROFILE = TRUE) AS EXEC work
        CREATE LOGIN ann WITH PASSWORD = 'a' CREATE USER ann
        GRANT VIEW DEFINITION TO ann
        """);
    for (int minute = 10; minute <= 22; minute++) {
      at("00:" + minute + ":00");
    }
    restart();
    assertThat(tarn.run("SELECT MIN(run_id), MAX(run_id) FROM tarn.runs WHERE has_profile = 'YES'"))
        .containsExactly("3|12");
    assertThat(
            tarn.run(
                "SELECT line, TRIM(code), executions FROM tarn.run_profiles WHERE run_id = 12 AND source = 'work' AND line IN (1, 4) ORDER BY line"))
        .containsExactly("1|CREATE PROCEDURE work AS|NULL", "4|SET @i += 1|3");
    assertThat(
            tarn.run(
                "EXECUTE AS USER = 'ann' SELECT COUNT(*), MAX(has_profile), (SELECT COUNT(*) FROM tarn.run_profiles) FROM tarn.runs REVERT"))
        .containsExactly("12|NO|0");
  }

  @Test
  void aRunHasOnlyItsOwnersRights() {
    tarn.run(
        """
        CREATE TABLE secret (n int) CREATE LOGIN ann WITH PASSWORD = 'Test-only-1' CREATE LOGIN bob WITH PASSWORD = 'Test-only-1'
        GRANT CREATE SCHEDULE TO ann GRANT VIEW DEFINITION TO bob
        EXECUTE AS LOGIN = 'ann'
        CREATE SCHEDULE peek AS BEGIN SET NOCOUNT ON REVERT PRINT SUSER_SNAME() SELECT * FROM secret END
        CREATE SCHEDULE watch WITH (FILES = '**', DATA_SOURCE = lake) AS PRINT 1
        ALTER SCHEDULE peek RUN
        REVERT
        """);
    at("00:00:00", "00:01:00");
    String results =
        "SELECT schedule_name, status, error_code, LEFT(output, 3) FROM tarn.runs ORDER BY 1";
    assertThat(tarn.run(results)).containsExactly("peek|failed|229|ann", "watch|failed|4834|err");
    assertThat(tarn.run("EXECUTE AS LOGIN = 'bob' " + results + " REVERT"))
        .containsExactly("peek|failed|NULL|NULL", "watch|failed|NULL|NULL");
  }

  @Test
  void eachDialectRunsItsOwnAndAnOpenTransactionFailsTheRun() {
    tarn.run(
        "CREATE TABLE t (n int) CREATE SCHEDULE a AS 'BEGIN TRAN INSERT t VALUES (100)' ALTER SCHEDULE a RUN");
    for (Dialect dialect : Dialect.values()) {
      try (Session session = tarn.home().connect(dialect, Map.of())) {
        assertThat(
                tarn.attempt(
                    session,
                    "CREATE SCHEDULE in_%s AS INSERT INTO t VALUES (1); ALTER SCHEDULE in_%1$s RUN;",
                    dialect.id()))
            .isEmpty();
      }
    }
    at("00:00:00");
    assertThat(
            tarn.run(
                "SELECT SUM(n) FROM t SELECT schedule_name, error FROM tarn.runs WHERE status <> 'succeeded'"))
        .containsExactly(
            "" + Dialect.values().length,
            "a|The run failed: it left a transaction open, which was rolled back.");
  }
}
