package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.pgwire.Clients;
import io.tarn.session.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server in a process of its own, and the commands that attach to it. */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeCommandTest {
  @TempDir static Path user;
  private static Served served;
  private static String mount;

  private record Served(Process process, Path home, int port, String password) {
    static Served start(Path home, String... options) throws IOException {
      Serving serving =
          Serving.start(Invocation.process(Serving.arguments(home, options)), _ -> {});
      Matcher shown = Pattern.compile("shown again: (\\w+)").matcher(serving.greeting().toString());
      assertThat(shown.find()).as(serving.greeting()::toString).isTrue();
      return new Served(serving.process(), home, serving.ports().get("postgres"), shown.group(1));
    }

    Connection connect() throws SQLException {
      return new Clients(port).jdbcAs("admin", password);
    }
  }

  @BeforeAll
  static void start() throws IOException {
    mount =
        "https://lake.dfs.core.windows.net/files=" + Files.createDirectory(user.resolve("lake"));
    served =
        Served.start(
            user.resolve("served"),
            "--mount",
            mount,
            "--statement-timeout",
            "1",
            "--max-connections",
            "1");
  }

  @AfterAll
  static void stop() throws InterruptedException {
    served.process().destroyForcibly().waitFor();
  }

  private static Invocation run(Path home, String... arguments) throws InterruptedException {
    return Invocation.of(
        user,
        Stream.concat(Stream.of("run", "--home", home.toString()), Stream.of(arguments))
            .toArray(String[]::new));
  }

  @Test
  void anAttachedRunDoesWhatItDoesAlone() throws Exception {
    Files.writeString(user.resolve("lake/towns.csv"), "Keswick\n");
    Files.writeString(user.resolve("part.sql"), "SELECT '$(town)' AS town, 1.50 AS price\n");
    String script =
        Files.writeString(
                user.resolve("main.sql"),
                """
                :r part.sql
                PRINT 'é'
                WAITFOR DELAY '00:00:01.2'
                SELECT * FROM OPENROWSET(BULK 'https://lake.dfs.core.windows.net/files/towns.csv', FORMAT = 'CSV', PARSER_VERSION = '2.0') AS t
                GO
                BEGIN TRANSACTION
                SELECT nothing
                """)
            .toString();
    String[] arguments = {
      "--format",
      "csv",
      "--continue",
      "--var",
      "town=Ulm",
      "--mount",
      mount,
      script,
      user + "/part.sql"
    };

    Invocation attached = run(served.home(), arguments);

    assertThat(attached).isEqualTo(run(user.resolve("alone"), arguments));
    assertThat(attached.out()).contains("Ulm,1.50", "Keswick");
    assertThat(attached.err()).contains("main.sql:7:8: error 207", "rolled back");
    assertThat(
            run(served.home(), "-c", "SELECT door FROM tarn.sessions WHERE connection_id = @@SPID")
                .out())
        .contains("attach");
  }

  @Test
  void theServerRunsSchedules() throws Exception {
    String sql =
        """
        CREATE SCHEDULE greet AS PRINT 'hello'
        ALTER SCHEDULE greet RUN
        WHILE NOT EXISTS (SELECT 1 FROM tarn.runs WHERE status <> 'running') WAITFOR DELAY '00:00:00.05'
        SELECT status, output FROM tarn.runs
        """;
    assertThat(run(served.home(), "--format", "csv", "-c", sql).out()).contains("succeeded,hello");
  }

  @Test
  void aServedHomeIsBackedUpByItsServer() throws Exception {
    run(served.home(), "-c", "CREATE TABLE saved (n int) INSERT saved VALUES (41), (1)");
    String[] backUp = {"backup", "--home", served.home().toString(), user + "/backup"};
    assertThat(Invocation.of(user, backUp).err()).contains("Wrote");
    assertThat(Invocation.of(user, backUp).err()).contains("not an empty folder");
    assertThat(
            Invocation.of(user, "restore", "--home", user + "/restored", user + "/backup").status())
        .isZero();
    assertThat(run(user.resolve("restored"), "-c", "SELECT SUM(n) FROM saved").out())
        .contains("42");
  }

  @Test
  void aScriptStopsWhenItsOutputFails() throws Exception {
    OutputStream closed =
        new OutputStream() {
          @Override
          public void write(int ignored) throws IOException {
            throw new IOException("Broken pipe");
          }
        };

    assertThat(
            Invocation.into(
                    closed,
                    user,
                    "",
                    "run",
                    "--home",
                    served.home().toString(),
                    "-c",
                    "SELECT 1 CREATE TABLE late (n int)")
                .status())
        .isEqualTo(141);
    assertThat(run(served.home(), "-c", "SELECT * FROM late").err()).contains("error 208");
  }

  @Test
  void aSignalCancelsAnAttachedRun() throws Exception {
    Process run =
        Invocation.process(
                Stream.of(
                    "run",
                    "--home",
                    served.home().toString(),
                    "-c",
                    "PRINT 'begun' WAITFOR DELAY '01:00'"))
            .start();
    try {
      assertThat(run.errorReader().readLine()).isEqualTo("begun");
      run.toHandle().destroy();
      assertThat(run.errorReader().readLine()).contains("cancelled");
      assertThat(run.waitFor()).isEqualTo(143);
    } finally {
      run.destroyForcibly();
    }
  }

  @Test
  void whatTheServerCannotHonourIsRefused() throws Exception {
    assertThat(run(served.home(), "--mount", "s3://other=" + user, "-c", "SELECT 1"))
        .satisfies(done -> assertThat(done.err()).contains("does not have the mount 's3://other="))
        .extracting(Invocation::status)
        .isEqualTo(2);
    assertThat(
            Invocation.of(
                    user,
                    "serve",
                    "--home",
                    served.home().toString(),
                    "--pg-port",
                    "off",
                    "--tds-port",
                    "off")
                .err())
        .contains("is served already, by the process " + served.process().pid());
  }

  @Test
  void onlyTheHomesKeyAttaches() throws IOException {
    LiveServer real = LiveServer.of(served.home());
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(served.home().resolve("server/attach.properties"))))
        .isEqualTo("rw-------");
    assertThat(
            AttachedSession.canReach(
                new LiveServer(0, real.port(), "other", "", real.network(), List.of())))
        .isFalse();
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), real.port())) {
      Telegraph line = new Telegraph(socket);
      line.send(Telegram.of(Telegram.Kind.HELLO, "challenge"));
      line.send(Telegram.of(Telegram.Kind.HELLO, line.receive().text(0)));
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void anAttachedShellIsToldWhatItsPromptAndEditorNeed() {
    try (Session session =
        new AttachedSession(LiveServer.of(served.home()), null, Dialect.TSQL, Map.of())) {
      assertThat(List.of(session.isComplete("SELECT 1;"), session.isComplete("SELECT (1")))
          .containsExactly(true, false);
      assertThat(session.completions("SELE", 4)).containsExactly("SELECT");
      assertThat(
              session.run(
                  new Source("typed", "BEGIN TRANSACTION"),
                  user,
                  false,
                  new Printer(null, Format.CSV, Dialect.TSQL)))
          .isTrue();
      assertThat(session.inTransaction()).isTrue();
    }
  }

  @Test
  void aRequestThatWantsTooMuchMemoryFailsAlone() throws Exception {
    Served other = Served.start(user.resolve("small"), "--memory-mb", "64");
    try {
      for (String greedy :
          List.of(
              "SELECT length(string_agg(repeat('x', 100) || n, ',')) FROM generate_series(1, 9000000) n",
              "DO $$DECLARE t text := 'x'; BEGIN LOOP t := t || t; END LOOP; END$$")) {
        try (Connection connection = other.connect()) {
          assertThatThrownBy(() -> connection.createStatement().execute(greedy))
              .isInstanceOfSatisfying(
                  SQLException.class,
                  e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo("53200"));
        }
      }
      try (Connection connection = other.connect()) {
        assertThat(
                connection.createStatement().executeUpdate("CREATE TABLE later AS SELECT 1 AS n"))
            .isEqualTo(1);
      }
    } finally {
      other.process().destroyForcibly().waitFor();
    }
  }

  @Test
  void sigtermRollsBackAndFreesTheHome() throws Exception {
    Served other = Served.start(user.resolve("stopped"));
    try (Connection connection = other.connect();
        var statement = connection.createStatement()) {
      statement.execute("CREATE TABLE kept AS SELECT 1 AS n");
      connection.setAutoCommit(false);
      statement.execute("INSERT INTO kept VALUES (2)");
      other.process().toHandle().destroy();
      assertThat(other.process().waitFor()).isZero();
    } finally {
      other.process().destroyForcibly();
    }

    assertThat(run(other.home(), "--format", "csv", "-c", "SELECT n FROM kept").out())
        .isEqualTo("n\n1\n");
  }
}
