package io.tarn.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.cli.Invocation;
import io.tarn.server.TestServer;
import io.tarn.web.ApiClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** {@code serve} in a process of its own, with a heap of 256 MB, on free ports of loopback. */
final class ServerProcess implements AutoCloseable {
  private final Process process;
  private final Map<String, Integer> ports = new HashMap<>();
  private final List<String> log = new CopyOnWriteArrayList<>();

  /** The command stands before Java's, and ends by running that. */
  ServerProcess(Path home, List<String> command, String... options) throws IOException {
    ProcessBuilder builder =
        Invocation.process(
            Stream.concat(
                Stream.of(
                    "serve",
                    "--home",
                    home.toString(),
                    "--pg-port",
                    "0",
                    "--tds-port",
                    "0",
                    "--http-port",
                    "0"),
                Stream.of(options)));
    List<String> words = new ArrayList<>(builder.command());
    words.add(1, "-XX:+UseSerialGC");
    words.addAll(0, command);
    builder.command(words);
    builder.environment().put("TARN_ADMIN_PASSWORD", TestServer.PASSWORD);
    process = builder.start();
    BufferedReader said = process.errorReader();
    for (String line = "";
        !line.contains("is serving");
        line = Objects.requireNonNull(said.readLine(), log::toString)) {
      log.add(line);
      if (line.contains(" listens on ")) {
        ports.put(
            line.substring(0, line.indexOf(' ')),
            Integer.valueOf(line.substring(line.lastIndexOf(':') + 1)));
      }
    }
    Thread.startVirtualThread(() -> said.lines().forEach(log::add));
  }

  long pid() {
    return process.pid();
  }

  ApiClient api() {
    return ApiClient.admin(ports.get("http"));
  }

  Connection connect(boolean byTds) throws SQLException {
    String url =
        byTds
            ? "jdbc:sqlserver://127.0.0.1:"
                + ports.get("TDS")
                + ";trustServerCertificate=true;loginTimeout=120"
            : "jdbc:postgresql://127.0.0.1:" + ports.get("postgres") + "/main?sslmode=disable";
    return DriverManager.getConnection(url, "admin", TestServer.PASSWORD);
  }

  List<String> log() {
    return List.copyOf(log);
  }

  /** Fails if the server met a fault, or does not stop cleanly. */
  @Override
  public void close() {
    process.toHandle().destroy();
    assertThat(process.onExit().join().exitValue()).as(log::toString).isZero();
    assertThat(log)
        .noneMatch(
            line -> line.contains("a fault in Tarn") || line.contains("Exception in thread"));
  }
}
