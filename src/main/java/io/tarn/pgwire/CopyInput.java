package io.tarn.pgwire;

import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.WireError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** The data of COPY FROM STDIN: the bodies of CopyData messages, up to CopyDone or CopyFail. */
final class CopyInput extends InputStream {
  private final Link link;
  private ByteBuffer piece = ByteBuffer.allocate(0);
  private boolean hasEnded;

  CopyInput(Link link) {
    this.link = link;
  }

  @Override
  public int read() {
    return fill() ? Byte.toUnsignedInt(piece.get()) : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    if (length == 0) {
      return 0;
    }
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, piece.remaining());
    piece.get(into, offset, count);
    return count;
  }

  private boolean fill() {
    while (!hasEnded && !piece.hasRemaining()) {
      hasEnded = true;
      Message message = next();
      switch (message.type()) {
        case 'd' -> piece = message.body();
        case 'c' -> {
          return false;
        }
        case 'f' -> throw WireError.COPY_ABANDONED.error(message.string());
        case 'H', 'S' -> {
          // A driver sends these after Execute, before it knows that the statement is a COPY.
        }
        default ->
            throw Fatal.violation(
                "unexpected message type " + (int) message.type() + " during COPY from stdin");
      }
      hasEnded = false;
    }
    return !hasEnded;
  }

  private Message next() {
    try {
      return link.readWithinRequest();
    } catch (IOException _) {
      throw ServerError.CLIENT_LOST.error();
    }
  }

  /**
   * Data may end at a marker, but the COPY must not succeed until the client has said that it is
   * done.
   */
  @Override
  public void close() {
    while (fill()) {
      piece.position(piece.limit());
    }
  }
}
