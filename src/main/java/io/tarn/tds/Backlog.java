package io.tarn.tds;

import io.tarn.tds.wire.Packets;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Packets that a client is not ready for, in a file that has no name. */
final class Backlog implements AutoCloseable {
  private static final int AT_LENGTH = 2;

  private @Nullable FileChannel file;
  private long start;
  private long end;

  boolean isEmpty() {
    return start == end;
  }

  void add(ByteBuffer packet) throws IOException {
    if (file == null) {
      file =
          FileChannel.open(
              Files.createTempFile("tarn-reply", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    while (packet.hasRemaining()) {
      end += file.write(packet, end);
    }
  }

  ByteBuffer remove() throws IOException {
    ByteBuffer packet = read(read(Packets.HEADER).getChar(AT_LENGTH));
    start += packet.remaining();
    if (isEmpty()) {
      close();
    }
    return packet;
  }

  private ByteBuffer read(int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (Objects.requireNonNull(file).read(bytes, start + bytes.position()) < 0) {
        throw new EOFException();
      }
    }
    return bytes.flip();
  }

  /** Forgets the packets. More may be added afterwards. */
  @Override
  public void close() throws IOException {
    start = 0;
    end = 0;
    try (FileChannel _ = file) {
      file = null;
    }
  }
}
