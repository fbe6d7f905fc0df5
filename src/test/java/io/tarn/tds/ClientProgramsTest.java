package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.pgwire.Clients;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real clients other than JDBC. Each script makes its own assertions, and ends by printing ok. */
class ClientProgramsTest {
  private static final Path CLIENTS = Path.of(".cache/clients").toAbsolutePath();
  private static final Path SCRIPTS = Path.of("src/test/resources/tds").toAbsolutePath();

  @TempDir Path folder;
  private TestServer server;

  @BeforeEach
  void startServer() throws IOException {
    server = new TestServer(new TdsDoor());
  }

  @AfterEach
  void stopServer() throws IOException {
    server.close();
  }

  private static String program(String name) {
    return CLIENTS.resolve("tds/bin").resolve(name).toString();
  }

  private Clients.Run run(String input, List<String> command)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME", folder.toString(),
                "LC_ALL", "C.UTF-8",
                "TARN_PORT", Integer.toString(server.port()),
                "TARN_PASSWORD", TestServer.PASSWORD,
                "TARN_CERTIFICATE", server.certificate().toString(),
                "NODE_PATH", CLIENTS.resolve("tedious/node_modules").toString(),
                "DOTNET_ROOT", CLIENTS.resolve("tds/lib/dotnet").toString(),
                "POWERSHELL_TELEMETRY_OPTOUT", "1",
                "POWERSHELL_UPDATECHECK", "Off"));
    return Clients.run(builder, input);
  }

  private void passes(String... command) throws IOException, InterruptedException {
    assertThat(run("", List.of(command)).succeeded().strip()).isEqualTo("ok");
  }

  private Clients.Run sqlcmd(String... options) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                program("sqlcmd"),
                "-S",
                TestServer.HOST + "," + server.port(),
                "-U",
                "admin",
                "-P",
                TestServer.PASSWORD));
    command.addAll(List.of("-b", "-W", "-h", "-1", "-s", "|"));
    command.addAll(List.of(options));
    return run("", command);
  }

  @ParameterizedTest
  @ValueSource(strings = {"with_pymssql.py", "with_pyodbc.py", "with_sqlalchemy.py"})
  void python(String script) throws IOException, InterruptedException {
    passes(program("python3"), SCRIPTS.resolve(script).toString());
  }

  @Test
  void tedious() throws IOException, InterruptedException {
    passes("node", SCRIPTS.resolve("with_tedious.js").toString());
  }

  @Test
  void sqlClient() throws IOException, InterruptedException {
    passes(
        program("pwsh"),
        "-NoProfile",
        "-NonInteractive",
        "-File",
        SCRIPTS.resolve("with_sqlclient.ps1").toString());
  }

  @Test
  void sqlcmdShowsRowsCountsMessagesAndErrors() throws IOException, InterruptedException {
    assertThat(
            sqlcmd("-Q", "PRINT 'hello' SELECT 1, CAST(N'日本' AS varchar(2)), 1.50")
                .succeeded()
                .strip())
        .isEqualTo("hello\n1|日本|1.50\n\n(1 row affected)");
    Clients.Run failed = sqlcmd("-N", "mandatory", "-C", "-Q", "\nSELECT * FROM nothing");
    assertThat(failed.status()).isNotZero();
    assertThat(failed.out().strip()).contains("Msg 208, Level 16, State 1, Server tarn, Line 2");
  }

  @Test
  void sqlcmdEncryptsStrictly() throws IOException, InterruptedException {
    assertThat(
            sqlcmd(
                    "-N",
                    "strict",
                    "-J",
                    server.certificate().toString(),
                    "-Q",
                    "SET NOCOUNT ON SELECT 8")
                .succeeded()
                .strip())
        .isEqualTo("8");
  }

  @Test
  void aPasswordTravelsInTheClearOnlyIfTheServerAllowsIt()
      throws IOException, InterruptedException {
    String[] options = {"-N", "disable", "-Q", "SET NOCOUNT ON SELECT 1"};
    assertThat(sqlcmd(options).status()).isNotZero();
    assertThat(server.log()).anyMatch(line -> line.contains("would not encrypt"));
    server.close();
    server = new TestServer(new TdsDoor(true));
    assertThat(sqlcmd(options).succeeded().strip()).isEqualTo("1");
  }

  @Test
  void sqlcmdRunsProceduresOnTheLake() throws IOException, InterruptedException {
    Files.writeString(
        Files.createDirectories(server.lake().resolve("raw")).resolve("rides.csv"),
        "town,fare\nKeswick,2.50\nKendal,4.00\nKeswick,1.25\n");
    assertThat(
            sqlcmd(
                    "-v",
                    "LAKE=" + TestServer.LAKE_URL,
                    "-i",
                    SCRIPTS.resolve("lake.sql").toString())
                .succeeded()
                .strip())
        .isEqualTo("Kendal|4.00\nKeswick|3.75\n\nloaded 2 towns\n2");
    assertThat(server.lake().resolve("totals")).isDirectoryContaining("glob:**.parquet");
  }

  @Test
  void freeTdsQueriesAndCopiesInBulk() throws IOException, InterruptedException {
    List<String> login =
        List.of(
            "-S", TestServer.HOST + ":" + server.port(), "-U", "admin", "-P", TestServer.PASSWORD);
    Function<List<String>, List<String>> command =
        start -> Stream.concat(start.stream(), login.stream()).toList();
    String rows = "1\tcafé\t2.50\n2\t\t-1.00\n";
    Files.writeString(folder.resolve("in.txt"), rows);
    List<String> tsql = command.apply(List.of(program("tsql"), "-o", "qh"));
    assertThat(
            run(
                    "CREATE TABLE t (id int NOT NULL, name nvarchar(9), amount decimal(5,2))\ngo\n",
                    tsql)
                .status())
        .isZero();
    assertThat(
            run("", command.apply(List.of(program("freebcp"), "t", "in", "in.txt", "-c")))
                .out()
                .strip())
        .contains("2 rows copied");
    assertThat(run("SELECT MAX(name), SUM(amount) FROM t\ngo\n", tsql).out().strip())
        .isEqualTo("café\t1.50");
    assertThat(
            run("", command.apply(List.of(program("freebcp"), "t", "out", "out.txt", "-c")))
                .status())
        .isZero();
    assertThat(folder.resolve("out.txt")).hasContent(rows);
  }
}
