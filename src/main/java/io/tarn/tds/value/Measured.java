package io.tarn.tds.value;

import io.tarn.ir.error.ClientError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.type.TypeLabel;
import io.tarn.tds.wire.Malformed;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import org.jspecify.annotations.Nullable;

/** A type whose values follow one byte that gives their length, which is 0 for NULL. */
interface Measured extends WireType {
  /** The bytes of a value as Tarn writes it. */
  int size();

  /** The type's id where no length precedes the value, as in a sql_variant. */
  int bareId();

  /** Writes what the type's description and a sql_variant both have after the id and size. */
  default void describeDigits(MessageWriter out) {}

  void encode(MessageWriter out, Object value);

  Object decode(MessageReader in, int length);

  @Override
  default void write(MessageWriter out, Object value) {
    out.int8(size());
    encode(out, value);
  }

  @Override
  default void writeNull(MessageWriter out) {
    out.int8(0);
  }

  @Override
  default @Nullable Object read(MessageReader in) {
    int length = in.unsigned8();
    return length == 0 ? null : decode(in, length);
  }

  default void requireSize(int length) {
    if (length != size()) {
      throw new Malformed("a value of " + TypeLabel.of(type()) + " has " + length + " bytes");
    }
  }

  /** The error for a value that this type does not have. */
  default SqlException outOfRange(Object value) {
    return ClientError.WIRE_VALUE_OUT_OF_RANGE.error(value, TypeLabel.of(type()));
  }
}
