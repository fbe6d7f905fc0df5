package io.tarn.pgwire;

import io.tarn.ir.error.WireError;
import io.tarn.ir.text.ByteBuilder;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Whether each of some values travels as text or in binary. With one choice, it holds for all. */
record Formats(List<Boolean> choices) {
  static final Formats TEXT = new Formats(List.of());

  static Formats read(Message message) {
    int count = message.int16();
    List<Boolean> choices = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int code = message.int16();
      if (code > 1) {
        throw WireError.BAD_FORMAT_CODE.error((short) code);
      }
      choices.add(code == 1);
    }
    return new Formats(choices);
  }

  boolean isBinary(int index) {
    return !choices.isEmpty() && choices.get(choices.size() == 1 ? 0 : index);
  }

  /**
   * @param problem its {@code %d} stand for the number of choices and that of the values
   */
  void requireFor(int values, String problem) {
    if (choices.size() > 1 && choices.size() != values) {
      throw Message.malformed(problem.formatted(choices.size(), values));
    }
  }

  void requireFor(List<Type.Field> columns) {
    requireFor(columns.size(), "bind message has %d result formats but query has %d columns");
  }

  /** Writes the body of a RowDescription. */
  void describe(List<Type.Field> columns, ByteBuilder body) {
    body.int16(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Type.Field column = columns.get(i);
      Type type = column.type() == Type.Simple.NULL ? Type.STRING : column.type();
      Outbox.string(body, column.name().isEmpty() ? "?column?" : column.name());
      // The table and column that it comes from are not told.
      body.int32(0);
      body.int16(0);
      body.int32(TypeIdentity.oid(type));
      body.int16(TypeIdentity.length(type));
      body.int32(TypeIdentity.modifier(type));
      body.int16(isBinary(i) ? 1 : 0);
    }
  }
}
