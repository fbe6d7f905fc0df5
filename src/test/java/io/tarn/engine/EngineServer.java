package io.tarn.engine;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A real Trino or Spark on loopback. Its catalog {@code main} is the Iceberg JDBC catalog in a
 * PostgreSQL database, whose two tables must exist.
 */
public abstract sealed class EngineServer implements AutoCloseable
    permits TrinoServer, SparkServer {
  private static final Duration LONGEST_START = Duration.ofMinutes(5);

  /**
   * How a server is started.
   *
   * @param folder receives the configuration and the logs
   * @param catalog a JDBC URL that holds the user's name
   * @param warehouse where the engine puts the tables that it creates itself
   * @param store the endpoint of the S3 server that it reads
   * @param distributed whether a worker runs in a process of its own
   * @param javaOptions for every process, such as the size of its heap
   */
  public record Setup(
      Path folder,
      String catalog,
      Path warehouse,
      String store,
      boolean distributed,
      List<String> javaOptions) {}

  final Setup setup;
  private final Map<Process, Path> logs = new LinkedHashMap<>();
  private final Thread hook = new Thread(this::stop);

  EngineServer(Setup setup) {
    this.setup = setup;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** The JDBC URL, which needs no user or password beside it. */
  public abstract String url();

  static Path installed(String path) throws IOException {
    Path folder = Path.of(".cache", path).toAbsolutePath();
    if (!Files.exists(folder)) {
      throw new IOException(folder + " is missing; ./dev test-engines installs it");
    }
    return folder.toRealPath();
  }

  final Process launch(String name, List<String> command, Map<String, String> environment)
      throws IOException {
    Path folder = Files.createDirectories(setup.folder().resolve(name));
    Path log = folder.resolve("log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().put("LANG", "C.UTF-8");
    builder.environment().putAll(environment);
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    logs.put(process, log);
    return process;
  }

  final void awaitLine(Process process, String line) throws IOException {
    Path log = Objects.requireNonNull(logs.get(process));
    long deadline = System.nanoTime() + LONGEST_START.toNanos();
    while (!Files.readString(log, StandardCharsets.ISO_8859_1).contains(line)) {
      if (!process.isAlive() || System.nanoTime() > deadline) {
        close();
        throw new IOException("it did not start:\n" + Files.readString(log));
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(250));
    }
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private void stop() {
    for (Process process : logs.keySet()) {
      List<ProcessHandle> children = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      children.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @Override
  public final void close() {
    stop();
    Runtime.getRuntime().removeShutdownHook(hook);
  }
}
