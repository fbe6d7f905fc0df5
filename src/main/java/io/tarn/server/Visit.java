package io.tarn.server;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.ir.session.Peer;
import io.tarn.session.Home;
import io.tarn.session.LocalSession;
import io.tarn.session.Session;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One client's connection, from its first byte to its last. Its door tells it what is going on, and
 * it holds the client to the server's limits.
 *
 * <p>The door's thread calls these methods, except where any thread may.
 */
public final class Visit {
  /** How long a door has to say goodbye. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  /** How long a request runs before, and between, looks at whether its client is still there. */
  private static final Duration PROBE_INTERVAL = Duration.ofSeconds(1);

  private static final int LARGEST_WRITE = 1 << 16;

  private final Server server;
  private final Door door;
  private final Socket socket;
  private final Stopwatch loggingIn = new Stopwatch();
  private final Stopwatch working = new Stopwatch();
  private final Stopwatch unprobed = new Stopwatch();
  private final Stopwatch sending = new Stopwatch();
  private final Stopwatch idleInTransaction = new Stopwatch();
  private final Stopwatch leaving = new Stopwatch();
  private volatile @Nullable Session session;
  private volatile @Nullable ServerError ending;
  private volatile BooleanSupplier isClientGone = () -> false;
  private volatile boolean timedOut;
  private volatile boolean isCancelled;
  private volatile boolean isOwner;
  private @Nullable String login;
  private @Nullable PasswordVerifier masterPassword;

  Visit(Server server, Door door, Socket socket) {
    this.server = server;
    this.door = door;
    this.socket = socket;
    loggingIn.start();
  }

  public Socket socket() {
    return socket;
  }

  public ServerLimits limits() {
    return isOwner ? ServerLimits.NONE : server.limits();
  }

  public Tls tls() {
    return server.tls();
  }

  /** The largest message that the client may send now. */
  public int largestMessage() {
    return session == null ? ServerLimits.LOGIN_MESSAGE_BYTES : limits().messageBytes();
  }

