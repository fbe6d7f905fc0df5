package io.tarn.tds.value;

import io.tarn.ir.type.Type;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import org.jspecify.annotations.Nullable;

/** binary, varbinary and image. */
record Octets(int id, Framing framing, int mostBytes) implements WireType {
  static final int IMAGE = 0x22;
  static final int VARBINARY = 0xA5;
  static final int BINARY = 0xAD;

  @Override
  public Type type() {
    return framing == Framing.SHORT
        ? new Type.Binary(Math.max(1, mostBytes), id == BINARY)
        : new Type.Binary(Type.UNLIMITED, false);
  }

  @Override
  public void describe(MessageWriter out) {
    out.int8(id);
    framing.describe(out, mostBytes);
    framing.describeTable(out);
  }

  @Override
  public void write(MessageWriter out, Object value) {
    int start = framing.begin(out);
    out.bytes((byte[]) value);
    framing.end(out, start, mostBytes);
  }

  @Override
  public void writeNull(MessageWriter out) {
    framing.writeNull(out);
  }

  @Override
  public @Nullable Object read(MessageReader in) {
    return framing.read(in);
  }
}
