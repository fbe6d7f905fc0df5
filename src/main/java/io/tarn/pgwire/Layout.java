package io.tarn.pgwire;

import io.tarn.ir.text.ByteBuilder;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.Consumer;

/**
 * How a client comes to know the columns of one request's result sets, and when it gets their rows.
 */
interface Layout {
  /** The formats of the next result set. Throws if the client could not take it. */
  Formats formatsOf(List<Type.Field> columns);

  /** Starts that result set, with a description if the client expects one. */
  void begin(List<Type.Field> columns, Outbox outbox);

  default void row(Consumer<ByteBuilder> row, Outbox outbox) {
    outbox.addData('D', row);
  }

  /** Ends a statement that has succeeded. */
  default void complete(String tag, Outbox outbox) {
    outbox.complete(tag);
  }

  /** Called before a statement's completion, and before a COPY. */
  default void settle(Outbox outbox) {}

  /** A simple query's: any number of result sets, as text, each after its description. */
  record Announced() implements Layout {
    @Override
    public Formats formatsOf(List<Type.Field> columns) {
      return Formats.TEXT;
    }

    @Override
    public void begin(List<Type.Field> columns, Outbox outbox) {
      outbox.add('T', body -> Formats.TEXT.describe(columns, body));
    }
  }
}
