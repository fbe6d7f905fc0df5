package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A broken client gets an error, and troubles nobody else. */
class MalformedMessageTest extends WithServer {
  private static final short NONE = 0;
  private static final short ONE = 1;

  @Test
  void aBadStartEndsTheConnection() throws IOException {
    assertThat(afterStartup(2 << 16, "user", "admin", "")).isEqualTo("E:0A000, end");
    assertThat(afterStartup(RawClient.VERSION, "database", "main", "")).isEqualTo("E:28000, end");
    assertThat(afterStartup(RawClient.VERSION, "user")).isEqualTo("E:08P01, end");
    assertThat(afterStartup()).isEqualTo("E:08P01, end");
    try (RawClient client = new RawClient(server.port())) {
      client.write(RawClient.bytes("GET / HTTP/1.1\r\n\r\n"));
      assertThat(client.untilReady()).isEqualTo("E:54000, end");
    }
  }

  private String afterStartup(Object... parts) throws IOException {
    try (RawClient client = new RawClient(server.port())) {
      client.startup(parts);
      return client.untilReady();
    }
  }

  @Test
  void whatTheServerLacksIsNegotiatedAwayButThePasswordIsNot() throws IOException {
    try (RawClient client = new RawClient(server.port())) {
      client.startup(80_877_104);
      assertThat(client.readByte()).isEqualTo('N');
      client.startup(RawClient.VERSION + 2, "user", "admin", "_pq_.more", "1", "");
      client.send('Q', "SELECT 1");
      assertThat(client.untilReady()).isEqualTo("v, R, E:08P01, end");
    }
  }

  @Test
  void plainBytesMustNotFollowARequestForTls() throws IOException {
    try (RawClient client = new RawClient(server.port())) {
      client.write(8, 80_877_103, "early");
      assertThat(client.untilReady()).isEqualTo("E:08P01, end");
    }
  }

  @Test
  void aMessageThatCannotBeFramedEndsTheConnection() throws IOException {
    IdentityHashMap<byte[], String> cases = new IdentityHashMap<>();
    cases.put(RawClient.encode('Q', 3), "E:08P01, end");
    cases.put(RawClient.encode('Q', -1), "E:08P01, end");
    cases.put(RawClient.encode('Q', Integer.MAX_VALUE), "E:54000, end");
    cases.put(RawClient.encode('?', 4), "E:08P01, end");
    for (var each : cases.entrySet()) {
      try (RawClient client = loggedIn()) {
        client.write((Object) each.getKey());
        assertThat(client.untilReady()).isEqualTo(each.getValue());
      }
    }
  }

  @Test
  void aBadBodyIsAnOrdinaryError() throws IOException {
    try (RawClient client = loggedIn()) {
      client.send('Q', RawClient.bytes("SELECT 1"));
      assertThat(client.untilReady()).isEqualTo("E:08P01, Z:I");
      client.send('Q', new byte[] {'\'', (byte) 0xE9, '\'', 0});
      assertThat(client.untilReady()).isEqualTo("E:22021, Z:I");

      client.send('P', "s", "SELECT $1", ONE, 23);
      client.sync();
      assertThat(bind(client, NONE, NONE, NONE)).isEqualTo("E:08P01, Z:I");
      assertThat(bind(client, NONE, ONE, 99, '1', NONE)).isEqualTo("E:08P01, Z:I");
      assertThat(bind(client, NONE, ONE, 1, 'x', NONE)).isEqualTo("E:22P02, Z:I");
      assertThat(bind(client, ONE, ONE, ONE, 8, 1L, NONE)).isEqualTo("E:22P03, Z:I");
      assertThat(bind(client, ONE, (short) 2, ONE, 4, 1, NONE)).isEqualTo("E:22023, Z:I");
      assertThat(bind(client, ONE, ONE, ONE, 4, 1, NONE)).isEqualTo("2, Z:I");
    }
  }

  private static String bind(RawClient client, Object... rest) throws IOException {
    client.send('B', "", "s", RawClient.encode(rest));
    return client.sync();
  }

  /** Closing the server checks that none of these met a fault. */
  @Test
  void damagedMessagesAreAlwaysAnswered() throws IOException {
    Random random = new Random(6);
    int[] oids = {
      16, 17, 18, 20, 21, 26, 114, 700, 1007, 1009, 1082, 1083, 1114, 1184, 1186, 1231, 1266, 1700,
      2249, 2950, 3802
    };
    try (RawClient client = loggedIn()) {
      for (int turn = 0; turn < 1500; turn++) {
        byte[] value = new byte[random.nextInt(7) * 4];
        for (int i = 0; i < value.length; i++) {
          value[i] = (byte) (random.nextInt(3) == 0 ? random.nextInt() >> random.nextInt(32) : 0);
        }
        client.send('P', "", "SELECT $1", ONE, oids[random.nextInt(oids.length)]);
        byte[] bind =
            RawClient.encode(
                "", "", ONE, ONE, ONE, value.length, value, ONE, (short) random.nextInt(2));
        if (random.nextInt(4) == 0) {
          bind[random.nextInt(bind.length)] = (byte) random.nextInt();
        }
        client.send(random.nextInt(8) == 0 ? "PDEC".charAt(random.nextInt(4)) : 'B', (Object) bind);
        client.send('E', "", 0);
        assertThat(client.sync()).as(server.log()::toString).endsWith("Z:I");
      }
    }
  }
}
