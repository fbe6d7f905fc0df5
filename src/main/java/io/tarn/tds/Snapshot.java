package io.tarn.tds;

import com.google.common.primitives.ImmutableLongArray;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.result.Heading;
import io.tarn.ir.result.Rows;
import io.tarn.tds.value.WireTypes;
import io.tarn.tds.wire.MessageKind;
import io.tarn.tds.wire.MessageWriter;
import io.tarn.tds.wire.Packets;
import java.io.OutputStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A server cursor's rows, kept as tokens, and the block of them that was fetched last. */
final class Snapshot implements AutoCloseable {
  static final int NEXT = 0x02;

  private static final int FIRST = 0x01;
  private static final int PREVIOUS = 0x04;
  private static final int LAST = 0x08;
  private static final int ABSOLUTE = 0x10;
  private static final int RELATIVE = 0x20;
  private static final int REFRESH = 0x80;
  private static final int PREVIOUS_WITHOUT_OVERLAP = 0x200;
  private static final int PIECE = 1 << 16;

  private final ScratchFile file = new ScratchFile();

  /** Where the description of the columns ends, and then each row. */
  private ImmutableLongArray ends = ImmutableLongArray.of();

  /** The block's first row, from 1. It is 0 before the rows, and one past them after. */
  private long start;

  private long length;

  void fill(Heading heading, Rows rows, WireTypes types) {
    MessageWriter tokens =
        new MessageWriter(OutputStream.nullOutputStream(), MessageKind.REPLY, Packets.SMALLEST, 0);
    ImmutableLongArray.Builder offsets = ImmutableLongArray.builder();
    new ResultWriter(tokens, types, heading.declared().get(), rows, true)
        .write(() -> {
          offsets.add(file.size() + tokens.mark());
          if (tokens.mark() > PIECE) {
            file.append(tokens.remove());
          }
        });
    file.append(tokens.remove());
    ends = offsets.build();
  }

  long size() {
    return ends.length() - 1L;
  }

  /** It is 0 before the first row, and -1 after the last. */
  long position() {
    return start > size() ? -1 : start;
  }

  /** Moves the block. Returns whether it was cut short so as not to overlap the one before. */
  boolean move(int direction, int row, int wanted) {
    long first =
        switch (direction) {
          case FIRST -> wanted == 0 ? 0 : 1;
          case NEXT -> start == 0 ? 1 : start + length;
          case PREVIOUS, PREVIOUS_WITHOUT_OVERLAP -> start <= 1 ? 0 : Math.max(1, start - wanted);
          case LAST -> Math.max(1, size() + 1 - wanted);
          case ABSOLUTE -> row < 0 ? size() + 1 + row : row;
          case RELATIVE -> start + row;
          case REFRESH -> start;
          default ->
              throw GeneralError.UNSUPPORTED.error(
                  "the fetch type " + direction + " of a server cursor");
        };
    long most =
        direction == REFRESH
            ? length
            : direction == PREVIOUS_WITHOUT_OVERLAP ? start - first : wanted;
    start = Math.clamp(first, 0, size() + 1);
    length = start == 0 ? 0 : Math.min(most, size() + 1 - start);
    return direction == PREVIOUS_WITHOUT_OVERLAP && length > 0 && length < wanted;
  }

  void sendColumns(Reply reply) {
    reply.resultSet(pieces(0, ends.get(0)), 0);
  }

  void sendBlock(Reply reply) {
    int before = (int) Math.max(0, start - 1);
    reply.resultSet(
        Stream.concat(
            pieces(0, ends.get(0)), pieces(ends.get(before), ends.get(before + (int) length))),
        length);
  }

  private Stream<byte[]> pieces(long from, long to) {
    return LongStream.iterate(from, at -> at < to, at -> at + PIECE)
        .mapToObj(at -> file.read(at, (int) Math.min(PIECE, to - at)).array());
  }

  @Override
  public void close() {
    file.close();
  }
}
