package io.tarn.tds.value;

import io.tarn.ir.error.ClientError;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** The ways in which text and binary values say how long they are. */
enum Framing {
  /** Two bytes of length, for up to 8,000. */
  SHORT(Short.BYTES),
  /**
   * For the max types: the whole length, then pieces that each have theirs, then an empty piece.
   */
  PIECES(Long.BYTES + Integer.BYTES),
  /** For text, ntext and image as arguments: four bytes of length. */
  LONG(Integer.BYTES),
  /** For the same in rows, where a pointer and a timestamp come first. Nothing uses those. */
  POINTED(1 + 3 * Long.BYTES + Integer.BYTES);

  static final int MOST_SHORT_BYTES = 8000;

  /** As a type's length it means max, and as a value's NULL. */
  static final int NO_LENGTH = 0xFFFF;

  private static final int POINTER_BYTES = 16;

  private final int prefix;

  Framing(int prefix) {
    this.prefix = prefix;
  }

  /** Writes the length that a type of this framing declares. */
  void describe(MessageWriter out, int mostBytes) {
    switch (this) {
      case SHORT -> out.int16(mostBytes);
      case PIECES -> out.int16(NO_LENGTH);
      case LONG, POINTED -> out.int32(mostBytes);
    }
  }

  /** A column of text, ntext or image names its table, for the sake of pointers. */
  void describeTable(MessageWriter out) {
    if (this == POINTED) {
      out.int8(1);
      out.longText("");
    }
  }

  /** Leaves room for the length, and returns where the value starts. */
  int begin(MessageWriter out) {
    switch (this) {
      case SHORT -> out.int16(0);
      case LONG -> out.int32(0);
      case PIECES -> {
        out.int64(0);
        out.int32(0);
      }
      case POINTED -> {
        out.int8(POINTER_BYTES);
        out.bytes(new byte[prefix - 1]);
      }
    }
    return out.mark();
  }

  /** Fills in the length of the value that has been written since its start. */
  void end(MessageWriter out, int start, int mostBytes) {
    int length = out.mark() - start;
    if (length > mostBytes) {
      throw ClientError.WIRE_VALUE_TOO_LONG.error(length, mostBytes);
    }
    int width = this == SHORT ? Short.BYTES : Integer.BYTES;
    out.patch(start - width, length, width);
    if (this == PIECES) {
      out.patch(start - prefix, length, Long.BYTES);
      if (length > 0) {
        out.int32(0);
      }
    }
  }

  void writeNull(MessageWriter out) {
    switch (this) {
      case SHORT -> out.int16(NO_LENGTH);
      case PIECES -> out.int64(-1);
      case LONG -> out.int32(-1);
      case POINTED -> out.int8(0);
    }
  }

  /** A value's bytes; null for NULL. */
  byte @Nullable [] read(MessageReader in) {
    if (this == PIECES) {
      return in.int64() == -1 ? null : pieces(in);
    }
    int length = length(in);
    return length == -1 ? null : in.bytes(length);
  }

  /** The length of a value that is not in pieces; -1 for NULL. */
  int length(MessageReader in) {
    if (this == SHORT) {
      int length = in.unsigned16();
      return length == NO_LENGTH ? -1 : length;
    }
    if (this == POINTED) {
      int pointer = in.unsigned8();
      if (pointer == 0) {
        return -1;
      }
      in.skip(pointer + Long.BYTES);
    }
    return in.int32();
  }

  private static byte[] pieces(MessageReader in) {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    for (int length = in.int32(); length != 0; length = in.int32()) {
      whole.writeBytes(in.bytes(length));
    }
    return whole.toByteArray();
  }
}
