package io.tarn.runtime;

import io.tarn.ir.plan.Column;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.program.TrackedQuery;
import io.tarn.ir.result.Shape;
import io.tarn.ir.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives records the types that they would have, in a program that is bound but not run. */
final class RecordShapes {
  private final Frame frame;

  /** By the name or the slot that holds each cursor. */
  private final Map<Object, List<Column>> cursors = new HashMap<>();

  RecordShapes(Frame frame) {
    this.frame = frame;
  }

  void follow(Command command) {
    switch (command) {
      case Delivery(Command source, Delivery.Sink sink) -> deliver(columnsOf(source), sink);
      case CursorCommand.Start start -> {
        cursors.remove(key(start.cursor()));
        if (columnsOf(start.query().bind(frame).value()) instanceof List<Column> columns) {
          cursors.put(key(start.cursor()), columns);
        }
      }
      case CursorCommand.Move move when move.destination() instanceof Delivery.Sink sink ->
          deliver(cursors.get(key(move.cursor())), sink);
      default -> {}
    }
  }

  private static Object key(CursorCommand.Handle cursor) {
    return cursor instanceof CursorCommand.Held held ? (Object) held.slot() : cursor.name();
  }

  /** Null if only a run can tell. */
  private static @Nullable List<Column> columnsOf(Command source) {
    if (source instanceof TrackedQuery tracked) {
      return tracked.rows().columns().subList(0, tracked.width());
    }
    Shape shape = Shapes.of(source instanceof Delivery held ? held.source() : source);
    return shape.kind() == Shape.Kind.ONE_RESULT
        ? shape.columns().stream().map(field -> Column.fresh(field.name(), field.type())).toList()
        : null;
  }

  private void deliver(@Nullable List<Column> columns, Delivery.Sink sink) {
    if (sink instanceof Delivery.IntoVariables into
        && into.expectation() != Delivery.Expectation.IF_ANY) {
      into.assignments()
          .apply(Objects.requireNonNullElse(columns, List.of()))
          .forEach(assign ->
              frame.set(
                  assign.slot(),
                  null,
                  columns == null ? Type.Simple.DYNAMIC : assign.value().type()));
    } else if (sink instanceof Delivery.IntoResult into && columns != null) {
      var _ = into.conversion().apply(columns);
    }
  }
}
