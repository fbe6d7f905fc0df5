package io.tarn.tds;

import io.tarn.tds.wire.Packets;
import java.nio.ByteBuffer;

/** A queue of the packets that a client is not ready for. */
final class Backlog implements AutoCloseable {
  private static final int AT_LENGTH = 2;

  private final ScratchFile file = new ScratchFile();
  private long start;

  boolean isEmpty() {
    return start == file.size();
  }

  void add(ByteBuffer packet) {
    file.append(packet);
  }

  ByteBuffer remove() {
    ByteBuffer packet = file.read(start, file.read(start, Packets.HEADER).getChar(AT_LENGTH));
    start += packet.remaining();
    if (isEmpty()) {
      close();
    }
    return packet;
  }

  @Override
  public void close() {
    start = 0;
    file.close();
  }
}
