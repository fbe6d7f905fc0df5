package io.tarn.analysis.program;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.CursorState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Control;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Binds WHERE CURRENT OF, as a filter on the values that identify the cursor's row. */
public final class CurrentRow {
  private static final SessionFunction VALUE =
      SessionFunction.of(
          "current_value",
          (session, arguments) -> {
            String name = String.valueOf(arguments[0] instanceof String held ? held : arguments[1]);
            CursorState cursor = arguments[0] instanceof CursorState held ? held : null;
            cursor =
                cursor == null && !Objects.equals(arguments[2], true)
                    ? session.cursor(name, false)
                    : cursor;
            cursor = cursor == null ? session.cursor(name, true) : cursor;
            if (cursor == null) {
              throw RoutineError.UNKNOWN_CURSOR.error(name);
            }
            return cursor.currentValue(
                (Long) Objects.requireNonNull(arguments[3]),
                ((Long) Objects.requireNonNull(arguments[4])).intValue());
          });

  private CurrentRow() {}

  /** Rows that are alike in every column cannot be told apart, so any one of them will do. */
  public static Plan of(
      Context context, Control.CursorName cursor, Plan rows, Table table, List<Column> columns) {
    Expr held =
        context.variables().find(cursor.name()) instanceof Variables.Slot slot
            ? new Expr.Variable(slot.index(), Type.Simple.DYNAMIC)
            : Expr.nullOf(Type.Simple.NULL);
    List<Integer> key = CursorTracking.keyOf(table);
    List<Expr> tests = new ArrayList<>();
    for (int place : key.isEmpty() ? IntStream.range(0, columns.size()).boxed().toList() : key) {
      Column column = columns.get(place);
      Expr value =
          VALUE.call(
              column.type(),
              held,
              Expr.string(cursor.name()),
              cursor.global() ? Expr.TRUE : Expr.FALSE,
              Expr.bigint(table.id()),
              Expr.bigint(place));
      tests.add(
          new Expr.Compare(
              key.isEmpty() ? Comparison.NOT_DISTINCT : Comparison.EQUAL, column, value));
    }
    return new Plan.Limit(new Plan.Filter(rows, Expr.and(tests)), null, Expr.bigint(1));
  }
}
