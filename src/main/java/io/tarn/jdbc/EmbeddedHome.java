package io.tarn.jdbc;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ScriptEncoding;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.WireError;
import io.tarn.ir.lake.Network;
import io.tarn.ir.result.Errors;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.pgwire.PostgresDoor;
import io.tarn.server.Door;
import io.tarn.server.Logins;
import io.tarn.server.Server;
import io.tarn.server.ServerLimits;
import io.tarn.server.Tls;
import io.tarn.session.Home;
import io.tarn.session.LocalSession;
import io.tarn.tds.TdsDoor;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;

/**
 * A home that this process has open for as long as it has connections to it, with a server that
 * listens on no port.
 */
final class EmbeddedHome {
  /** It never leaves the process. */
  static final String PASSWORD = Logins.randomWord();

  private static final PasswordVerifier VERIFIER = PasswordVerifier.of(PASSWORD);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);
  private static final Map<Path, EmbeddedHome> OPEN = new HashMap<>();

  private final Path folder;
  private final List<String> mounts;
  private final Home home;
  private final Server server;
  private final Map<Dialect, Door> doors = new ConcurrentHashMap<>();
  private int leases;

  /** Keeps a home open. */
  record Lease(EmbeddedHome home) implements AutoCloseable {
    @Override
    public void close() {
      release(home);
    }
  }

  private EmbeddedHome(Path folder, List<String> mounts, Network network) {
    this.folder = folder;
    this.mounts = mounts;
    Instant deadline = Instant.now().plus(LONGEST_WAIT);
    this.home =
        Home.open(
            folder,
            mounts,
            network,
            System.getenv(),
            () -> {
              if (Instant.now().isAfter(deadline)) {
                throw GeneralError.STORAGE_FAILED.error(
                    folder,
                    "another process owns this home; if that is a server, connect to its port");
              }
            });
    try {
      System.Logger log = System.getLogger(TarnDriver.class.getName());
      this.server =
          new Server(
              home,
              folder,
              ServerLimits.NONE,
              Tls.ofHome(folder, "127.0.0.1", false),
              line -> log.log(System.Logger.Level.WARNING, line));
    } catch (RuntimeException e) {
      home.close();
      throw e;
    }
  }

  static synchronized Lease lease(Address address) throws SQLException {
    Network network =
        Network.chosenIn(System.getenv())
            .orElseThrow(() ->
                new SQLException("TARN_NETWORK is any, loopback or none.", Address.CANNOT_CONNECT));
    try {
      Path folder = address.home().toFile().getCanonicalFile().toPath();
      EmbeddedHome open =
          OPEN.computeIfAbsent(folder, _ -> new EmbeddedHome(folder, address.mounts(), network));
      if (!open.mounts.containsAll(address.mounts())) {
        throw new SQLException(
            "The home is open with other mounts. Give them all in the first connection's URL.",
            Address.CANNOT_CONNECT);
      }
      open.leases++;
      return new Lease(open);
    } catch (IOException | SqlException e) {
      throw new SQLException(e.getMessage(), Address.CANNOT_CONNECT, e);
    }
  }

  private static synchronized Lease leaseAgain(Path folder) throws IOException {
    if (!(OPEN.get(folder) instanceof EmbeddedHome open)) {
      throw new IOException("The home " + folder + " has been closed.");
    }
    open.leases++;
    return new Lease(open);
  }

  private static synchronized void release(EmbeddedHome open) {
    if (--open.leases == 0) {
      OPEN.remove(open.folder);
      try (Home _ = open.home) {
        open.server.close();
      }
    }
  }

  /**
   * The client's end of a new connection. Closing it waits until its transaction is rolled back
   * and, if it was the last, the home is closed.
   */
  static Socket dial(Path folder, Dialect dialect) throws IOException {
    Lease lease = leaseAgain(folder);
    Duct requests = new Duct();
    Duct replies = new Duct();
    CountDownLatch ended = new CountDownLatch(1);
    EmbeddedHome open = lease.home();
    open.server.receive(
        open.doors.computeIfAbsent(
            dialect, _ -> dialect == Dialect.TSQL ? new TdsDoor() : new PostgresDoor(dialect)),
        new InnerSocket(requests, replies, ended::countDown),
        VERIFIER);
    return new InnerSocket(
        replies,
        requests,
        () -> {
          var _ = Uninterruptibles.awaitUninterruptibly(ended, LONGEST_WAIT);
          lease.close();
        });
  }

  Path folder() {
    return folder;
  }

  /** It has a thread of its own, since the caller's stack may be too small for what Tarn allows. */
  void run(Address address, Path script) throws SQLException {
    FutureTask<Optional<SqlException>> task = new FutureTask<>(() -> firstErrorOf(address, script));
    Thread.ofPlatform().name("tarn-script").stackSize(Server.STACK_BYTES).start(task);
    if (Futures.getUnchecked(task).orElse(null) instanceof SqlException error) {
      throw new SQLException(
          (error.position() == null ? "" : error.position() + ": ") + error.text(address.dialect()),
          error.wording().sqlState(),
          error.wording().number(),
          error);
    }
  }

  private Optional<SqlException> firstErrorOf(Address address, Path script) {
    Errors errors = new Errors();
    try (LocalSession session = home.connect(address.dialect(), Map.of())) {
      if (!session.startIn(address.database())) {
        throw WireError.NO_DATABASE_TO_OPEN.error(address.database());
      }
      Source source = ScriptEncoding.decode(script.toString(), Files.readAllBytes(script));
      if (session.run(
          source, Objects.requireNonNull(script.toAbsolutePath().getParent()), false, errors)) {
        session.finish(errors);
      }
    } catch (SqlException | IOException problem) {
      errors.error(
          problem instanceof SqlException error
              ? error
              : GeneralError.STORAGE_FAILED.error(script, problem));
    }
    return errors.first();
  }
}
