package io.tarn.tds;

import io.tarn.tds.wire.Malformed;
import io.tarn.tds.wire.MessageWriter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** The first message: a table of options, each with an id, an offset and a length (big-endian). */
record Prelogin(Prelogin.Encryption encryption, boolean multiplexes) {
  private static final int ENCRYPTION = 1;
  private static final int MARS = 4;
  private static final int END = 0xFF;
  private static final int ENTRY_BYTES = 5;

  /** In the order of their numbers. */
  enum Encryption {
    LOGIN_ONLY,
    ON,
    UNAVAILABLE,
    REQUIRED
  }

  static Prelogin read(byte[] message) {
    Encryption encryption = Encryption.UNAVAILABLE;
    boolean multiplexes = false;
    try {
      ByteBuffer table = ByteBuffer.wrap(message);
      for (int at = 0; (table.get(at) & 0xFF) != END; at += ENTRY_BYTES) {
        int first = table.getChar(at + 3) == 0 ? 0 : table.get(table.getChar(at + 1));
        if (table.get(at) == ENCRYPTION) {
          encryption = Encryption.values()[first & 3];
        }
        multiplexes |= table.get(at) == MARS && first == 1;
      }
    } catch (IndexOutOfBoundsException _) {
      throw new Malformed("an option of PRELOGIN lies outside the message");
    }
    return new Prelogin(encryption, multiplexes);
  }

  /** Writes it as a reply: the version, the encryption, the instance, the thread, and MARS. */
  @SuppressWarnings("EnumOrdinal")
  void write(MessageWriter out) {
    List<byte[]> options =
        List.of(
            Arrays.copyOf(Tokens.version(), 6),
            new byte[] {(byte) encryption.ordinal()},
            new byte[1],
            new byte[0],
            new byte[] {(byte) (multiplexes ? 1 : 0)});
    int offset = options.size() * ENTRY_BYTES + 1;
    for (int id = 0; id < options.size(); id++) {
      int length = options.get(id).length;
      out.bytes(
          ByteBuffer.allocate(ENTRY_BYTES)
              .put((byte) id)
              .putChar((char) offset)
              .putChar((char) length)
              .array());
      offset += length;
    }
    out.int8(END);
    options.forEach(out::bytes);
  }
}
