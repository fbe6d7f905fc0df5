package io.tarn.runtime;

import com.google.common.collect.Streams;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement that puts a cursor's next row into variables, as compiled code does it. That code
 * takes only the rows that are at hand, and leaves all else to the interpreter.
 */
final class NextRow {
  private static final int ROWS_UNTIL_OPTIMISED = 150_000;

  private final CursorCommand command;
  private final Expr key;
  private final List<Column> layout;
  private final List<Command.Assign> assignments;

  /** The columns that were last found to be like the layout. */
  private List<Column> fitting = List.of();

  private int rowsTaken;

  private NextRow(
      CursorCommand command, Expr key, List<Column> layout, List<Command.Assign> assignments) {
    this.command = command;
    this.key = key;
    this.layout = layout;
    this.assignments = assignments;
  }

  /** For the columns that the cursor has now. Null if it is any other statement. */
  static @Nullable NextRow of(CursorCommand command, Frame frame) {
    Expr key =
        switch (command.cursor()) {
          case CursorCommand.Held(_, int slot) -> new Expr.Variable(slot, frame.typeOf(slot));
          case CursorCommand.Portal(_, Expr name) -> name;
          case CursorCommand.Named(String name, _) -> Expr.string(name);
        };
    if (!(key instanceof Expr.Variable || key instanceof Expr.Constant)
        || !(find(command.cursor(), frame, Actions.compile(key).evaluate(frame))
            instanceof Cursor cursor)
        || !cursor.isPlain()) {
      return null;
    }
    List<Column> layout = cursor.columns().stream().map(Column::copy).toList();
    return assignments(command, layout) instanceof List<Command.Assign> assignments
        ? new NextRow(command, key, layout, assignments)
        : null;
  }

  private static @Nullable List<Command.Assign> assignments(
      CursorCommand command, List<Column> layout) {
    return switch (command) {
      case CursorCommand.Move move
          when isOneStep(move.origin(), move.distance())
              && move.destination() instanceof Delivery.IntoVariables into ->
          into.assignments().apply(layout);
      case CursorCommand.Fetch fetch
          when isOneStep(fetch.origin(), fetch.distance())
              && fetch.into().size() == layout.size() ->
          Streams.zip(
                  fetch.into().stream(),
                  layout.stream(),
                  (target, value) ->
                      new Command.Assign(target.slot(), target.conversion().apply(value), false))
              .toList();
      case CursorCommand.FetchRecord(_, int slot) ->
          List.of(
              new Command.Assign(
                  slot, Composites.row(new Type.Row(Column.fields(layout)), layout), false));
      default -> null;
    };
  }

  private static boolean isOneStep(CursorCommand.Origin origin, Expr distance) {
    return origin == CursorCommand.Origin.CURRENT
        && distance instanceof Expr.Constant(Long steps, _)
        && steps == 1;
  }

  private static @Nullable Cursor find(
      CursorCommand.Handle handle, Frame frame, @Nullable Object key) {
    return switch (handle) {
      case CursorCommand.Held _ -> key instanceof Cursor cursor ? cursor : null;
      case CursorCommand.Portal _ ->
          key instanceof String name ? frame.connection().portals().find(name) : null;
      case CursorCommand.Named named -> CursorActions.find(frame, named);
    };
  }

  /** The variable or constant that tells which cursor is meant. */
  Expr key() {
    return key;
  }

  List<Column> layout() {
    return layout;
  }

  List<Command.Assign> assignments() {
    return assignments;
  }

  /** Called by generated code. Null unless there is such a cursor, with the expected columns. */
  @SuppressWarnings("ReferenceEquality")
  @Nullable Cursor cursor(Frame frame, @Nullable Object value) {
    if (!(find(command.cursor(), frame, value) instanceof Cursor cursor)
        || !cursor.isPlain()
        || (cursor.columns() != fitting
            && !Column.fields(cursor.columns()).equals(Column.fields(layout)))) {
      return null;
    }
    fitting = cursor.columns();
    return cursor;
  }

  /** Called by generated code, once the variables have the row. */
  void took(Cursor cursor, @Nullable Object[] row, Outcome outcome) {
    cursor.stepOnto(row);
    if (rowsTaken < ROWS_UNTIL_OPTIMISED) {
      rowsTaken++;
    } else {
      cursor.readFarAhead();
    }
    if (command instanceof CursorCommand.Move) {
      outcome.counted(1);
    } else if (command instanceof CursorCommand.Fetch) {
      outcome.fetched(true);
    }
    outcome.succeeded();
  }
}
