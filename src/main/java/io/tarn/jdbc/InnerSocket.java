package io.tarn.jdbc;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One end of a connection within the process. It overrides all that would open a socket of the
 * operating system.
 */
@SuppressWarnings("UnsynchronizedOverridesSynchronized")
final class InnerSocket extends Socket {
  private static final InetSocketAddress ADDRESS =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  private static final int BUFFER_BYTES = 1 << 16;

  private final Duct incoming;
  private final Duct outgoing;
  private final Runnable afterClose;
  private final AtomicBoolean isClosed = new AtomicBoolean();
  private volatile int timeoutMillis;

  InnerSocket(Duct incoming, Duct outgoing, Runnable afterClose) {
    this.incoming = incoming;
    this.outgoing = outgoing;
    this.afterClose = afterClose;
  }

  @Override
  public InputStream getInputStream() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return incoming.read(bytes, offset, length, timeoutMillis);
      }

      @Override
      public int available() {
        return incoming.available();
      }
    };
  }

  @Override
  public OutputStream getOutputStream() {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        outgoing.write(bytes, offset, length);
      }
    };
  }

  @Override
  public void shutdownInput() {
    incoming.close();
  }

  @Override
  public void shutdownOutput() {
    outgoing.close();
  }

  @Override
  public void close() {
    if (!isClosed.getAndSet(true)) {
      incoming.close();
      outgoing.close();
      afterClose.run();
    }
  }

  @Override
  public boolean isClosed() {
    return isClosed.get();
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public void connect(SocketAddress ignored, int timeout) {}

  @Override
  public void setSoTimeout(int millis) {
    timeoutMillis = millis;
  }

  @Override
  public int getSoTimeout() {
    return timeoutMillis;
  }

  @Override
  public InetAddress getInetAddress() {
    return ADDRESS.getAddress();
  }

  @Override
  public int getPort() {
    return ADDRESS.getPort();
  }

  @Override
  public SocketAddress getLocalSocketAddress() {
    return ADDRESS;
  }

  @Override
  public int getSendBufferSize() {
    return BUFFER_BYTES;
  }

  @Override
  public int getReceiveBufferSize() {
    return BUFFER_BYTES;
  }

  @Override
  public int getSoLinger() {
    return -1;
  }

  @Override
  public void setTcpNoDelay(boolean on) {}

  @Override
  public void setKeepAlive(boolean on) {}

  @Override
  public <T> Socket setOption(SocketOption<T> name, T value) {
    return this;
  }

  @Override
  public Set<SocketOption<?>> supportedOptions() {
    return Set.of();
  }
}
