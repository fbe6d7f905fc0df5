package io.tarn.tds;

import static io.tarn.tds.RawClient.hex;
import static io.tarn.tds.RawClient.unicode;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.server.TestServer;
import io.tarn.tds.wire.MessageKind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What no driver sends on purpose. Closing the server fails a test if it has met a fault. */
class ProtocolTest {
  private static final String ATTENTION_ACKNOWLEDGED = "fd200000000000000000000000";

  /** One column of int, and the row 7. */
  static final String BULK_ROWS = "81 0100 00000000 0100 2604 01" + unicode("a") + "D1 04 07000000";

  /** An argument of each layout, for the procedure {@code p}. */
  static final String CALL =
      "04000000 0100"
          + unicode("p")
          + "0000"
          + "00 00 2604 04 01000000"
          + "00 01 6A110902 03 019600"
          + "00 00 2B07 0A 0000000000 010000 3C00"
          + "00 00 6F08 08 01000000 01000000"
          + "00 01 E70800 0904D00034 0200 6100"
          + "00 00 A5FFFF 0100000000000000 01000000 AA 00000000"
          + "00 01 62491F0000 06000000 38 00 05000000"
          + "00 00 F3 000000 0100 00000000 0100 2604 00 00 01 04 02000000 00";

  private TestServer server;

  @BeforeEach
  void startServer() throws IOException {
    server = new TestServer(new TdsDoor(true));
    try (RawClient client = new RawClient(server).loggedIn()) {
      client.batch("CREATE TABLE t (a int) CREATE TYPE rows AS TABLE (a int)");
      client.batch(
          "CREATE PROC p @a int, @b decimal(9,2) OUT, @c datetimeoffset, @d datetime, @e nvarchar(4) OUT, @f varbinary(max),"
              + " @g sql_variant OUT, @h rows READONLY AS SELECT 'called', @a, @b, @c, @d, @e, @f, @g, a FROM @h");
    }
  }

