package io.tarn.tds;

import com.google.common.io.ByteStreams;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.server.Visit;
import io.tarn.tds.wire.Channel;
import io.tarn.tds.wire.Malformed;
import io.tarn.tds.wire.MessageKind;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import io.tarn.tds.wire.Packets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * MARS: several lines on one connection, in the frames of MC-SMP. A frame has a line's id, its own
 * number, and the highest number that its sender will accept in return.
 *
 * <p>Requests still run one at a time. A reply waits for its client to read on, until a request
 * comes on another line; then the rest of it goes to a backlog, so that the other can run.
 */
final class Multiplexer implements AutoCloseable {
  private static final int MARK = 0x53;
  private static final int OPEN = 0x01;
  private static final int ACKNOWLEDGE = 0x02;
  private static final int CLOSE = 0x04;
  private static final int DATA = 0x08;
  private static final int HEADER = 16;
  private static final int WINDOW = 4;
  private static final int MOST_LINES = 1024;
  private static final Duration TICK = Duration.ofMillis(20);

  private final Visit visit;
  private final Channel channel;
  private final Function<OutputStream, MessageWriter> writers;
  private final Map<Integer, Strand> strands = new LinkedHashMap<>();
  private @Nullable Strand running;
  private boolean hasEnded;

  Multiplexer(Visit visit, Channel channel, Function<OutputStream, MessageWriter> writers) {
    this.visit = visit;
    this.channel = channel;
    this.writers = writers;
  }

  void start() {
    Thread.ofPlatform().daemon().name(visit + " frames").start(this::receiveAll);
  }

  /** Waits for a line that has a message; null once the client has left. */
  synchronized @Nullable Line next() {
    await(() -> strands.values().stream().anyMatch(Strand::hasInput));
    return hasEnded
        ? null
        : strands.values().stream().filter(Strand::hasInput).findFirst().orElse(null);
  }

  private synchronized void await(BooleanSupplier condition) {
    try {
      while (!hasEnded && !condition.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      hasEnded = true;
    }
  }

  private void receiveAll() {
    try {
      while (channel.peek() >= 0) {
        ByteBuffer header = ByteBuffer.wrap(readExactly(HEADER)).order(ByteOrder.LITTLE_ENDIAN);
        int length = header.getInt(4) - HEADER;
        if (header.get(0) != MARK || length < 0 || length > Packets.LARGEST) {
          throw new Malformed("a frame of MARS has a wrong header");
        }
        receive(header.get(1), header.getChar(2), header.getInt(12), readExactly(length));
      }
    } catch (Malformed e) {
      visit.log("broke the protocol: " + e.getMessage());
    } catch (IOException _) {
      // The client has gone.
    } finally {
      end();
    }
  }

  private byte[] readExactly(int length) throws IOException {
    byte[] bytes = new byte[length];
    ByteStreams.readFully(channel.in(), bytes);
    return bytes;
  }

  private synchronized void receive(int kind, int id, int window, byte[] data) throws IOException {
    if (kind == OPEN && strands.size() < MOST_LINES) {
      strands.computeIfAbsent(id, Strand::new);
    }
    if (!(strands.get(id) instanceof Strand strand) || strand.inbox.size() > 2 * WINDOW) {
      throw new Malformed("a frame of MARS is outside any line's window");
    }
    strand.window = window;
    if (kind == CLOSE) {
      strands.remove(id);
      strand.backlog.close();
      strand.send(CLOSE, ByteBuffer.allocate(0));
      strand.isClosed = true;
    } else if (data.length > 0) {
      strand.inbox.add(data);
    }
    while (!strand.backlog.isEmpty() && strand.mayReceive()) {
      strand.send(DATA, strand.backlog.remove());
    }
    cancelIfInterrupted();
    notifyAll();
  }

  private synchronized void end() {
    hasEnded = true;
    cancelIfInterrupted();
    notifyAll();
  }

  /** A cancel is repeated, since it can fall between two calls of one request. */
  private synchronized void cancelIfInterrupted() {
    if (running instanceof Strand strand && strand.isInterrupted()) {
      visit.cancel();
      Thread.startVirtualThread(() -> {
        Uninterruptibles.sleepUninterruptibly(TICK);
        cancelIfInterrupted();
      });
    }
  }

  @Override
  public synchronized void close() {
    running = null;
    for (Strand strand : strands.values()) {
      strand.backlog.close();
    }
  }

  /** One line. The multiplexer's lock guards its state. */
  private final class Strand implements Line {
    private final int id;
    private final Deque<byte[]> inbox = new ArrayDeque<>();
    private final Backlog backlog = new Backlog();
    private final MessageReader reader = new MessageReader(new Incoming());
    private final MessageWriter writer = writers.apply(new Outgoing());
    private int sent;
    private int window = WINDOW;
    private int taken;
    private boolean isClosed;

    Strand(int id) {
      this.id = id;
    }

    boolean hasInput() {
      return !inbox.isEmpty();
    }

    boolean mayReceive() {
      return window - sent > 0;
    }

    void send(int kind, ByteBuffer data) throws IOException {
      sent += kind == DATA ? 1 : 0;
      ByteBuffer frame =
          ByteBuffer.allocate(HEADER + data.remaining()).order(ByteOrder.LITTLE_ENDIAN);
      frame.put((byte) MARK).put((byte) kind).putChar((char) id).putInt(frame.capacity());
      channel.out().write(frame.putInt(sent).putInt(taken + WINDOW).put(data).array());
      channel.out().flush();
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
    public void watch() {
      synchronized (Multiplexer.this) {
        running = this;
        cancelIfInterrupted();
      }
    }

    @Override
    public boolean isInterrupted() {
      synchronized (Multiplexer.this) {
        return hasEnded
            || isClosed
            || (hasInput() && inbox.getFirst()[0] == MessageKind.ATTENTION.id());
      }
    }

    @Override
    public void rest() {
      synchronized (Multiplexer.this) {
        running = null;
      }
    }

    /** The next frame's data, which makes room for another; none if the line has ended. */
    private byte[] take() throws IOException {
      synchronized (Multiplexer.this) {
        await(() -> hasInput() || isClosed);
        if (!hasInput()) {
          return new byte[0];
        }
        if (++taken % 2 == 0 && !isClosed) {
          send(ACKNOWLEDGE, ByteBuffer.allocate(0));
        }
        return inbox.remove();
      }
    }

    private void give(ByteBuffer packet) throws IOException {
      synchronized (Multiplexer.this) {
        await(() ->
            isClosed
                || (backlog.isEmpty() && mayReceive())
                || strands.values().stream().anyMatch(Strand::hasInput));
        if (hasEnded || isClosed) {
          return;
        }
        if (backlog.isEmpty() && mayReceive()) {
          send(DATA, packet);
        } else {
          backlog.add(packet);
        }
      }
    }

    private final class Incoming extends InputStream {
      private ByteArrayInputStream frame = new ByteArrayInputStream(new byte[0]);

      private InputStream source() throws IOException {
        if (frame.available() == 0) {
          frame = new ByteArrayInputStream(take());
        }
        return frame;
      }

      @Override
      public int read() throws IOException {
        return source().read();
      }

      @Override
      public int read(byte[] bytes, int start, int length) throws IOException {
        return source().read(bytes, start, length);
      }
    }

    /** Each write is one whole packet. */
    private final class Outgoing extends OutputStream {
      @Override
      public void write(int one) {
        throw new UnsupportedOperationException("not a whole packet");
      }

      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        give(ByteBuffer.wrap(bytes, start, length));
      }
    }
  }
}
