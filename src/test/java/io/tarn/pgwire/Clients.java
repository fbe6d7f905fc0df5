package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.schema.Login;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * PostgreSQL's real clients, which {@code ./dev test} sets up, aimed at a port of loopback as the
 * login admin.
 */
public record Clients(int port) {
  private static final Path CACHE = Path.of(".cache").toAbsolutePath();
  private static final Path SCRIPTS = Path.of("src/test/resources/clients");
  private static final Duration LONGEST_RUN = Duration.ofMinutes(2);

  /** What a program did. */
  public record Run(int status, String out, String err) {
    /** Its standard output, after a check that it succeeded. */
    public String succeeded() {
      assertThat(status).as(out + err).isZero();
      return out;
    }
  }

  public static Clients of(TestServer server) {
    return new Clients(server.port());
  }

  /** Connects pgjdbc, with options such as {@code prepareThreshold=1}. */
  public Connection jdbc(String... options) throws SQLException {
    return jdbcAs(Login.ADMIN, TestServer.PASSWORD, options);
  }

  public Connection jdbcAs(String login, String password, String... options) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://" + TestServer.HOST + ":" + port + "/main?" + String.join("&", options),
        login,
        password);
  }

  public Run dump() {
    return run("", Stream.of(CACHE + "/servers/postgres/bin/pg_dump"));
  }

  /** Runs a script in psql, which goes on after an error. */
  public Run psql(String script, String... options) {
    return run(
        script,
        Stream.concat(Stream.of(CACHE + "/servers/postgres/bin/psql", "-X"), Stream.of(options)));
  }

  /**
   * Runs a script of {@code src/test/resources/clients}, with psycopg 2 and 3, asyncpg and
   * SQLAlchemy at hand.
   */
  public Run python(String script, String... arguments) {
    return run(
        "",
        Stream.concat(
            Stream.of(
                CACHE + "/clients/python/bin/python", "-IB", SCRIPTS.resolve(script).toString()),
            Stream.of(arguments)));
  }

  /** Runs a script of {@code src/test/resources/clients}, with node-postgres at hand. */
  public Run node(String script) {
    return run("", Stream.of("node", SCRIPTS.resolve(script).toString()));
  }

  /** Every one of these clients finds its server in libpq's variables. */
  private Run run(String input, Stream<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command.toList());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("PG"));
    environment.putAll(
        Map.of(
            "PGHOST",
            TestServer.HOST,
            "PGPORT",
            Integer.toString(port),
            "PGUSER",
            Login.ADMIN,
            "PGPASSWORD",
            TestServer.PASSWORD,
            "PGDATABASE",
            "main",
            "PGCLIENTENCODING",
            "UTF8",
            "LC_ALL",
            "C.UTF-8",
            "NODE_PATH",
            CACHE + "/clients/node-postgres/node_modules"));
    try {
      return run(builder, input);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Runs any client to its end. */
  public static Run run(ProcessBuilder builder, String input)
      throws IOException, InterruptedException {
    Path in = Files.writeString(Files.createTempFile("client", ".in"), input);
    Path out = Files.createTempFile("client", ".out");
    Path err = Files.createTempFile("client", ".err");
    Process process =
        builder
            .redirectInput(in.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      assertThat(process.waitFor(LONGEST_RUN)).as(builder.command() + " ended").isTrue();
      return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      for (Path file : List.of(in, out, err)) {
        Files.delete(file);
      }
    }
  }
}
