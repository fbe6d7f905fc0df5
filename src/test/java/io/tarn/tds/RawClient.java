package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.server.TestServer;
import io.tarn.tds.wire.MessageKind;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** A client that sends whatever bytes a test gives it, in the clear, to the test's own server. */
final class RawClient implements AutoCloseable {
  static final int LAST = 0x01;

  /** It says only that the client cannot encrypt. */
  static final byte[] PRELOGIN = hex("01 0006 0001 FF 02");

  private final Socket socket;
  private final DataInputStream in;

  RawClient(TestServer server) throws IOException {
    socket = new Socket(InetAddress.ofLiteral(TestServer.HOST), server.port());
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(socket.getInputStream());
  }

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replaceAll("\\s", ""));
  }

  static String unicode(String text) {
    return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_16LE));
  }

  Socket socket() {
    return socket;
  }

  static byte[] login(String name) {
    byte[] user = hex(unicode(name));
    byte[] password = hex(unicode(TestServer.PASSWORD));
    for (int i = 0; i < password.length; i++) {
      password[i] = (byte) ((password[i] << 4 | (password[i] & 0xFF) >> 4) ^ 0xA5);
    }
    ByteBuffer login =
        ByteBuffer.allocate(94 + user.length + password.length).order(ByteOrder.LITTLE_ENDIAN);
    login.putInt(login.capacity()).putInt(0x7400_0004).putInt(4096);
    login.position(40).putChar((char) 94).putChar((char) (user.length / 2));
    login.putChar((char) (94 + user.length)).putChar((char) (password.length / 2));
    return login.position(94).put(user).put(password).array();
  }

  RawClient loggedIn() throws IOException {
    return loggedIn("admin");
  }

  RawClient loggedIn(String name) throws IOException {
    assertThat(exchange(MessageKind.PRELOGIN, PRELOGIN)).isNotNull();
    assertThat(exchange(MessageKind.LOGIN, login(name))).contains(unicode("Microsoft SQL Server"));
    return this;
  }

  String batch(String sql) throws IOException {
    return exchange(MessageKind.BATCH, hex("04000000" + unicode(sql)));
  }

  String exchange(MessageKind kind, byte[] message) throws IOException {
    send(kind, LAST, message);
    return receive();
  }

  void send(MessageKind kind, int status, byte[] payload) throws IOException {
    send(packet(kind, status, payload));
  }

  static byte[] packet(MessageKind kind, int status, byte[] payload) {
    return ByteBuffer.allocate(8 + payload.length)
        .put((byte) kind.id())
        .put((byte) status)
        .putChar((char) (8 + payload.length))
        .putInt(0)
        .put(payload)
        .array();
  }

  void send(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  /** The next message in hexadecimal digits; null if the server has closed the connection. */
  String receive() throws IOException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    try {
      for (int status = 0; (status & LAST) == 0; ) {
        status = in.readUnsignedShort();
        int length = in.readUnsignedShort();
        in.skipNBytes(4);
        message.writeBytes(in.readNBytes(length - 8));
      }
    } catch (EOFException | SocketException _) {
      return null;
    }
    return HexFormat.of().formatHex(message.toByteArray());
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
