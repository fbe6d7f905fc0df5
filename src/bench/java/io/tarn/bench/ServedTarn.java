package io.tarn.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** {@code ./tarn serve} on free ports of loopback. */
final class ServedTarn implements AutoCloseable {
  private static final String PASSWORD = UUID.randomUUID().toString();

  private final Process process;
  private final String port;
  private final String tdsPort;
  private final String httpPort;

  ServedTarn(Path home, String... javaOptions) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
            "./tarn",
            "serve",
            "--home",
            home.toString(),
            "--pg-port",
            "0",
            "--tds-port",
            "0",
            "--http-port",
            "0");
    command.environment().put("TARN_ADMIN_PASSWORD", PASSWORD);
    command.environment().put("TARN_JAVA_OPTIONS", String.join(" ", javaOptions));
    process = command.start();
    BufferedReader said = process.errorReader();
    port = portOf("postgres", said);
    tdsPort = portOf("TDS", said);
    httpPort = portOf("http", said);
    Thread.startVirtualThread(() -> said.lines().forEach(line -> System.err.println("  " + line)));
  }

  private static String portOf(String door, BufferedReader said) {
    String listening =
        said.lines().filter(line -> line.startsWith(door + " listens")).findFirst().orElseThrow();
    return listening.substring(listening.lastIndexOf(':') + 1);
  }

  String tdsPort() {
    return tdsPort;
  }

  String httpPort() {
    return httpPort;
  }

  Process process() {
    return process;
  }

  /** The variables with which libpq logs in. */
  Map<String, String> environment() {
    return Map.of("PGPORT", port, "PGUSER", "admin", "PGPASSWORD", PASSWORD);
  }

  @Override
  public void close() {
    process.toHandle().destroy();
    process.onExit().join();
  }
}
