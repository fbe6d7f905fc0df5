package io.tarn.server;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tarn.ir.Dialect;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.session.Home;
import io.tarn.session.Session;
import io.tarn.storage.Workbench;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.assertj.core.api.Assertions;

/**
 * A server in this JVM, on a new home and a free loopback port. Closing it fails if it met a fault.
 */
public final class TestServer implements AutoCloseable {
  public static final String HOST = "127.0.0.1";
  public static final String PASSWORD = "Test-only-Passw0rd";

  /** The scratch folder {@link #lake} is mounted as this. */
  public static final String LAKE_URL = "https://lake.dfs.core.windows.net/files";

  /** Making a key is slow, so all servers share one. */
  private static final SelfSigned KEYS = issue();

  private final Path folder = Files.createTempDirectory("tarn-server");
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final Home home;
  private final Server server;
  private final int port;

  public TestServer(Door door) throws IOException {
    this(door, ServerLimits.DEFAULT, false);
  }

  public TestServer(Door door, ServerLimits limits, boolean requiresTls) throws IOException {
    this(_ -> door, limits, requiresTls);
  }

  /** For a door that is told the home's folder. */
  public static TestServer of(Function<Path, Door> door, ServerLimits limits, boolean requiresTls)
      throws IOException {
    return new TestServer(door, limits, requiresTls);
  }

  private TestServer(Function<Path, Door> door, ServerLimits limits, boolean requiresTls)
      throws IOException {
    home = Home.open(homeFolder(), List.of(LAKE_URL + "=" + Files.createDirectory(lake())));
    home.addLogin(Login.ADMIN, PasswordVerifier.of(PASSWORD));
    Tls tls =
        Tls.read(
            Files.writeString(certificate(), KEYS.certificate()),
            Files.writeString(folder.resolve("key.pem"), KEYS.key()),
            requiresTls);
    server = new Server(home, homeFolder(), limits, tls, log::add);
    port = listen(door.apply(homeFolder()));
  }

  private static SelfSigned issue() {
    try {
      return SelfSigned.issue(HOST);
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Opens one more door, and returns its port. */
  public int listen(Door door) throws IOException {
    return server.listen(door, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  /** Takes a connection that the test has accepted. The password then proves any login. */
  public void receive(Door door, Socket socket) {
    server.receive(door, socket, PasswordVerifier.of(PASSWORD));
  }

  public int port() {
    return port;
  }

  public Home home() {
    return home;
  }

  public Path homeFolder() {
    return folder.resolve("home");
  }

  public Path lake() {
    return folder.resolve("lake");
  }

  /** The PEM file that a client must trust. */
  public Path certificate() {
    return folder.resolve("certificate.pem");
  }

  public List<String> log() {
    return List.copyOf(log);
  }

  /** The lines since the last call, which then no longer count when it is closed. */
  public List<String> takeLog() {
    List<String> taken = log();
    taken.forEach(log::remove);
    return taken;
  }

  /** Runs a script of T-SQL as the home's owner, and fails if it has an error. */
  public void run(String sql) {
    try (Session session = home.connect(Dialect.TSQL, Map.of())) {
      Assertions.assertThat(Workbench.attempt(session, lake(), sql))
          .noneMatch(line -> line.startsWith("! "));
    }
  }

  /** Stops as SIGTERM does, and leaves the home open. */
  public void stop() {
    server.close();
  }

  @Override
  public void close() throws IOException {
    stop();
    home.close();
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    Assertions.assertThat(log)
        .noneMatch(line -> line.contains("a fault in Tarn") || line.contains("did not stop"));
  }
}
