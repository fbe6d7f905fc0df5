package io.tarn.tds.value;

import io.tarn.ir.type.Type;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import org.jspecify.annotations.Nullable;

/** A type as TDS describes it, with the layout of its values. */
public interface WireType {
  /** The type of the values that {@link #read} gives. */
  Type type();

  /** Writes the TYPE_INFO. */
  void describe(MessageWriter out);

  /** Writes a value. If it throws, the caller takes back what has been written. */
  void write(MessageWriter out, Object value);

  void writeNull(MessageWriter out);

  @Nullable Object read(MessageReader in);

  default void writeNullable(MessageWriter out, @Nullable Object value) {
    if (value == null) {
      writeNull(out);
    } else {
      write(out, value);
    }
  }
}
