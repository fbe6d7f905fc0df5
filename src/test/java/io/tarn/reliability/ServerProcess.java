package io.tarn.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.cli.Invocation;
import io.tarn.cli.Serving;
import io.tarn.server.TestServer;
import io.tarn.web.ApiClient;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** {@code serve} in a process of its own, with a heap of 256 MB, on free ports of loopback. */
final class ServerProcess implements AutoCloseable {
  private final Serving serving;
  private final List<String> log = new CopyOnWriteArrayList<>();

  /** The command stands before Java's, and ends by running that. */
  ServerProcess(Path home, List<String> command, String... options) throws IOException {
    ProcessBuilder builder = Invocation.process(Serving.arguments(home, options));
    List<String> words = new ArrayList<>(builder.command());
    words.add(1, "-XX:+UseSerialGC");
    words.addAll(0, command);
    builder.command(words);
    builder.environment().put("TARN_ADMIN_PASSWORD", TestServer.PASSWORD);
    serving = Serving.start(builder, log::add);
  }

  long pid() {
    return serving.process().pid();
  }

  ApiClient api() {
    return ApiClient.admin(serving.ports().get("http"));
  }

  Connection connect(boolean byTds) throws SQLException {
    String url =
        byTds
            ? "jdbc:sqlserver://127.0.0.1:"
                + serving.ports().get("TDS")
                + ";trustServerCertificate=true;loginTimeout=120"
            : "jdbc:postgresql://127.0.0.1:"
                + serving.ports().get("postgres")
                + "/main?sslmode=disable";
    return DriverManager.getConnection(url, "admin", TestServer.PASSWORD);
  }

  /** Fails if the server met a fault, or does not stop cleanly. */
  @Override
  public void close() {
    assertThat(serving.stop()).as(log::toString).isZero();
    assertThat(log)
        .noneMatch(
            line -> line.contains("a fault in Tarn") || line.contains("Exception in thread"));
  }
}
