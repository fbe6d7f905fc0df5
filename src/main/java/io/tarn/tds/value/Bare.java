package io.tarn.tds.value;

import io.tarn.ir.type.Type;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;

/** A scalar that a client sends with no length, since it is never NULL. It goes back with one. */
record Bare(Scalar scalar) implements WireType {
  @Override
  public Type type() {
    return scalar.type();
  }

  @Override
  public void describe(MessageWriter out) {
    scalar.describe(out);
  }

  @Override
  public void write(MessageWriter out, Object value) {
    scalar.write(out, value);
  }

  @Override
  public void writeNull(MessageWriter out) {
    scalar.writeNull(out);
  }

  @Override
  public Object read(MessageReader in) {
    return scalar.decode(in, scalar.size());
  }
}
