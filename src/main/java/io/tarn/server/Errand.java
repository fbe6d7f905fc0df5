package io.tarn.server;

import io.tarn.ir.error.ServerError;
import io.tarn.session.Home;
import io.tarn.session.LocalSession;
import java.time.Duration;
import java.util.function.Function;

/**
 * A session that is tied to no socket, for a door whose clients come and go between requests. One
 * thread at a time holds it, and the server closes one that nobody has held for long.
 */
public final class Errand extends Stay {
  public static final Duration LONGEST_REST = Duration.ofHours(1);

  private final String origin;
  private final LocalSession session;
  private final Stopwatch resting = new Stopwatch();

  /** It starts as held by its maker. */
  Errand(Visit visit, String login, Function<Home, LocalSession> opening) {
    super(visit.server);
    this.origin = visit.toString();
    this.session = admit(opening, visit.peer(login, this));
  }

  /** For its holder. */
  public LocalSession session() {
    return session;
  }

  /** Takes hold of it; false if another has, or if it is ending. */
  public synchronized boolean tryHold() {
    boolean isFree = resting.isRunning() && ending() == null;
    if (isFree) {
      resting.stop();
    }
    return isFree;
  }

  /** Lets go of it, and closes it if it is ending. */
  public void release() {
    synchronized (this) {
      if (ending() == null) {
        resting.start();
        return;
      }
    }
    close();
  }

  /** Ends it for a holder that is done with it. */
  public void finish() {
    end(ServerError.CLIENT_LOST);
    close();
  }

  private void close() {
    try {
      leave();
    } finally {
      server.forget(this);
    }
  }

  @Override
  synchronized void enforceLimits() {
    if (resting.exceeds(LONGEST_REST)) {
      end(ServerError.CLIENT_LOST);
    }
    super.enforceLimits();
    if (ending() != null && resting.isRunning()) {
      resting.stop();
      Thread.ofPlatform().daemon().name(origin).start(this::close);
    }
  }

  @Override
  public String toString() {
    return origin;
  }
}
