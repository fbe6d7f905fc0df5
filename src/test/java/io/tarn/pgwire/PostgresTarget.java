package io.tarn.pgwire;

import com.google.common.primitives.Bytes;
import io.tarn.ir.text.ByteBuilder;
import io.tarn.reliability.FuzzTarget;
import io.tarn.reliability.FuzzedServer;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Sends inputs to PostgreSQL's door. The first byte chooses how: 0 as a new connection's bytes, 1
 * as bytes after a login, and any other as messages, each a type, a length in one byte and a body.
 */
public final class PostgresTarget implements FuzzTarget {
  private static final short NONE = 0;
  private static final short ONE = 1;
  private static final String MARK = "the end of an input";

  private final FuzzedServer fuzzed = new FuzzedServer(new PostgresDoor());
  private RawClient kept;

  public PostgresTarget() throws IOException {}

  @Override
  public List<byte[]> seeds() {
    byte[] startup =
        RawClient.encode(RawClient.VERSION, "user", FuzzedServer.LOGIN, "options", "-c a.b=1", "");
    byte[] first = RawClient.encode("SCRAM-SHA-256", 11, RawClient.bytes("n,,n=,r=abc"));
    byte[] last = RawClient.bytes("c=biws,r=abc,p=AAAA");
    List<byte[]> seeds =
        new ArrayList<>(
            List.of(
                RawClient.encode(
                    '\0',
                    startup.length + 4,
                    startup,
                    'p',
                    first.length + 4,
                    first,
                    'p',
                    last.length + 4,
                    last),
                RawClient.encode('\0', 8, 80_877_103, 0x16030100),
                RawClient.encode('\0', 16, 80_877_102, 7L),
                RawClient.encode('\1', 'Q', 13, "SELECT 1", 'X', 4),
                messages(
                    message('Q', "BEGIN"),
                    message('Q', "COPY t FROM STDIN"),
                    message('d', RawClient.bytes("1\n2\n")),
                    message('c')),
                messages(
                    message('Q', "BEGIN; COPY t FROM STDIN BINARY"),
                    message(
                        'd',
                        RawClient.bytes("PGCOPY\n"),
                        (char) 0xFF,
                        "\r\n",
                        0,
                        0,
                        ONE,
                        4,
                        7,
                        (short) -1),
                    message('c')),
                messages(
                    message('P', "s", "VALUES (1), (2)", NONE),
                    message('D', 'S', "s"),
                    message('H'),
                    message('C', 'S', "s"),
                    message('F', 1))));
    byte[] array = RawClient.encode(1, 0, 23, 2, 1, 4, 7, 4, 8);
    Map<List<Integer>, byte[]> binary = new LinkedHashMap<>();
    binary.put(List.of(16, 18), new byte[] {1});
    binary.put(List.of(23, 26, 700, 1082, 2205), RawClient.encode(7));
    binary.put(List.of(20, 701, 790, 1083, 1114, 1184), RawClient.encode(7L));
    binary.put(List.of(1186, 2950), RawClient.encode(7L, 1, 2));
    binary.put(List.of(17, 25, 114, 3802), RawClient.bytes("\1{\"a\": [1]}"));
    binary.put(List.of(1266), RawClient.encode(7L, 3600));
    binary.put(List.of(1700), RawClient.encode(ONE, NONE, NONE, ONE, (short) 12));
    binary.put(List.of(1007, 1009, 1231), array);
    binary.put(List.of(869, 1562, 2249), RawClient.encode(1, 23, 4, 7));
    binary.forEach((oids, value) -> oids.forEach(oid -> seeds.add(echo(oid, ONE, value))));
    seeds.add(echo(1007, NONE, RawClient.bytes("[1:2]={1,NULL}")));
    seeds.add(echo(1184, NONE, RawClient.bytes("2024-02-29 13:05:00.25+02")));
    seeds.add(echo(1186, NONE, RawClient.bytes("1 year 2 days 03:04")));
    seeds.add(echo(1700, NONE, RawClient.bytes("-1.5e3")));
    return seeds;
  }

  private static byte[] echo(int oid, short format, byte[] value) {
    return messages(
        message('P', "", "SELECT $1", ONE, oid),
        message('B', "", "", ONE, format, ONE, value.length, value, ONE, (short) (oid % 2)),
        message('D', 'P', ""),
        message('E', "", 0));
  }

  private static byte[] messages(byte[]... messages) {
    return Bytes.concat(new byte[] {2}, Bytes.concat(messages));
  }

  private static byte[] message(char type, Object... parts) {
    byte[] body = RawClient.encode(parts);
    return RawClient.encode(type, (char) body.length, body);
  }

  @Override
  public void accept(byte[] input) throws IOException {
    if (input.length == 0) {
      return;
    }
    byte[] rest = Arrays.copyOfRange(input, 1, input.length);
    switch (input[0]) {
      case 0 -> FuzzedServer.sendLast(new RawClient(fuzzed.server().port()).socket(), rest);
      case 1 -> FuzzedServer.sendLast(loggedIn().socket(), rest);
      default -> converse(ByteBuffer.wrap(rest));
    }
    fuzzed.requireNoFault();
  }

  private RawClient loggedIn() throws IOException {
    return RawClient.loggedIn(fuzzed.server().port(), FuzzedServer.LOGIN);
  }

  /** What follows the input ends any COPY and transaction, and gives a row that marks the end. */
  private void converse(ByteBuffer input) throws IOException {
    ByteBuilder all = new ByteBuilder();
    while (input.remaining() >= 2) {
      char type = (char) input.get();
      byte[] body = new byte[Math.min(Byte.toUnsignedInt(input.get()), input.remaining())];
      input.get(body);
      all.bytes(RawClient.encode(type, body.length + 4, body));
    }
    byte[] mark = RawClient.encode("ROLLBACK; SELECT '" + MARK + "'");
    all.bytes(RawClient.encode('f', 5, "", 'S', 4, 'Q', mark.length + 4, mark));
    kept = kept == null ? loggedIn() : kept;
    if (!isAnswered(all.toArray())) {
      kept.close();
      kept = null;
    }
  }

  private boolean isAnswered(byte[] messages) throws IOException {
    try {
      kept.write((Object) messages);
      for (RawClient.Answer answer = kept.read(); answer != null; answer = kept.read()) {
        if (answer.type() == 'D'
            && new String(answer.body(), StandardCharsets.UTF_8).endsWith(MARK)) {
          return kept.untilReady().endsWith("Z:I");
        }
      }
    } catch (SocketException _) {
      // The server has ended the connection.
    }
    return false;
  }

  @Override
  public OptionalInt port() {
    return OptionalInt.of(fuzzed.server().port());
  }

  @Override
  public void close() throws IOException {
    fuzzed.close();
  }
}
