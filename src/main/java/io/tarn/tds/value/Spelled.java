package io.tarn.tds.value;

import io.tarn.ir.result.ValueText;
import io.tarn.ir.type.Type;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import org.jspecify.annotations.Nullable;

/** A type that SQL Server lacks, whose values go as their text. */
record Spelled(Type source, Characters text) implements WireType {
  @Override
  public Type type() {
    return text.type();
  }

  @Override
  public void describe(MessageWriter out) {
    text.describe(out);
  }

  @Override
  public void write(MessageWriter out, Object value) {
    text.write(out, ValueText.of(value, source));
  }

  @Override
  public void writeNull(MessageWriter out) {
    text.writeNull(out);
  }

  @Override
  public @Nullable Object read(MessageReader in) {
    return text.read(in);
  }
}