  @AfterEach
  void stopServer() throws IOException {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FF 01 0008 00000000",
        "01 01 0004 00000000",
        "01 01 FFFF 00000000",
        "12 01 0008 00000000",
        "01 01 000C 00000000 FFFFFF7F",
        "01 01 000D 00000000 04000000 41",
        "01 00 000C 00000000 04000000 03 01 0008 00000000",
        "03 01 0010 00000000 04000000 FFFF 6300",
      })
  void aMalformedMessageGetsAnErrorAndACleanClose(String packets) throws IOException {
    try (RawClient client = new RawClient(server).loggedIn()) {
      client.batch("BEGIN TRAN INSERT t VALUES (1)");
      client.send(hex(packets));
      assertThat(client.receive()).contains(unicode("protocol stream is incorrect"));
      assertThat(client.receive()).isNull();
    }
    assertThat(countOfRows()).isEqualTo(unicode("0 rows"));
  }

  @Test
  void aMessageBeforeTheLoginIsShortAndInItsPlace() throws IOException {
    try (RawClient early = new RawClient(server)) {
      assertThat(early.batch("SELECT 1")).isNull();
    }
    try (RawClient wordy = new RawClient(server)) {
      for (int i = 0; i < 5; i++) {
        wordy.send(MessageKind.PRELOGIN, 0, new byte[30_000]);
      }
      assertThat(wordy.receive()).isNull();
    }
    assertThat(server.log()).anyMatch(line -> line.contains("longer than the limit"));
  }

  @Test
  void aValueThatItsTypeLacksFailsOnlyItsRequest() throws IOException {
    try (RawClient client = new RawClient(server).loggedIn()) {
      String call = "04000000 0100" + unicode("p") + "0000 00 00";
      for (String value : List.of("28 03 FFFFFF", "6D08 08 000000000000F87F", "6A050100 02 0163")) {
        assertThat(client.exchange(MessageKind.CALLS, hex(call + value)))
            .contains(unicode("not a valid instance"));
      }
      assertThat(client.exchange(MessageKind.BULK_ROWS, hex(BULK_ROWS)))
          .contains(unicode("no INSERT BULK"));
      assertThat(client.exchange(MessageKind.CALLS, hex(CALL)))
          .contains(HexFormat.of().formatHex("called".getBytes(StandardCharsets.UTF_8)));
    }
  }

  @Test
  void aLoadThatIsWithdrawnLeavesNothing() throws IOException {
    try (RawClient client = new RawClient(server).loggedIn()) {
      byte[] rows = hex(BULK_ROWS + "D1 04 08000000".repeat(3000));
      client.batch("INSERT BULK t (a int)");
      client.send(MessageKind.BULK_ROWS, 0, rows);
      client.send(MessageKind.BULK_ROWS, RawClient.LAST | 0x02, new byte[0]);
      assertThat(client.receive()).startsWith("fd02");
      client.batch("INSERT BULK t (a int)");
      client.send(MessageKind.BULK_ROWS, 0, rows);
      assertThat(client.exchange(MessageKind.ATTENTION, new byte[0]))
          .isEqualTo(ATTENTION_ACKNOWLEDGED);
      assertThat(client.exchange(MessageKind.ATTENTION, new byte[0]))
          .isEqualTo(ATTENTION_ACKNOWLEDGED);
    }
    assertThat(countOfRows()).isEqualTo(unicode("0 rows"));
  }

  @Test
  void aLoadThatWaitsForALockCanBeCancelled() throws IOException {
    try (RawClient holder = new RawClient(server).loggedIn();
        RawClient client = new RawClient(server).loggedIn()) {
      holder.batch("BEGIN TRAN TRUNCATE TABLE t");
      client.batch("INSERT BULK t (a int)");
      client.send(MessageKind.BULK_ROWS, RawClient.LAST, hex(BULK_ROWS));
      assertThat(client.exchange(MessageKind.ATTENTION, new byte[0])).startsWith("fd00");
      assertThat(client.receive()).isEqualTo(ATTENTION_ACKNOWLEDGED);
    }
    assertThat(countOfRows()).isEqualTo(unicode("0 rows"));
  }

  @Test
  void aClientThatLeavesHasItsRequestStoppedAndUndone() throws IOException {
    try (RawClient client = new RawClient(server).loggedIn()) {
      client.batch("BEGIN TRAN INSERT t VALUES (1)");
      client.send(
          MessageKind.BATCH,
          RawClient.LAST,
          hex("04000000" + unicode("WAITFOR DELAY '01:00' COMMIT")));
    }
    assertThat(countOfRows()).isEqualTo(unicode("0 rows"));
  }

  @Test
  void damagedMessagesAreAnsweredOrEndTheConnection() throws IOException {
    Random random = new Random(11);
    int answered = 0;
    for (int turn = 0; turn < Integer.getInteger("cases", 30); turn++) {
      try (RawClient client = new RawClient(server)) {
        if (client.exchange(
                    MessageKind.PRELOGIN,
                    turn % 4 == 0 ? damaged(RawClient.PRELOGIN, random) : RawClient.PRELOGIN)
                != null
            && turn % 4 != 0) {
          client.exchange(MessageKind.LOGIN, damaged(RawClient.login("admin"), random));
        }
      }
      try (RawClient client = new RawClient(server).loggedIn()) {
        for (String reply = "";
            reply != null && !reply.contains(unicode("protocol stream"));
            answered++) {
          boolean loads = random.nextInt(4) == 0 && client.batch("INSERT BULK t (a int)") != null;
          reply =
              client.exchange(
                  loads ? MessageKind.BULK_ROWS : MessageKind.CALLS,
                  damaged(hex(loads ? BULK_ROWS : CALL), random));
          assertThat(reply).isNotNull();
        }
      }
    }
    assertThat(answered).isGreaterThan(50);
  }

  private static byte[] damaged(byte[] message, Random random) {
    byte[] copy = message.clone();
    copy[random.nextInt(copy.length)] =
        (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(-1, 9));
    return random.nextInt(20) == 0 ? Arrays.copyOf(copy, random.nextInt(copy.length)) : copy;
  }

  /** It waits for the lock of any transaction that is still open. */
  private String countOfRows() throws IOException {
    try (RawClient client = new RawClient(server).loggedIn()) {
      String reply = client.batch("DELETE t PRINT CONCAT(@@ROWCOUNT, ' rows')");
      int end = reply.indexOf(unicode(" rows"));
      return reply.substring(end - 4, end + 20);
    }
  }
}
