package io.tarn.ir.text;

import org.jspecify.annotations.Nullable;

/** Writes the values of one type in one of PostgreSQL's two formats. */
@FunctionalInterface
public interface ValueWriter {
  /** The length that stands for NULL. */
  int NULL_LENGTH = -1;

  void write(Object value, ByteBuilder out);

  /** Writes a value after its length, as rows and arrays hold it. */
  default void writeField(@Nullable Object value, ByteBuilder out) {
    if (value == null) {
      out.int32(NULL_LENGTH);
    } else {
      int length = out.beginLength();
      write(value, out);
      out.endLength(length);
    }
  }
}
