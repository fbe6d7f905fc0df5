package io.tarn.tds;

import static io.tarn.tds.RawClient.hex;
import static io.tarn.tds.RawClient.unicode;

import com.google.common.primitives.Bytes;
import io.tarn.reliability.FuzzTarget;
import io.tarn.reliability.FuzzedServer;
import io.tarn.tds.wire.MessageKind;
import java.io.IOException;
import java.net.SocketException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/**
 * Sends inputs to SQL Server's door. The first byte chooses how: 0 as a new connection's bytes, 1
 * as bytes after a login, and any other as one message, whose kind the byte tells.
 */
public final class TdsTarget implements FuzzTarget {
  private static final String HEADERS = "04000000";
  private static final List<MessageKind> KINDS =
      List.of(MessageKind.CALLS, MessageKind.BULK_ROWS, MessageKind.BATCH, MessageKind.TRANSACTION);
  private static final String VIOLATION = unicode("protocol stream");

  private final FuzzedServer fuzzed = new FuzzedServer(new TdsDoor(true));
  private RawClient kept;

  public TdsTarget() throws IOException {}

  @Override
  public List<byte[]> seeds() {
    byte[] prelogin = RawClient.packet(MessageKind.PRELOGIN, RawClient.LAST, RawClient.PRELOGIN);
    byte[] login =
        RawClient.packet(MessageKind.LOGIN, RawClient.LAST, RawClient.login(FuzzedServer.LOGIN));
    byte[] batch =
        RawClient.packet(MessageKind.BATCH, RawClient.LAST, hex(HEADERS + unicode("PRINT 1")));
    String number = "00 01 2604 04 01000000";
    return List.of(
        Bytes.concat(new byte[] {0}, prelogin, login, batch),
        Bytes.concat(
            hex("00 12 01 000F 00000000 01 0006 0001 FF 01"),
            hex("12 01 000D 00000000 1603010000")),
        Bytes.concat(
            hex("00 12 01 0015 00000000 01 000B 0001 04 000C 0001 FF 02 01"),
            login,
            hex("53 01 0000 10000000 00000000 04000000")),
        Bytes.concat(new byte[] {1}, batch, hex("06 01 0008 00000000")),
        hex("04" + ProtocolTest.CALL),
        hex("04" + HEADERS + "FFFF 0A00 0000" + text("SELECT @a") + text("@a int") + number),
        hex(
            "04"
                + HEADERS
                + "FFFF 0A00 0000"
                + text("SELECT @a")
                + text("@a sql_variant")
                + "00 00 2403 10"
                + "AB".repeat(16)),
        hex(
            "04"
                + HEADERS
                + "FFFF 0D00 0000"
                + number
                + text("")
                + text("SELECT 1")
                + "FF FFFF 0F00 0000"
                + number),
        hex("04" + HEADERS + "FFFF 0200 0000" + number + text("SELECT 1") + number.repeat(3)),
        hex("04" + HEADERS + "FFFF 0700 0000" + number.repeat(4)),
        hex("05" + ProtocolTest.BULK_ROWS),
        hex("06" + HEADERS + unicode("SELECT 1")),
        hex("07" + HEADERS + "0500 02 00"),
        hex("07" + HEADERS + "0800 00 01 02 00"));
  }

  private static String text(String value) {
    return "00 00 E7401F 0904D00034 %02X00".formatted(2 * value.length()) + unicode(value);
  }

  @Override
  public void accept(byte[] input) throws IOException {
    if (input.length == 0) {
      return;
    }
    byte[] rest = Arrays.copyOfRange(input, 1, input.length);
    switch (input[0]) {
      case 0 -> FuzzedServer.sendLast(new RawClient(fuzzed.server()).socket(), rest);
      case 1 -> FuzzedServer.sendLast(loggedIn().socket(), rest);
      default -> {
        kept = kept == null ? loggedIn() : kept;
        if (!isAnswered(KINDS.get(Math.floorMod(input[0], KINDS.size())), rest)) {
          kept.close();
          kept = null;
        }
      }
    }
    fuzzed.requireNoFault();
  }

  private RawClient loggedIn() throws IOException {
    return new RawClient(fuzzed.server()).loggedIn(FuzzedServer.LOGIN);
  }

  /** Rows are loaded in a transaction that is rolled back, so that none waits for a commit. */
  private boolean isAnswered(MessageKind kind, byte[] message) throws IOException {
    try {
      if (kind == MessageKind.BULK_ROWS) {
        kept.batch("IF @@TRANCOUNT > 0 ROLLBACK BEGIN TRAN INSERT BULK t (a int)");
      }
      return kept.exchange(kind, message) instanceof String reply && !reply.contains(VIOLATION);
    } catch (SocketException _) {
      return false;
    }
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
