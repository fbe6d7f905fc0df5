package io.tarn.jdbc;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;

/**
 * Bytes on their way from one thread to another. The JDK's pipes have no time limit on a read, and
 * break when the last thread that used them ends.
 */
final class Duct {
  private static final int CAPACITY = 1 << 18;

  /** Its position and limit lie around the bytes that wait. */
  private final ByteBuffer waiting = ByteBuffer.allocate(CAPACITY).limit(0);

  private boolean isClosed;

  synchronized int available() {
    return waiting.remaining();
  }

  /** Returns -1 once it is closed and empty. A time of 0 has no end. */
  synchronized int read(byte[] bytes, int offset, int length, int timeoutMillis)
      throws IOException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    while (!waiting.hasRemaining() && !isClosed && length > 0) {
      if (timeoutMillis > 0 && System.nanoTime() - deadline >= 0) {
        throw new SocketTimeoutException("Read timed out");
      }
      await(timeoutMillis);
    }
    int count = Math.min(length, waiting.remaining());
    waiting.get(bytes, offset, count);
    notifyAll();
    return count == 0 && length > 0 ? -1 : count;
  }

  synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      if (isClosed) {
        throw new SocketException("Socket closed");
      } else if (waiting.limit() == CAPACITY && waiting.position() >= CAPACITY / 2) {
        waiting.compact().flip();
      }
      int end = waiting.limit();
      int count = Math.min(length - done, CAPACITY - end);
      waiting.limit(end + count).put(end, bytes, offset + done, count);
      done += count;
      notifyAll();
      if (count == 0) {
        await(0);
      }
    }
  }

  synchronized void close() {
    isClosed = true;
    notifyAll();
  }

  @SuppressWarnings("WaitNotInLoop")
  private void await(int millis) throws InterruptedIOException {
    try {
      wait(millis);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
