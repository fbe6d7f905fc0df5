package io.tarn.tds.wire;

import java.util.List;

/** The first byte of a packet, which all the packets of a message share. */
public enum MessageKind {
  BATCH(0x01),
  CALLS(0x03),
  REPLY(0x04),
  ATTENTION(0x06),
  BULK_ROWS(0x07),
  TRANSACTION(0x0E),
  LOGIN(0x10),
  PRELOGIN(0x12);

  private static final List<MessageKind> ALL = List.of(values());

  private final int id;

  MessageKind(int id) {
    this.id = id;
  }

  public int id() {
    return id;
  }

  static MessageKind of(int id) {
    for (MessageKind kind : ALL) {
      if (kind.id == id) {
        return kind;
      }
    }
    throw new Malformed("a packet has the unknown type " + id);
  }
}
