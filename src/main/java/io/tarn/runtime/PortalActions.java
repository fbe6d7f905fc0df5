package io.tarn.runtime;

import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SessionError;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the statements on the cursors that are made as they are opened. */
final class PortalActions {
  /** How many rows a cursor that says nothing of scrolling reads before it forgets the first. */
  private static final int ROWS_KEPT = 100_000;

  private PortalActions() {}

  static Action start(CursorCommand.Start start) {
    Site<Command, Object> query = Cursor.site(start.query());
    CursorCommand.Declare declaration =
        new CursorCommand.Declare(
            start.cursor(),
            null,
            start.scrolling() == CursorCommand.Scrolling.ALWAYS,
            CursorCommand.Counting.NEVER,
            false,
            false);
    Function<Frame, Cursor> opening =
        frame -> {
          boolean follows = start.lifetime() == CursorCommand.Lifetime.VARIABLE;
          boolean owned = follows || start.lifetime() == CursorCommand.Lifetime.FRAME;
          Cursor cursor = new Cursor(declaration, query, frame, owned ? frame : null);
          if (follows) {
            cursor.followVariables();
          }
          cursor.keepBehind(
              start.scrolling() == CursorCommand.Scrolling.WHILE_KEPT ? ROWS_KEPT : 0);
          cursor.open(frame.connection());
          return cursor;
        };
    if (start.cursor() instanceof CursorCommand.Held(_, int slot)) {
      return Action.of(
          Action.Kind.STEERS,
          frame -> {
            release(frame, slot);
            frame.set(slot, opening.apply(frame), Type.Simple.DYNAMIC);
          });
    }
    Expr name = ((CursorCommand.Portal) start.cursor()).value();
    return Action.of(Action.Kind.STEERS, frame -> open(frame, name, opening, start));
  }

  private static void open(
      Frame frame, Expr named, Function<Frame, Cursor> opening, CursorCommand.Start start) {
    CursorCommand.Lifetime lifetime = start.lifetime();
    Portals portals = frame.connection().portals();
    String name = (String) Actions.compile(named).evaluate(frame);
    if (name != null && portals.find(name) != null) {
      throw BlockError.PORTAL_IN_USE.error(
          name, named instanceof Expr.Constant ? "already exists" : "already in use");
    } else if (named instanceof Expr.Constant
        && lifetime == CursorCommand.Lifetime.TRANSACTION
        && frame.caller() == null
        && frame.connection().blocks().standsAlone()) {
      throw SessionError.NEEDS_BLOCK.error("DECLARE CURSOR");
    }
    Cursor cursor = opening.apply(frame);
    if (name == null) {
      name = portals.newName();
      frame.set(((Expr.Variable) named).slot(), name, named.type());
    }
    portals.add(name, cursor, start);
    if (lifetime == CursorCommand.Lifetime.FRAME) {
      frame.cursors().put(name, cursor);
    }
  }

  private static void release(Frame frame, int slot) {
    if (frame.variable(slot) instanceof Cursor earlier) {
      earlier.release();
    }
  }

  static Action move(CursorCommand.Move move) {
    Function<Frame, Cursor> finder = finder(move.cursor());
    Evaluation distance = Actions.compile(move.distance());
    Recipient recipient = move.destination() == null ? null : new Recipient(move.destination());
    if (recipient != null && move.destination() instanceof Delivery.IntoVariables into) {
      boolean loops = into.expectation() == Delivery.Expectation.EACH_OF_A_LOOP;
      boolean clears = into.expectation() != Delivery.Expectation.IF_ANY;
      return Action.of(
          Action.Kind.COMPUTES,
          frame -> {
            Cursor cursor = finder.apply(frame);
            @Nullable Object[] row = cursor.seek(move.origin(), steps(distance, frame));
            if (row != null || (clears && (!loops || cursor.rowsFetched() == 0))) {
              recipient.assign(frame, cursor.columns(), row);
            }
            frame.connection().outcome().counted(row == null ? 0 : 1);
          });
    }
    return Action.of(
        Action.Kind.STEERS,
        frame -> {
          Cursor cursor = finder.apply(frame);
          Rows rows = new Passage(cursor, move, steps(distance, frame));
          long count =
              recipient == null
                  ? frame.connection().results().resultSet(cursor.columns(), rows, 0)
                  : recipient.take(frame, cursor.columns(), rows);
          frame.connection().outcome().counted(count);
        });
  }

  private static long steps(Evaluation distance, Frame frame) {
    if (distance.evaluate(frame) instanceof Long steps) {
      return steps;
    }
    throw BlockError.NULL_FORBIDDEN.error("relative or absolute cursor position is null");
  }

  static Action finish(CursorCommand.Finish finish) {
    if (finish.cursor() instanceof CursorCommand.Held(_, int slot)) {
      return Action.of(Action.Kind.COMPUTES, frame -> release(frame, slot));
    } else if (finish.all()) {
      return Action.of(Action.Kind.COMPUTES, frame -> frame.connection().portals().closeAfter(0));
    }
    Function<Frame, Cursor> finder = finder(finish.cursor());
    Evaluation name = Actions.compile(((CursorCommand.Portal) finish.cursor()).value());
    return Action.of(
        Action.Kind.COMPUTES,
        frame -> {
          Cursor cursor = finder.apply(frame);
          String closed = String.valueOf(name.evaluate(frame));
          frame.connection().portals().close(closed);
          frame.cursors().remove(closed, cursor);
        });
  }

  private static Function<Frame, Cursor> finder(CursorCommand.Handle handle) {
    if (handle instanceof CursorCommand.Held(_, int slot)) {
      return frame -> {
        if (frame.variable(slot) instanceof Cursor cursor && cursor.isOpen()) {
          return cursor;
        }
        throw RoutineError.CURSOR_CLOSED.error();
      };
    }
    Evaluation value = Actions.compile(((CursorCommand.Portal) handle).value());
    return frame -> {
      if (!(value.evaluate(frame) instanceof String name)) {
        throw BlockError.NULL_FORBIDDEN.error("cursor variable \"" + handle.name() + "\" is null");
      } else if (frame.connection().portals().find(name) instanceof Cursor cursor) {
        return cursor;
      } else {
        throw BlockError.UNKNOWN_PORTAL.error(name);
      }
    };
  }

  /** The rows that a cursor stands on in one move. */
  private static final class Passage implements Rows {
    private final Cursor cursor;
    private final CursorCommand.Origin origin;
    private final long stride;
    private long left;
    private @Nullable Object @Nullable [] row;

    Passage(Cursor cursor, CursorCommand.Move move, long distance) {
      this.cursor = cursor;
      this.origin = move.origin();
      this.stride = move.stepwise() ? Long.signum(distance) : distance;
      this.left = move.stepwise() ? Math.max(1, Math.abs(distance)) : 1;
    }

    @Override
    public boolean next() {
      row = left > 0 ? cursor.seek(origin, stride) : null;
      left = row == null ? 0 : left - 1;
      return row != null;
    }

    @Override
    public @Nullable Object get(int column) {
      return Objects.requireNonNull(row)[column];
    }

    @Override
    public void close() {}
  }
}
