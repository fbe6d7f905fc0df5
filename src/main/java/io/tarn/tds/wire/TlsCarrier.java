package io.tarn.tds.wire;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;

/**
 * What TLS takes for its socket. During the handshake of TDS 7 it puts records into packets. After
 * any handshake it ignores the flush that follows each record, so that many share a system call.
 */
final class TlsCarrier extends Socket {
  private static final int LONGEST_FLIGHT = 1 << 16;

  private final Socket socket;
  private final Channel clear;
  private final boolean usesPackets;
  private final MessageReader reader;
  private final MessageWriter writer;
  private InputStream flight = InputStream.nullInputStream();
  private boolean shakesHands = true;

  TlsCarrier(Socket socket, Channel clear, boolean usesPackets) {
    this.socket = socket;
    this.clear = clear;
    this.usesPackets = usesPackets;
    this.reader = new MessageReader(clear.in());
    this.writer = new MessageWriter(clear.out(), MessageKind.PRELOGIN, Packets.USUAL, 0);
  }

  void endHandshake() throws IOException {
    sendFlight();
    shakesHands = false;
  }

  private void sendFlight() throws IOException {
    if (writer.mark() > 0) {
      writer.endMessage();
    }
    clear.out().flush();
  }

  private InputStream source() throws IOException {
    if (!shakesHands) {
      return clear.in();
    }
    sendFlight();
    if (usesPackets && flight.available() == 0 && reader.next(LONGEST_FLIGHT) != null) {
      flight = new ByteArrayInputStream(reader.rest());
    }
    return usesPackets ? flight : clear.in();
  }

  @Override
  public InputStream getInputStream() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return source().read();
      }

      @Override
      public int read(byte[] bytes, int start, int length) throws IOException {
        return source().read(bytes, start, length);
      }
    };
  }

  @Override
  public OutputStream getOutputStream() {
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        if (shakesHands && usesPackets) {
          writer.bytes(bytes, start, length);
        } else {
          clear.out().write(bytes, start, length);
        }
      }
    };
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public InetAddress getInetAddress() {
    return socket.getInetAddress();
  }

  @Override
  public int getPort() {
    return socket.getPort();
  }

  @Override
  public int getSoTimeout() {
    return 0;
  }

  @Override
  public int getSoLinger() {
    return -1;
  }
}
