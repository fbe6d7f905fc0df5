package io.tarn.analysis.block;

import com.google.common.base.Strings;
import io.tarn.analysis.Context;
import io.tarn.analysis.program.CursorTracking;
import io.tarn.analysis.program.Statements;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.CursorStatement;
import org.jspecify.annotations.Nullable;

/** Binds SQL's DECLARE, FETCH, MOVE and CLOSE. */
public final class SqlCursors {
  private SqlCursors() {}

  public static Command bind(Context context, CursorStatement statement) {
    return switch (statement) {
      case CursorStatement.DeclareCursor declare ->
          new CursorCommand.Start(
              named(declare.name()),
              context.defer(later ->
                  CursorTracking.positioned(later, Statements.bind(later, declare.query()))),
              declare.text(),
              scrolling(declare.scroll()),
              declare.holds()
                  ? CursorCommand.Lifetime.CONNECTION
                  : CursorCommand.Lifetime.TRANSACTION);
      case CursorStatement.Fetch fetch ->
          move(
              context,
              named(fetch.name()),
              fetch.movement(),
              fetch.sends() ? null : new Delivery.Nowhere());
      case CursorStatement.CloseCursor(String name, _) ->
          new CursorCommand.Finish(named(Strings.nullToEmpty(name)), name == null);
    };
  }

  private static CursorCommand.Portal named(String name) {
    return new CursorCommand.Portal(name, Expr.string(name));
  }

  static CursorCommand.Scrolling scrolling(CursorStatement.Scroll scroll) {
    return switch (scroll) {
      case YES -> CursorCommand.Scrolling.ALWAYS;
      case NO -> CursorCommand.Scrolling.NEVER;
      case UNSTATED -> CursorCommand.Scrolling.WHILE_KEPT;
    };
  }

  static boolean isStepwise(CursorStatement.Movement movement) {
    return movement.direction() == CursorStatement.Direction.FORWARD
        || movement.direction() == CursorStatement.Direction.BACKWARD;
  }

  static Command move(
      Context context,
      CursorCommand.Handle cursor,
      CursorStatement.Movement movement,
      Delivery.@Nullable Sink destination) {
    Expr count =
        movement.count() == null
            ? Expr.bigint(Long.MAX_VALUE)
            : Computing.value(context, movement.count(), Type.Int.INT64);
    return new CursorCommand.Move(
        cursor,
        movement.direction() == CursorStatement.Direction.ABSOLUTE
            ? CursorCommand.Origin.EDGE
            : CursorCommand.Origin.CURRENT,
        movement.direction() == CursorStatement.Direction.BACKWARD
            ? context.rules().negate(count)
            : count,
        isStepwise(movement),
        destination);
  }
}
