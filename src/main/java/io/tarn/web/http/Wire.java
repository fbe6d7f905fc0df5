package io.tarn.web.http;

import io.tarn.server.Visit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentLengthStrategy;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.apache.hc.core5.http.impl.io.ChunkedOutputStream;
import org.apache.hc.core5.http.impl.io.ContentLengthInputStream;
import org.apache.hc.core5.http.impl.io.DefaultHttpRequestParser;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseWriter;
import org.apache.hc.core5.http.impl.io.IdentityOutputStream;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;
import org.apache.hc.core5.http.impl.io.SessionOutputBufferImpl;
import org.apache.hc.core5.http.io.SessionOutputBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A client's socket, which HttpCore cuts into messages. One port takes both plain and encrypted
 * connections, since the first byte of TLS starts no request.
 */
public final class Wire {
  private static final int TLS_HANDSHAKE = 0x16;
  private static final int BUFFER_BYTES = 1 << 14;
  private static final int MOST_DISCARDED_BYTES = 1 << 22;
  private static final int LINGER_MILLIS = 500;
  private static final Http1Config LIMITS =
      Http1Config.custom()
          .setMaxLineLength(1 << 14)
          .setMaxHeaderCount(100)
          .setMaxEmptyLineCount(4)
          .build();

  private final Visit visit;
  private final Socket socket;
  private final InputStream in;
  private final OutputStream out;
  private final SessionInputBufferImpl received =
      new SessionInputBufferImpl(BUFFER_BYTES, LIMITS.getMaxLineLength());
  private final SessionOutputBuffer unsent = new SessionOutputBufferImpl(BUFFER_BYTES);
  private final DefaultHttpRequestParser parser = new DefaultHttpRequestParser(LIMITS);
  private final DefaultHttpResponseWriter writer = new DefaultHttpResponseWriter();
  private final Lock reading = new ReentrantLock();

  /** Waits for the client's first byte. */
  public Wire(Visit visit) throws IOException {
    this.visit = visit;
    Socket plain = visit.socket();
    plain.setSoTimeout(patience());
    byte[] first = plain.getInputStream().readNBytes(1);
    InputStream consumed = new ByteArrayInputStream(first);
    if (first.length == 1 && first[0] == TLS_HANDSHAKE) {
      this.socket = visit.tls().context().getSocketFactory().createSocket(plain, consumed, true);
      this.in = socket.getInputStream();
    } else {
      this.socket = plain;
      this.in = plain.getInputStream();
      var _ = received.fillBuffer(consumed);
    }
    this.out = visit.watched(socket.getOutputStream());
    visit.probeWith(this::hasEnded);
  }

  /** How long a client may fall silent within a request. */
  private int patience() {
    return (int) Math.min(Integer.MAX_VALUE, visit.limits().login().toMillis());
  }

  Visit visit() {
    return visit;
  }

  boolean isEncrypted() {
    return socket instanceof SSLSocket;
  }

  /** The next request's head; null if the client has no more. */
  @Nullable ClassicHttpRequest readHead() throws IOException, HttpException {
    reading.lock();
    try {
      return parser.parse(received, in);
    } finally {
      reading.unlock();
    }
  }

  /** A body of this length, or in chunks; at most one byte more than the most that is wanted. */
  byte[] readBody(long length, int most) throws IOException {
    reading.lock();
    try {
      InputStream body =
          length == ContentLengthStrategy.CHUNKED
              ? new ChunkedInputStream(received, in, LIMITS)
              : new ContentLengthInputStream(received, in, length);
      return body.readNBytes(most + 1);
    } finally {
      reading.unlock();
    }
  }

  void sendHead(ClassicHttpResponse head) throws IOException {
    try {
      writer.write(head, unsent, out);
    } catch (HttpException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** The stream for a body. Closing it ends the body, and not the connection. */
  OutputStream body(boolean isChunked) {
    return isChunked
        ? new ChunkedOutputStream(unsent, out, BUFFER_BYTES)
        : new IdentityOutputStream(unsent, out);
  }

  void flush() throws IOException {
    unsent.flush(out);
  }

  /** Looks, from another thread, for the end of the input. */
  private boolean hasEnded() {
    if (!reading.tryLock()) {
      return false;
    }
    try {
      socket.setSoTimeout(1);
      try {
        return !received.hasBufferedData() && received.fillBuffer(in) < 0;
      } catch (SocketTimeoutException _) {
        return false;
      } finally {
        socket.setSoTimeout(patience());
      }
    } catch (IOException _) {
      return true;
    } finally {
      reading.unlock();
    }
  }

  /** Closing a socket that has unread input resets it, which could lose the client its answer. */
  public void close() throws IOException {
    visit.awaitLogin(true);
    socket.shutdownOutput();
    reading.lock();
    try {
      socket.setSoTimeout(LINGER_MILLIS);
      var _ = in.readNBytes(MOST_DISCARDED_BYTES);
    } finally {
      reading.unlock();
    }
  }
}
