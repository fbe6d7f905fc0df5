package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandTest {
  @TempDir Path user;

  private Invocation run(String... arguments) throws InterruptedException {
    return Invocation.of(
        user,
        Stream.concat(Stream.of("run", "--format", "csv"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(user.resolve(name), text).toString();
  }

  @Test
  void resultsAndMessagesGoToDifferentStreams() throws Exception {
    assertThat(run("-c", "-- a comment first\nPRINT 'hello'; SELECT 1.50 AS a"))
        .isEqualTo(new Invocation(0, "a\n1.50\n", "hello\n(1 row)\n"));
    assertThat(user.resolve(".tarn/home")).isDirectory();
  }

  @Test
  void aNumberKeepsItsZerosOnlyIfItsScaleFollowsFromDeclaredOnes() throws Exception {
    String sql =
        "CREATE TEMP TABLE t AS SELECT 2.50::numeric(6,2) AS price, 2.50::numeric AS free;"
            + "SELECT sum(price * 2) a, round(sum(free), 3) b, sum(free) c, avg(price) d FROM t";
    assertThat(run("--dialect", "postgres", "-c", sql).out())
        .isEqualTo("a,b,c,d\n5.00,2.500,2.5,2.5\n");
  }

  @Test
  void aScriptOfAnotherDialectGetsAHint() throws Exception {
    String sql = "DO $$ BEGIN PERFORM 1; END $$;";
    assertThat(run("-c", sql).err()).endsWith("but it parses with --dialect postgres.\n");
    assertThat(run("--dialect", "tsql", "-c", sql).err()).doesNotContain("--dialect");
    assertThat(run("-c", "SELECT 1 / 0").err()).doesNotContain("--dialect");
    assertThat(run("-c", "SELECT @missing").err()).doesNotContain("--dialect");
  }

  @Test
  void aBackupThatCannotBeWrittenSaysWhy() throws Exception {
    run("-c", "SELECT 1");
    Invocation backup = Invocation.of(user, "backup", file("plain", "") + "/backup");
    assertThat(backup.status()).isEqualTo(2);
    assertThat(backup.err()).contains("plain/backup").doesNotContain("java.", "Exception");
  }

  @Test
  void filesShareAConnectionAndAHomeOutlivesIt() throws Exception {
    String first = file("first.sql", "CREATE TABLE #t (a int); INSERT #t VALUES ($(n))");
    String second = file("second.sql", "SELECT a INTO kept FROM #t");
    assertThat(run("--var", "n=7", first, second).status()).isZero();
    assertThat(
            Invocation.withInput(
                    user,
                    "SELECT a FROM kept;",
                    "run",
                    "--dialect",
                    "lpsql",
                    "--format",
                    "csv",
                    "-")
                .out())
        .isEqualTo("a\n7\n");
  }

  @Test
  void anErrorStopsTheRunUnlessItIsToldToGoOn() throws Exception {
    String first = file("first.sql", "SELECT 1 AS a\nGO\nSELECT 2 FORM t\nGO\nSELECT 3 AS c");
    String second = file("second.sql", "SELECT 4 AS d");
    Invocation stopped = run(first, second);
    assertThat(stopped.status()).isEqualTo(1);
    assertThat(stopped.out()).isEqualTo("a\n1\n");
    assertThat(stopped.err()).contains(first + ":3:15: error 102", "3 | SELECT 2 FORM t");
    Invocation continued = run("--continue", first, second);
    assertThat(continued.status()).isEqualTo(1);
    assertThat(continued.out()).isEqualTo("a\n1\n\nc\n3\n\nd\n4\n");
  }

  @Test
  void oraclesScriptEndsWithACommit() throws Exception {
    assertThat(
            run(
                    "--dialect",
                    "plsql",
                    "-c",
                    "CREATE TABLE t (a NUMBER); INSERT INTO t VALUES (1); INSERT INTO t VALUES ('x');")
                .status())
        .isEqualTo(1);
    assertThat(run("-c", "SELECT COUNT(*) AS n FROM t").out()).isEqualTo("n\n1\n");
  }

  @Test
  void anOpenTransactionIsRolledBack() throws Exception {
    assertThat(run("-c", "CREATE TABLE t (a int); BEGIN TRAN; INSERT t VALUES (1)").err())
        .contains("rolled back");
    assertThat(run("-c", "SELECT COUNT(*) AS n FROM t").out()).isEqualTo("n\n0\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkGivesTheEncoding(String encoding) throws Exception {
    Path script =
        Files.write(
            user.resolve("a.sql"),
            "\uFEFFSELECT N'é湖' AS a\r\nGO\r\n".getBytes(Charset.forName(encoding)));
    assertThat(run(script.toString()).out()).isEqualTo("a\né湖\n");
  }

  @Test
  void otherBytesAreRefusedAtTheirPlace() throws Exception {
    Path script =
        Files.write(
            user.resolve("a.sql"), "SELECT 1\nSELECT 'é'".getBytes(StandardCharsets.ISO_8859_1));
    Invocation refused = run(script.toString());
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.out()).isEmpty();
    assertThat(refused.err()).contains("a.sql:2:9", "not valid UTF-8");
  }

  @Test
  void nothingRunsIfAFileIsMissing() throws Exception {
    Invocation refused = run(file("a.sql", "SELECT 1"), "missing.sql");
    assertThat(refused)
        .isEqualTo(
            new Invocation(2, "", "tarn: cannot use 'missing.sql': no such file or folder\n"));
  }

  @ParameterizedTest
  @CsvSource({
    "Broken pipe, 141, ''",
    "No space left, 2, 'tarn: cannot write to standard output: No space left'"
  })
  void aFailedWriteEndsTheRun(String reason, int status, String said) throws Exception {
    OutputStream failing =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException(reason);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            write(0);
          }
        };
    Invocation ended = Invocation.into(failing, user, "", "run", "-c", "SELECT 1; PRINT 'later'");
    assertThat(ended.status()).isEqualTo(status);
    assertThat(ended.err().strip()).isEqualTo(said);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          serve --http-port 80808        | --http-port
          walk                           | no command 'walk'
          run                            | needs either files
          run -c x a.sql                 | needs either files
          run -c                         | Missing argument
          run --dialect mysql -c x       | no dialect 'mysql'
          run --format xml -c x          | no format 'xml'
          run --var x -c x               | --var needs NAME=VALUE
          run --mount =x -c x            | --mount needs PREFIX=DIR
          run --home a --home b -c x     | more than once
          run --cont -c x                | --cont
          shell a.sql                    | unexpected argument
          check                          | needs files or folders
          """)
  void aWrongCallSaysWhatIsWrong(String call, String said) throws Exception {
    Invocation refused = Invocation.of(user, call.split(" "));
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.out()).isEmpty();
    assertThat(refused.err()).contains(said);
  }

  @Test
  void versionAndHelpGoToStandardOutput() throws Exception {
    assertThat(Invocation.of(user, "--version").out()).startsWith("Tarn ");
    assertThat(Invocation.of(user, "run", "--help").out()).contains("--mount PREFIX=DIR");
  }
}
