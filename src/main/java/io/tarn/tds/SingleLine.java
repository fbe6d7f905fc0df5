package io.tarn.tds;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.server.Visit;
import io.tarn.tds.wire.Channel;
import io.tarn.tds.wire.MessageKind;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A connection without MARS. Its own thread reads the requests, which keeps short ones quick. Only
 * when one has run for a while does another thread wait for the client's next byte.
 */
final class SingleLine implements Line, AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(20);

  private final Visit visit;
  private final Channel channel;
  private final MessageReader reader;
  private final MessageWriter writer;

  /** Counts the starts and ends of requests, so it is odd while one runs. */
  private long turn;

  private boolean hasWatcher;
  private @Nullable Thread peeker;
  private volatile boolean isInterrupted;

  SingleLine(Visit visit, Channel channel, MessageWriter writer) {
    this.visit = visit;
    this.channel = channel;
    this.reader = new MessageReader(channel.in());
    this.writer = writer;
  }

  @Override
  public MessageReader reader() {
    return reader;
  }

  @Override
  public MessageWriter writer() {
    return writer;
  }

  @Override
  public synchronized void watch() {
    turn++;
    if (!hasWatcher) {
      hasWatcher = true;
      Thread.startVirtualThread(this::lookOut);
    }
  }

  @Override
  public boolean isInterrupted() {
    return isInterrupted;
  }

  /**
   * If another thread waits for the next byte, this one does so too, as it would have to anyway.
   */
  @Override
  public void rest() {
    if (endTurn() instanceof Thread waiting) {
      Uninterruptibles.joinUninterruptibly(waiting);
    }
    isInterrupted = false;
  }

  /** Returns the thread that waits for the next byte, if there is one. */
  private synchronized @Nullable Thread endTurn() {
    Thread waiting = peeker;
    turn += turn % 2;
    peeker = null;
    return waiting;
  }

  /** Lets the watcher end. A thread that waits for a byte ends when the socket is closed. */
  @Override
  public void close() {
    var _ = endTurn();
  }

  private void lookOut() {
    long seen = -1;
    while (true) {
      Uninterruptibles.sleepUninterruptibly(TICK);
      synchronized (this) {
        if (turn % 2 == 0 && turn == seen) {
          hasWatcher = false;
          return;
        }
        if (turn == seen && peeker == null) {
          peeker = Thread.ofPlatform().daemon().name(visit + " attention").start(this::peek);
        }
        // A cancel is repeated, since it can fall between two calls of one request.
        if (turn % 2 == 1 && isInterrupted) {
          visit.cancel();
        }
        seen = turn;
      }
    }
  }

  private void peek() {
    try {
      int next = channel.peek();
      isInterrupted = next < 0 || next == MessageKind.ATTENTION.id();
    } catch (IOException _) {
      isInterrupted = true;
    }
  }
}
