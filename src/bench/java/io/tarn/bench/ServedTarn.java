package io.tarn.bench;

import io.tarn.cli.Serving;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** {@code ./tarn serve} on free ports of loopback. */
final class ServedTarn implements AutoCloseable {
  private static final String PASSWORD = UUID.randomUUID().toString();

  private final Serving serving;

  ServedTarn(Path home, String... javaOptions) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(Stream.concat(Stream.of("./tarn"), Serving.arguments(home)).toList());
    command.environment().put("TARN_ADMIN_PASSWORD", PASSWORD);
    command.environment().put("TARN_JAVA_OPTIONS", String.join(" ", javaOptions));
    serving = Serving.start(command, line -> System.err.println("  " + line));
  }

  private String portOf(String door) {
    return serving.ports().get(door).toString();
  }

  String tdsPort() {
    return portOf("TDS");
  }

  String httpPort() {
    return portOf("http");
  }

  Process process() {
    return serving.process();
  }

  /** The variables with which libpq logs in. */
  Map<String, String> environment() {
    return Map.of("PGPORT", portOf("postgres"), "PGUSER", "admin", "PGPASSWORD", PASSWORD);
  }

  @Override
  public void close() {
    serving.stop();
  }
}
