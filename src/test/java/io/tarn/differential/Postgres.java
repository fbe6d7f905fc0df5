package io.tarn.differential;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback, from the programs that {@code ./dev test} sets up. */
public final class Postgres implements AutoCloseable {
  public static final Path PROGRAMS = Path.of(".cache/servers/postgres/bin").toAbsolutePath();

  private final Path folder = Files.createTempDirectory("tarn-postgres");
  private final String data = folder.resolve("data").toString();
  private final boolean isRoot = System.getProperty("user.name").equals("root");
  private final String password = UUID.randomUUID().toString();
  private final Path programs;
  private final int port;
  private final Connection connection;

  /** Takes settings such as {@code work_mem=1GB}. */
  public Postgres(String... settings) throws IOException, SQLException {
    this(PROGRAMS, settings);
  }

  public Postgres(Path programs, String... settings) throws IOException, SQLException {
    this.programs = programs;
    Path passwordFile = Files.writeString(folder.resolve("password"), password);
    if (isRoot) {
      var nobody =
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody");
      Files.setOwner(passwordFile, nobody);
      Files.setOwner(folder, nobody);
    }
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    call(
        "initdb",
        "--no-sync",
        "--locale=C",
        "--encoding=UTF8",
        "--username=tarn",
        "--auth=password",
        "--pwfile=" + passwordFile);
    call(
        "pg_ctl",
        "start",
        "--log=" + folder.resolve("log"),
        "-o",
        "-h 127.0.0.1 -k '' -F -c jit=off -p "
            + port
            + Stream.of(settings).map(each -> " -c " + each).collect(Collectors.joining()));
    connection =
        DriverManager.getConnection(
            "jdbc:postgresql://127.0.0.1:" + port + "/postgres", "tarn", password);
  }

  Connection connection() {
    return connection;
  }

  /** The rows of the last statement, if it has any. */
  public List<String> run(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (var statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          List<String> cells = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            cells.add(Answer.cell(result.getString(i)));
          }
          rows.add(String.join("|", cells));
        }
      }
    }
    return rows;
  }

  /** The variables with which libpq logs in. */
  public Map<String, String> environment() {
    return Map.of("PGPORT", Integer.toString(port), "PGUSER", "tarn", "PGPASSWORD", password);
  }

  /** With the login in it. */
  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=tarn&password=" + password;
  }

  public int port() {
    return port;
  }

  /** PostgreSQL refuses to run as root. */
  private void call(String program, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(isRoot ? List.of("runuser", "-u", "nobody", "--") : List.of());
    command.addAll(List.of(programs.resolve(program).toRealPath().toString(), "-D", data));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(command + " failed: " + said);
    }
  }

  @Override
  public void close() throws IOException, SQLException {
    try {
      connection.close();
    } finally {
      call("pg_ctl", "stop", "--mode=immediate");
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
