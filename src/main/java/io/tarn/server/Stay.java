package io.tarn.server;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.session.Peer;
import io.tarn.session.Home;
import io.tarn.session.LocalSession;
import io.tarn.session.Session;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A client's use of a session. Its door tells it what is going on, and it holds the client to the
 * server's limits.
 *
 * <p>The door's thread calls these methods, except where any thread may.
 */
public abstract sealed class Stay permits Visit, Errand {
  final Server server;

  private final Stopwatch working = new Stopwatch();
  private final Stopwatch idleInTransaction = new Stopwatch();
  private volatile @Nullable Session session;
  private volatile @Nullable ServerError ending;
  private volatile boolean timedOut;
  private volatile boolean isCancelled;

  private volatile @Nullable Work work;

  /** A request, and the thread that runs it. */
  record Work(Thread thread, long startNanos) {}

  Stay(Server server) {
    this.server = server;
  }

  public ServerLimits limits() {
    return server.limits();
  }

  /** Throws if the server is full. */
  final LocalSession admit(Function<Home, LocalSession> opening, Peer peer) {
    LocalSession opened = server.admit(opening, limits());
    session = opened;
    opened.belongTo(peer);
    return opened;
  }

  final boolean hasSession() {
    return session != null;
  }

  /** Rolls back what is open, and frees the session's place. */
  final void leave() {
    Session opened;
    synchronized (this) {
      working.stop();
      opened = session;
      session = null;
    }
    if (opened != null) {
      server.release(opened);
    }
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
    work = new Work(Thread.currentThread(), System.nanoTime());
  }

  /** Null between requests. */
  final @Nullable Work work() {
    return working.isRunning() ? work : null;
  }

  public synchronized void endRequest() {
    working.stop();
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
   * Why the server is ending the stay; null if it is not. A door starts no request once there is a
   * reason.
   */
  public @Nullable SqlException ending() {
    return ending instanceof ServerError reason ? reason.error() : null;
  }

  /** Logs what should not have been thrown, and returns the error with which to end the stay. */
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
    ending = ending == null ? reason : ending;
    cancel();
  }

  /**
   * Called often, by one thread. A cancel is repeated, since it can fall between two statements.
   */
  synchronized void enforceLimits() {
    if (ending == null && idleInTransaction.exceeds(limits().idleTransaction())) {
      end(ServerError.IDLE_IN_TRANSACTION);
    }
    timedOut = timedOut || (!isCancelled && working.exceeds(limits().statement()));
    if (ending != null || timedOut || isCancelled) {
      cancel();
    }
  }
}
