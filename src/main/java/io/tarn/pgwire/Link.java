package io.tarn.pgwire;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ServerError;
import io.tarn.server.Visit;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.net.ssl.SSLSocket;

/** A client's socket, plain or encrypted, which it cuts into messages. */
final class Link {
  /** What stands for the type of a start-up packet, which has none. */
  private static final char NO_TYPE = 0;

  private static final int BUFFER_BYTES = 1 << 13;

  private final Visit visit;
  private final Lock reading = new ReentrantLock();
  private final Outbox outbox;
  private Socket socket;
  private Buffer buffer;
  private DataInputStream in;

  private static final class Buffer extends BufferedInputStream {
    Buffer(Socket socket) throws IOException {
      super(socket.getInputStream(), BUFFER_BYTES);
    }

    /** Unlike {@code available}, it asks nothing of the operating system. */
    boolean hasBytes() {
      return pos < count;
    }
  }

  Link(Visit visit) throws IOException {
    this.visit = visit;
    this.socket = visit.socket();
    this.buffer = new Buffer(socket);
    this.in = new DataInputStream(buffer);
    this.outbox = new Outbox(visit, socket);
    visit.probeWith(this::hasEnded);
  }

  /** Whether the start of another message is at hand. */
  boolean hasReadAhead() {
    return buffer.hasBytes();
  }

  Outbox outbox() {
    return outbox;
  }

  boolean isEncrypted() {
    return socket instanceof SSLSocket;
  }

  /** Agrees to a request for TLS. */
  void encrypt() throws IOException {
    if (in.available() > 0) {
      throw Fatal.violation("received unencrypted data after SSL request");
    }
    outbox.answer('S');
    SSLSocket encrypted =
        (SSLSocket) visit.tls().context().getSocketFactory().createSocket(socket, null, true);
    socket = encrypted;
    buffer = new Buffer(encrypted);
    in = new DataInputStream(buffer);
    outbox.moveTo(encrypted);
    encrypted.startHandshake();
  }

  Message readStartup() throws IOException {
    return readBody(NO_TYPE);
  }

  Message read() throws IOException {
    reading.lock();
    try {
      return readBody((char) in.readUnsignedByte());
    } finally {
      reading.unlock();
    }
  }

  Message readWithinRequest() throws IOException {
    visit.awaitData(true);
    try {
      return read();
    } finally {
      visit.awaitData(false);
    }
  }

  /** Memory is taken as the bytes arrive, not as the length promises them. */
  private Message readBody(char type) throws IOException {
    int length = in.readInt();
    if (length < Integer.BYTES) {
      throw Fatal.violation("invalid message length");
    }
    int size = length - Integer.BYTES;
    if (size > visit.largestMessage()) {
      throw new Fatal(
          GeneralError.LIMIT_EXCEEDED.error(
              "the size of a message", visit.largestMessage() + " bytes"));
    }
    byte[] body = in.readNBytes(size);
    if (body.length < size) {
      throw new EOFException();
    }
    return new Message(type, ByteBuffer.wrap(body));
  }

  /** Looks, from another thread, for the end of the input behind what the client has sent ahead. */
  private boolean hasEnded() {
    if (!reading.tryLock()) {
      return false;
    }
    try {
      socket.setSoTimeout(1);
      in.mark(BUFFER_BYTES);
      try {
        return in.readNBytes(BUFFER_BYTES - 1).length < BUFFER_BYTES - 1;
      } catch (SocketTimeoutException _) {
        return false;
      } finally {
        in.reset();
        socket.setSoTimeout(0);
      }
    } catch (IOException _) {
      return true;
    } finally {
      reading.unlock();
    }
  }

  /** Ends TLS in the way that tells a client that nothing was cut off. */
  void close() throws IOException {
    if (isEncrypted()) {
      visit.end(ServerError.CLIENT_LOST);
      socket.shutdownOutput();
    }
  }
}
