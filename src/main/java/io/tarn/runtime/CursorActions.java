package io.tarn.runtime;

import io.tarn.ir.error.RoutineError;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the statements on cursors. */
final class CursorActions {
  private CursorActions() {}

  static Action of(CursorCommand command) {
    CursorCommand.Handle handle = command.cursor();
    return switch (command) {
      case CursorCommand.Declare declare -> declare(declare);
      case CursorCommand.Alias(var variable, var other) ->
          action(frame -> frame.set(variable.slot(), require(frame, other), Type.Simple.DYNAMIC));
      case CursorCommand.Open open -> open(open);
      case CursorCommand.Fetch fetch -> fetch(fetch);
      case CursorCommand.FetchRecord(_, int slot) ->
          Action.of(
              Action.Kind.COMPUTES, frame -> fetchRecord(frame, require(frame, handle), slot));
      case CursorCommand.Send(var held) -> action(frame -> send(frame, held.slot()));
      case CursorCommand.Start start -> PortalActions.start(start);
      case CursorCommand.Move move -> PortalActions.move(move);
      case CursorCommand.Finish finish -> PortalActions.finish(finish);
      case CursorCommand.Close _ -> action(frame -> require(frame, handle).close());
      case CursorCommand.Deallocate _ -> action(frame -> deallocate(frame, handle));
    };
  }

  /** Closes the connection's cursors, and those of a frame and its callers. They stay declared. */
  static void closeAll(Frame frame) {
    frame.connection().cursors().values().forEach(Cursor::release);
    for (Frame at = frame; at != null; at = at.caller()) {
      at.cursors().values().forEach(Cursor::release);
      for (int slot = 0; slot < at.program().slots().size(); slot++) {
        if (at.variable(slot) instanceof Cursor cursor) {
          cursor.release();
        }
      }
    }
  }

  private static Action action(Consumer<Frame> work) {
    return Action.of(
        Action.Kind.COMPUTES,
        frame -> {
          work.accept(frame);
          frame.connection().outcome().counted(0);
        });
  }

  private static Action declare(CursorCommand.Declare declare) {
    Site<Command, Object> query = declare.query() == null ? null : Cursor.site(declare.query());
    return action(frame -> {
      switch (declare.cursor()) {
        case CursorCommand.Portal portal -> throw notStarted(portal);
        case CursorCommand.Held(_, int slot) -> {
          if (!declare.strict() && frame.variable(slot) instanceof Cursor earlier) {
            earlier.release();
          }
          frame.set(slot, new Cursor(declare, query, frame, frame), Type.Simple.DYNAMIC);
        }
        case CursorCommand.Named(String name, boolean global) -> {
          Map<String, Cursor> cursors = global ? frame.connection().cursors() : frame.cursors();
          if (cursors.putIfAbsent(name, new Cursor(declare, query, frame, global ? null : frame))
              != null) {
            throw RoutineError.CURSOR_EXISTS
                .error(name)
                .withHint("DEALLOCATE it first, or declare it LOCAL.");
          }
        }
      }
    });
  }

  private static Action open(CursorCommand.Open open) {
    Site<Command, Object> query = open.query() == null ? null : Cursor.site(open.query());
    return action(frame -> {
      if (query != null
          && open.cursor() instanceof CursorCommand.Held held
          && frame.variable(held.slot()) == null) {
        frame.set(
            held.slot(),
            new Cursor(
                new CursorCommand.Declare(
                    held, null, false, CursorCommand.Counting.NEVER, false, false),
                null,
                frame,
                frame),
            Type.Simple.DYNAMIC);
      }
      Cursor cursor = require(frame, open.cursor());
      if (query != null) {
        cursor.replaceQuery(query, frame);
      }
      cursor.open(frame.connection());
      frame.connection().outcome().opened(cursor);
    });
  }

  private static Action fetch(CursorCommand.Fetch fetch) {
    Evaluation distance = Actions.compile(fetch.distance());
    List<Receiver> into = Receiver.of(fetch.into());
    return Action.of(
        Action.Kind.COMPUTES,
        frame -> {
          Connection connection = frame.connection();
          // A failed fetch must end a loop on @@FETCH_STATUS too.
          connection.outcome().fetched(false);
          Cursor cursor = require(frame, fetch.cursor());
          if (!into.isEmpty()) {
            cursor.requireWidth(into.size());
          }
          @Nullable Object[] row =
              cursor.fetch(
                  fetch.origin(), distance.evaluate(frame) instanceof Long steps ? steps : 0);
          if (into.isEmpty()) {
            connection
                .results()
                .resultSet(
                    cursor.columns(),
                    Rows.of(row == null ? List.of() : List.<@Nullable Object[]>of(row)),
                    0);
          } else if (row != null) {
            Cursor.deliver(frame, into, cursor.columns(), row);
          }
          connection.outcome().fetched(row != null);
          if (cursor.isOnMissingRow()) {
            connection.outcome().fetchedMissingRow();
          }
          if (row == null && fetch.signalsEnd()) {
            throw RoutineError.NO_MORE_ROWS.error();
          }
        });
  }

  static void send(Frame frame, int slot) {
    if (frame.variable(slot) instanceof Cursor cursor && cursor.isOpen()) {
      frame.connection().results().resultSet(cursor.columns(), cursor.remaining(), 0);
    }
  }

  private static void fetchRecord(Frame frame, Cursor cursor, int slot) {
    @Nullable Object[] row = cursor.fetch(CursorCommand.Origin.CURRENT, 1);
    Type type =
        cursor.rowsFetched() > 1 && frame.typeOf(slot) instanceof Type.Row known
            ? known
            : new Type.Row(
                cursor.columns().stream()
                    .map(column -> new Type.Field(column.name(), column.type()))
                    .toList());
    frame.set(slot, row == null ? null : Arrays.asList(row), type);
  }

  /** A variable only lets go of its cursor, since another name may still refer to it. */
  private static void deallocate(Frame frame, CursorCommand.Handle handle) {
    Cursor cursor = require(frame, handle);
    switch (handle) {
      case CursorCommand.Portal portal -> throw notStarted(portal);
      case CursorCommand.Held(_, int slot) -> frame.set(slot, null, Type.Simple.DYNAMIC);
      case CursorCommand.Named(String name, _) -> {
        if (!frame.cursors().remove(name, cursor)) {
          frame.connection().cursors().remove(name);
        }
      }
    }
    if (!frame.refersTo(cursor) && !frame.connection().cursors().containsValue(cursor)) {
      cursor.release();
    }
  }

  static @Nullable Cursor find(Frame frame, CursorCommand.Named named) {
    return !named.global() && frame.cursors().get(named.name()) instanceof Cursor local
        ? local
        : frame.connection().cursors().get(named.name());
  }

  private static Cursor require(Frame frame, CursorCommand.Handle handle) {
    Cursor cursor =
        switch (handle) {
          case CursorCommand.Portal portal -> throw notStarted(portal);
          case CursorCommand.Held(_, int slot) -> (Cursor) frame.variable(slot);
          case CursorCommand.Named named -> find(frame, named);
        };
    if (cursor == null) {
      throw (handle instanceof CursorCommand.Held
              ? RoutineError.CURSOR_NOT_ALLOCATED
              : RoutineError.UNKNOWN_CURSOR)
          .error(handle.name());
    }
    return cursor;
  }

  private static IllegalArgumentException notStarted(CursorCommand.Portal portal) {
    return new IllegalArgumentException("a portal is started, moved and finished: " + portal);
  }
}