  /** Wraps the stream to the client, so that a client that stops reading is let go in the end. */
  public OutputStream watched(OutputStream toClient) {
    return new FilterOutputStream(toClient) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
          for (int done = 0; done < length; done += LARGEST_WRITE) {
            sending.start();
            out.write(bytes, offset + done, Math.min(LARGEST_WRITE, length - done));
          }
        } finally {
          sending.stop();
        }
      }
    };
  }

  /**
   * Has a long request stopped once its client has gone. The test is called on another thread, and
   * must not wait.
   */
  public void probeWith(BooleanSupplier clientIsGone) {
    isClientGone = clientIsGone;
  }

  /** Starts to check that the client is this login. */
  public Claim claim(String name) {
    Runnable onFailure = () -> log("the login '" + name + "' failed");
    return masterPassword == null
        ? server.logins().claim(name, this::accept, onFailure)
        : server.logins().claimWith(masterPassword, name, this::accept, onFailure);
  }

  void admitWith(PasswordVerifier password) {
    masterPassword = password;
  }

  void accept(String provedLogin) {
    login = provedLogin;
  }

  /**
   * Takes the client, which has shown that it can read the home's private files, as admin. No limit
   * holds for it.
   */
  public void trustAsOwner() {
    login = Login.ADMIN;
    isOwner = true;
  }

  /** The login that the client has proved to be. */
  public String login() {
    return Objects.requireNonNull(login, "no login has been proved");
  }

  /**
   * Opens the visit's one session, for a client that has proved its claim. Throws if the server is
   * full.
   */
  public LocalSession open(Function<Home, LocalSession> opening) {
    Peer peer =
        new Peer(
            login(),
            door.name(),
            (InetSocketAddress) socket.getRemoteSocketAddress(),
            (InetSocketAddress) socket.getLocalSocketAddress(),
            () -> end(ServerError.KILLED));
    LocalSession opened = server.admit(opening, limits());
    opened.belongTo(peer);
    session = opened;
    loggingIn.stop();
    return opened;
  }

  /**
   * Marks the start of work for the client, which the limit on a statement's time is measured from.
   * Work that follows on from other work, with no end between, inherits a cancel.
   */
  public synchronized void beginRequest() {
    if (!working.isRunning()) {
      timedOut = false;
      isCancelled = false;
    }
    idleInTransaction.stop();
    working.start();
    unprobed.startWith(working);
  }

  public synchronized void endRequest() {
    working.stop();
    unprobed.stop();
    if (Objects.requireNonNull(session).inTransaction()) {
      idleInTransaction.start();
    }
  }

  /**
   * Marks a wait for the client's data within a request, which counts as idling in a transaction.
   */
  public void awaitData(boolean isWaiting) {
    if (isWaiting) {
      idleInTransaction.start();
    } else {
      idleInTransaction.stop();
    }
  }

  /**
   * The error to report, as the session's dialect has it. Where the server cancelled the request,
   * it says why.
   */
  public SqlException explain(SqlException error) {
    ServerError cause = ending != null ? ending : timedOut ? ServerError.STATEMENT_TIMED_OUT : null;
    if (cause != null && error.condition() == GeneralError.CANCELLED) {
      return cause.error();
    }
    return session instanceof Session open ? error.forClientsOf(open.dialect()) : error;
  }

  /**
   * Why the server is ending the visit; null if it is not. A door starts no request once there is a
   * reason.
   */
  public @Nullable SqlException ending() {
    return ending instanceof ServerError reason ? reason.error() : null;
  }

  /** Logs what should not have been thrown, and returns the error with which to end the visit. */
  public SqlException fault(Throwable problem) {
    if (problem instanceof OutOfMemoryError) {
      log("out of memory");
      return GeneralError.OUT_OF_MEMORY.error("the server's heap is full");
    }
    server.log(this + ": a fault in Tarn itself: " + Throwables.getStackTraceAsString(problem));
    return ServerError.FAULT.error(problem.getClass().getSimpleName());
  }

  /** Writes a line to the server's log. The text may hold what a client sent. */
  public void log(String text) {
    String line = CharMatcher.javaIsoControl().replaceFrom(text, '?');
    server.log(this + ": " + line.substring(0, Math.min(line.length(), 500)));
  }

  /** Stops the running request, if there is one. Any thread may call this. */
  public synchronized void cancel() {
    if (working.isRunning() && session instanceof Session running) {
      isCancelled = true;
      running.cancel();
    }
  }

  /** Whether the present request has been cancelled. */
  public boolean isCancelled() {
    return isCancelled;
  }

  /** Any thread may call this. */
  public synchronized void end(ServerError reason) {
    if (ending == null) {
      ending = reason;
      leaving.start();
      try {
        socket.shutdownInput();
      } catch (IOException _) {
        // The socket is closed already.
      }
    }
    cancel();
  }

  /**
   * Called often, by one thread. A cancel is repeated, since it can fall between two statements.
   */
  void enforceLimits() {
    ServerLimits limits = limits();
    if (leaving.exceeds(GRACE)) {
      closeSocket();
    }
    if (ending != null) {
      cancel();
    } else if (loggingIn.exceeds(limits.login())) {
      end(ServerError.LOGIN_TIMED_OUT);
    } else if (idleInTransaction.exceeds(limits.idleTransaction())) {
      end(ServerError.IDLE_IN_TRANSACTION);
    } else if (sending.exceeds(limits.send())) {
      drop("the client has stopped reading");
    } else {
      probeIfDue();
      cancelIfDue(limits.statement());
    }
  }

  private synchronized void cancelIfDue(Duration limit) {
    timedOut = timedOut || (!isCancelled && working.exceeds(limit));
    if (timedOut || isCancelled) {
      cancel();
    }
  }

  private synchronized void probeIfDue() {
    if (unprobed.exceeds(PROBE_INTERVAL)) {
      unprobed.start();
      Thread.startVirtualThread(() -> {
        if (isClientGone.getAsBoolean() && working.isRunning() && ending == null) {
          drop("the client has gone during a request");
        }
      });
    }
  }

  private void drop(String why) {
    log(why);
    end(ServerError.CLIENT_LOST);
    closeSocket();
  }

  /** The whole life of the visit's thread. */
  void run() {
    try {
      door.receive(this);
    } catch (IOException | UncheckedIOException _) {
      // The client has gone.
    } finally {
      try {
        synchronized (this) {
          working.stop();
          unprobed.stop();
        }
        if (session instanceof Session opened) {
          server.release(opened);
        }
      } finally {
        closeSocket();
      }
    }
  }

  void closeSocket() {
    try {
      socket.close();
    } catch (IOException _) {
      // There is nobody left to tell.
    }
  }

  @Override
  public String toString() {
    return door.name() + " " + socket.getInetAddress().getHostAddress() + ":" + socket.getPort();
  }
}
