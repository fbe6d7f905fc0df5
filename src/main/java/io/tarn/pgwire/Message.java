package io.tarn.pgwire;

import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.text.BinaryInput;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A message from the client, which is read once from its start to its end. */
record Message(char type, ByteBuffer body) {
  char int8() {
    return (char) Byte.toUnsignedInt(having(1).get());
  }

  /** Without a sign. */
  int int16() {
    return having(Short.BYTES).getChar();
  }

  int int32() {
    return having(Integer.BYTES).getInt();
  }

  long int64() {
    return having(Long.BYTES).getLong();
  }

  /** Text that a zero ends. */
  String string() {
    int start = body.position();
    for (int at = start; at < body.limit(); at++) {
      if (body.get(at) == 0) {
        body.position(at + 1);
        return at == start ? "" : BinaryInput.text(body.slice(start, at - start));
      }
    }
    throw malformed("invalid string in message");
  }

  /** Bytes that follow their length; null for NULL. */
  @Nullable ByteBuffer field() {
    try {
      return BinaryInput.field(body);
    } catch (BufferUnderflowException _) {
      throw cutShort();
    }
  }

  void requireEnd() {
    if (body.hasRemaining()) {
      throw malformed("invalid message format");
    }
  }

  private ByteBuffer having(int bytes) {
    if (body.remaining() < bytes) {
      throw cutShort();
    }
    return body;
  }

  private static SqlException cutShort() {
    return malformed("insufficient data left in message");
  }

  /** The next message can still be found, so the connection can go on. */
  static SqlException malformed(String problem) {
    return ServerError.PROTOCOL_VIOLATION.error(problem);
  }
}
