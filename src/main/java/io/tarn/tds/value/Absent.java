package io.tarn.tds.value;

import io.tarn.ir.type.Type;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import org.jspecify.annotations.Nullable;

/** The type of a NULL that a client sends with no other. */
record Absent() implements WireType {
  @Override
  public Type type() {
    return Type.Simple.NULL;
  }

  @Override
  public void describe(MessageWriter out) {
    Scalar.INT.describe(out);
  }

  @Override
  public void write(MessageWriter out, Object value) {
    Scalar.INT.write(out, value);
  }

  @Override
  public void writeNull(MessageWriter out) {
    Scalar.INT.writeNull(out);
  }

  @Override
  public @Nullable Object read(MessageReader in) {
    return null;
  }
}
