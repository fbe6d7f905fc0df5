package io.tarn.reliability;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.server.Door;
import io.tarn.server.ServerLimits;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.function.Function;

/**
 * A server on loopback for a protocol's fuzzing. Its login {@code fuzz} may use one table and one
 * procedure, and no file or network, so whatever SQL the bytes happen to spell is harmless.
 */
public final class FuzzedServer implements AutoCloseable {
  public static final String LOGIN = "fuzz";

  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final ServerLimits LIMITS =
      new ServerLimits(
          500, 1 << 20, PATIENCE, Duration.ofSeconds(5), PATIENCE, Duration.ZERO, Duration.ZERO);
  private static final String SET_UP =
      """
      CREATE TABLE t (a int) CREATE TYPE rows AS TABLE (a int)
      GO
      CREATE PROC p @a int, @b decimal(9,2) OUT, @c datetimeoffset, @d datetime, @e nvarchar(4) OUT, @f varbinary(max),
        @g sql_variant OUT, @h rows READONLY AS SELECT @a, @b, @c, @d, @e, @f, @g, a FROM @h
      GO
      GRANT SELECT, INSERT ON t TO fuzz GRANT EXECUTE ON p TO fuzz
      """;

  private final TestServer server;

  public FuzzedServer(Door door) throws IOException {
    server = new TestServer(door, LIMITS, false);
    server.home().addLogin(LOGIN, quickVerifier());
    server.run(SET_UP);
  }

  /** With one round of hashing, where thousands would take most of the fuzzer's time. */
  private static PasswordVerifier quickVerifier() {
    byte[] salt = new byte[PasswordVerifier.SALT_BYTES];
    byte[] salted =
        Hashing.hmacSha256(TestServer.PASSWORD.getBytes(StandardCharsets.UTF_8))
            .hashBytes(Bytes.concat(salt, new byte[] {0, 0, 0, 1}))
            .asBytes();
    Function<String, byte[]> key =
        name -> Hashing.hmacSha256(salted).hashString(name, StandardCharsets.UTF_8).asBytes();
    Base64.Encoder text = Base64.getEncoder();
    return new PasswordVerifier(
        1,
        text.encodeToString(salt),
        text.encodeToString(Hashing.sha256().hashBytes(key.apply("Client Key")).asBytes()),
        text.encodeToString(key.apply("Server Key")));
  }

  public TestServer server() {
    return server;
  }

  /** Sends bytes as they are, and reads until the server closes the connection, as it must. */
  public static void sendLast(Socket socket, byte[] bytes) throws IOException {
    try (socket) {
      socket.getOutputStream().write(bytes);
      socket.shutdownOutput();
      socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    } catch (SocketException _) {
      // The server has closed it before reading everything.
    }
  }

  public void requireNoFault() {
    for (String line : server.takeLog()) {
      if (line.contains("a fault in Tarn") || line.contains("out of memory")) {
        throw new AssertionError(line);
      }
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
