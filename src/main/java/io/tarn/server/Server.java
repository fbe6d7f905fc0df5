package io.tarn.server;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.ir.error.ServerError;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.session.Home;
import io.tarn.session.LocalSession;
import io.tarn.session.Session;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import jdk.net.ExtendedSocketOptions;

/** Serves a home through any number of doors, with a thread for each connection. */
public final class Server implements AutoCloseable {
  /** Parsing, binding and calls all recurse; their limits on nesting assume a stack like this. */
  public static final long STACK_BYTES = 512L << 20;

  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration LONGEST_WAIT_TO_STOP = Duration.ofSeconds(10);

  /** A full server must still take cancel requests, and tell newcomers that it is full. */
  private static final int SPARE_VISITS = 64;

  /** With these, a client whose machine has vanished is noticed after two minutes. */
  private static final int KEEP_ALIVE_SECONDS = 30;

  private static final int KEEP_ALIVE_PROBES = 3;

  private final Home home;
  private final ServerLimits limits;
  private final Tls tls;
  private final Logins logins;
  private final Consumer<String> log;
  private final AtomicInteger sessions = new AtomicInteger();
  private final Map<ServerSocket, Thread> listeners = new ConcurrentHashMap<>();
  private final Map<Visit, Thread> visits = new ConcurrentHashMap<>();
  private final Set<Errand> errands = ConcurrentHashMap.newKeySet();
  private volatile boolean isClosing;
  private volatile boolean guardsHeap;
  private final CountDownLatch stopped = new CountDownLatch(1);

  /**
   * @param folder the home's
   * @param log takes lines for the operator, from any thread
   */
  public Server(Home home, Path folder, ServerLimits limits, Tls tls, Consumer<String> log) {
    this.home = home;
    this.limits = limits;
    this.tls = tls;
    this.log = log;
    this.logins = new Logins(home, new PrivateFiles(folder), limits.guess());
    Thread.ofPlatform().daemon().name("limits").start(this::enforceLimits);
  }

  /** Opens a door, and returns its port: a free one, if the address has the port 0. */
  public int listen(Door door, InetSocketAddress address) throws IOException {
    ServerSocket listener = new ServerSocket();
    try {
      listener.setReuseAddress(true);
      listener.bind(address, limits.connections() + SPARE_VISITS);
    } catch (IOException e) {
      listener.close();
      throw e;
    }
    listeners.put(
        listener,
        Thread.ofPlatform().daemon().name(door.name()).start(() -> accept(listener, door)));
    return listener.getLocalPort();
  }

  private void accept(ServerSocket listener, Door door) {
    while (!listener.isClosed()) {
      try {
        begin(door, listener.accept());
      } catch (IOException | OutOfMemoryError e) {
        if (!listener.isClosed()) {
          log(door.name() + ": could not take a connection: " + e.getMessage());
          Uninterruptibles.sleepUninterruptibly(TICK);
        }
      }
    }
  }

  /**
   * Takes a connection from within this process, which owns the home. Its password proves any
   * login.
   */
  public void receive(Door door, Socket socket, PasswordVerifier password) {
    Visit visit = new Visit(this, door, socket);
    visit.admitWith(password);
    begin(visit);
  }

  private void begin(Door door, Socket socket) throws IOException {
    try {
      tune(socket);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
    begin(new Visit(this, door, socket));
  }

  private void begin(Visit visit) {
    boolean hasBegun = false;
    try {
      if (visits.size() - SPARE_VISITS < limits.connections()) {
        Thread thread =
            Thread.ofPlatform()
                .daemon()
                .name(visit.toString())
                .stackSize(STACK_BYTES)
                .unstarted(() -> attend(visit));
        visits.put(visit, thread);
        thread.start();
        hasBegun = true;
      }
    } finally {
      if (!hasBegun) {
        visits.remove(visit);
        visit.closeSocket();
      }
    }
  }

  private static void tune(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEP_ALIVE_SECONDS);
    socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, KEEP_ALIVE_SECONDS);
    socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, KEEP_ALIVE_PROBES);
  }

  private void attend(Visit visit) {
    try {
      visit.run();
    } catch (RuntimeException | Error problem) {
      var _ = visit.fault(problem);
    } finally {
      visits.remove(visit);
    }
  }

  /**
   * Ends a session that fills the heap while there are others. It is for a server that has the
   * process to itself.
   */
  public void guardHeap() {
    guardsHeap = true;
  }

  private void enforceLimits() {
    Supplier<HeapGuard> guard = Suppliers.memoize(HeapGuard::new);
    while (!Uninterruptibles.awaitUninterruptibly(stopped, TICK)) {
      try {
        if (guardsHeap && sessions.get() > 1) {
          guard.get().check(stays());
        }
      } catch (OutOfMemoryError _) {
        // The request that filled the heap fails by itself.
      }
      for (Stay stay : stays()) {
        try {
          stay.enforceLimits();
        } catch (RuntimeException | OutOfMemoryError problem) {
          var _ = stay.fault(problem);
        }
      }
    }
  }

  private Iterable<Stay> stays() {
    return Iterables.concat(errands, visits.keySet());
  }

  Errand adopt(Errand errand) {
    errands.add(errand);
    if (isClosing) {
      errand.end(ServerError.SHUTTING_DOWN);
    }
    return errand;
  }

  void forget(Errand errand) {
    errands.remove(errand);
  }

  synchronized LocalSession admit(Function<Home, LocalSession> opening, ServerLimits allowed) {
    if (sessions.get() >= allowed.connections()) {
      throw ServerError.TOO_MANY_CONNECTIONS.error(allowed.connections());
    }
    LocalSession session = opening.apply(home);
    sessions.incrementAndGet();
    return session;
  }

  void release(Session session) {
    try {
      session.close();
    } finally {
      sessions.decrementAndGet();
    }
  }

  Home home() {
    return home;
  }

  ServerLimits limits() {
    return limits;
  }

  Tls tls() {
    return tls;
  }

  Logins logins() {
    return logins;
  }

  void log(String line) {
    log.accept(line);
  }

  /**
   * Takes no more connections, cancels what is running, and rolls back what is open. The home stays
   * open.
   */
  @Override
  public void close() {
    listeners.forEach((listener, thread) -> {
      try {
        listener.close();
      } catch (IOException e) {
        log("could not close a port: " + e.getMessage());
      }
      Uninterruptibles.joinUninterruptibly(thread);
    });
    isClosing = true;
    stays().forEach(stay -> stay.end(ServerError.SHUTTING_DOWN));
    Instant deadline = Instant.now().plus(LONGEST_WAIT_TO_STOP);
    for (Thread thread : visits.values()) {
      Uninterruptibles.joinUninterruptibly(thread, Duration.between(Instant.now(), deadline));
    }
    while (!errands.isEmpty() && Instant.now().isBefore(deadline)) {
      Uninterruptibles.sleepUninterruptibly(TICK.dividedBy(10));
    }
    stays().forEach(stay -> stay.log("did not stop in time; what it had not committed is undone"));
    stopped.countDown();
  }
}
