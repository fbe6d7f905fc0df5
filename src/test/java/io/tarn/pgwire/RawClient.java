package io.tarn.pgwire;

import com.google.common.hash.Hashing;
import io.tarn.ir.schema.Login;
import io.tarn.ir.text.ByteBuilder;
import io.tarn.server.TestServer;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Sends messages of the test's own making to a port of loopback, and sums up the answers. */
final class RawClient implements AutoCloseable {
  static final int VERSION = 3 << 16;

  private final Socket socket;
  private final DataInputStream in;
  private long key;

  /** A message from the server. */
  @SuppressWarnings("ArrayRecordComponent")
  record Answer(char type, byte[] body) {
    /** Its letter, and after a colon what tells most about it. */
    @Override
    public String toString() {
      String text = new String(body, StandardCharsets.UTF_8);
      return switch (type) {
        case 'E', 'N' -> type + ":" + text.substring(text.indexOf("\0C") + 2, text.indexOf("\0M"));
        case 'C', 'Z', 'S' -> type + ":" + text.replace('\0', ' ').strip();
        case 'D' -> "D:" + text.substring(6);
        default -> String.valueOf(type);
      };
    }
  }

  RawClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  Socket socket() {
    return socket;
  }

  static RawClient loggedIn(int port) throws IOException {
    return loggedIn(port, Login.ADMIN);
  }

  static RawClient loggedIn(int port, String login) throws IOException {
    RawClient client = new RawClient(port);
    client.startup(VERSION, "user", login, "");
    client.read();
    String first = "n=,r=abc";
    client.send('p', "SCRAM-SHA-256", first.length() + 3, bytes("n,," + first));
    String challenge = new String(client.read().body(), StandardCharsets.UTF_8).substring(4);
    String[] parts = challenge.split(",", -1);
    String last = "c=biws," + parts[0];
    byte[] proof =
        proof(
            Base64.getDecoder().decode(parts[1].substring(2)),
            Integer.parseInt(parts[2].substring(2)),
            first + "," + challenge + "," + last);
    client.send('p', bytes(last + ",p=" + Base64.getEncoder().encodeToString(proof)));
    client.untilReady();
    return client;
  }

  private static byte[] proof(byte[] salt, int rounds, String exchange) throws IOException {
    try {
      byte[] salted =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(new PBEKeySpec(TestServer.PASSWORD.toCharArray(), salt, rounds, 256))
              .getEncoded();
      byte[] key = Hashing.hmacSha256(salted).hashBytes(bytes("Client Key")).asBytes();
      byte[] proof =
          Hashing.hmacSha256(Hashing.sha256().hashBytes(key).asBytes())
              .hashBytes(bytes(exchange))
              .asBytes();
      IntStream.range(0, key.length).forEach(i -> proof[i] ^= key[i]);
      return proof;
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  /** Text gets its ending zero, and a number has the width of its class. */
  static byte[] encode(Object... parts) {
    ByteBuilder out = new ByteBuilder();
    for (Object part : parts) {
      switch (part) {
        case String text -> out.text(text + "\0");
        case Character letter -> out.int8(letter);
        case Short number -> out.int16(number);
        case Integer number -> out.int32(number);
        case Long number -> out.int64(number);
        default -> out.bytes((byte[]) part);
      }
    }
    return out.toArray();
  }

  void write(Object... parts) throws IOException {
    socket.getOutputStream().write(encode(parts));
  }

  void startup(Object... parts) throws IOException {
    byte[] body = encode(parts);
    write(body.length + 4, body);
  }

  void send(char type, Object... parts) throws IOException {
    byte[] body = encode(parts);
    write(type, body.length + 4, body);
  }

  /** Parses the unnamed statement, and binds it to a portal with no values. */
  void open(String portal, String sql) throws IOException {
    send('P', "", sql, (short) 0);
    send('B', portal, "", (short) 0, (short) 0, (short) 0);
  }

  String query(String sql) throws IOException {
    send('Q', sql);
    return untilReady();
  }

  String sync() throws IOException {
    send('S');
    return untilReady();
  }

  long key() {
    return key;
  }

  int readByte() throws IOException {
    return in.read();
  }

  /** Null once the server has closed the connection. */
  Answer read() throws IOException {
    try {
      int type = in.read();
      Answer answer = type < 0 ? null : new Answer((char) type, in.readNBytes(in.readInt() - 4));
      key = type == 'K' ? ByteBuffer.wrap(answer.body()).getLong() : key;
      return answer;
    } catch (SocketException _) {
      return null;
    }
  }

  /** The answers up to ReadyForQuery, or up to the connection's {@code end}. */
  String untilReady() throws IOException {
    List<String> answers = new ArrayList<>();
    Answer answer;
    do {
      answer = read();
      answers.add(answer == null ? "end" : answer.toString());
    } while (answer != null && answer.type() != 'Z');
    return String.join(", ", answers);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
