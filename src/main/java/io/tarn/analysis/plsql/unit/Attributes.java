package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.CursorState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.plsql.StaticConditions;
import io.tarn.syntax.tree.Expression;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What code may ask about its cursors, its latest statement, its error and its trigger. */
final class Attributes {
  private static final Type ROWS_OF_TURNS =
      new Type.Array(Type.Int.INT64, new Type.Collection("SQL%BULK_ROWCOUNT", Type.Int.INT32, 0));
  private static final Type SAVED_ERRORS =
      new Type.Array(
          DeclaredType.record(
              "SQL%BULK_EXCEPTIONS",
              List.of(
                  new Type.Field("ERROR_INDEX", Type.Int.INT32),
                  new Type.Field("ERROR_CODE", Type.Int.INT32))),
          new Type.Collection("SQL%BULK_EXCEPTIONS", Type.Int.INT32, 0));

  private static final SessionFunction IS_OPEN =
      SessionFunction.ofOutcome(
          "cursor_is_open", (_, a) -> a[0] instanceof CursorState cursor && cursor.isOpen());
  private static final SessionFunction FOUND =
      SessionFunction.ofOutcome("cursor_found", (_, a) -> open(a[0]).found());
  private static final SessionFunction FETCHED =
      SessionFunction.ofOutcome("cursor_rows", (_, a) -> open(a[0]).rowsFetched());
  private static final SessionFunction ROWS =
      SessionFunction.ofOutcome("implicit_rows", (session, _) -> session.implicitCursor().rows());

  private Attributes() {}

  static CursorState open(@Nullable Object value) {
    if (value instanceof CursorState cursor && cursor.isOpen()) {
      return cursor;
    }
    throw RoutineError.CURSOR_CLOSED.error();
  }

  static Expr isOpen(Expr cursor) {
    return IS_OPEN.call(Type.Simple.BOOLEAN, cursor);
  }

  static Expr found(Expr cursor) {
    return FOUND.call(Type.Simple.BOOLEAN, cursor);
  }

  static Expr bind(Context context, Expression.CursorAttribute written) {
    if (written.cursor().equals("SQL")) {
      return ofStatement(written.attribute());
    }
    Expr cursor =
        CursorSteps.variable(context, Chain.dotted(written.cursor(), written.position()))
            .slot(context);
    return switch (written.attribute()) {
      case "isopen" -> isOpen(cursor);
      case "found" -> found(cursor);
      case "notfound" -> new Expr.Not(found(cursor));
      case "rowcount" -> FETCHED.call(Type.Int.INT64, cursor);
      default -> throw unknown(written.attribute());
    };
  }

  private static Expr ofStatement(String attribute) {
    Expr rows = ROWS.call(Type.Int.INT64);
    return switch (attribute) {
      case "isopen" -> Expr.FALSE;
      case "found" -> new Expr.Compare(Comparison.GREATER, rows, Expr.bigint(0));
      case "notfound" -> new Expr.Compare(Comparison.EQUAL, rows, Expr.bigint(0));
      case "rowcount" -> rows;
      case "bulk_rowcount" ->
          SessionFunction.ofOutcome(
                  attribute, (session, _) -> session.implicitCursor().rowsOfEachTurn())
              .call(ROWS_OF_TURNS);
      case "bulk_exceptions" ->
          SessionFunction.ofOutcome(attribute, (session, _) -> session.implicitCursor().errors())
              .call(SAVED_ERRORS);
      default -> throw unknown(attribute);
    };
  }

  private static SqlException unknown(String attribute) {
    return Mistakes.of(
        208,
        "identifier '" + attribute.toUpperCase(Locale.ROOT) + "' is not a legal cursor attribute");
  }

  /**
   * One of the functions that only PL/SQL has, by its full name in lower case; null for any other.
   */
  static @Nullable Expr standard(ExpressionBinder binder, String name, List<Expression> arguments) {
    return switch (name) {
      case "sqlcode" -> Failures.CODE;
      case "sqlerrm" ->
          arguments.isEmpty()
              ? Failures.MESSAGE
              : Failures.messageOf(Fitting.integer(binder.context(), arguments.getFirst()));
      case "dbms_utility.format_error_stack" -> Failures.STACK;
      case "%cursor" ->
          throw GeneralError.UNSUPPORTED.error("CURSOR(…) anywhere but as an argument");
      case "=>" -> throw Mistakes.wrongType();
      case "inserting", "updating", "deleting" -> TriggerSection.predicate(binder, name, arguments);
      default ->
          StaticConditions.version(name) instanceof Object constant
              ? constant instanceof Integer number
                  ? Expr.integer(number)
                  : new Expr.Constant(constant, Type.Simple.BOOLEAN)
              : SqlPackage.function(binder.context(), name, arguments) instanceof Expr call
                  ? call
                  : CallStacks.function(binder.context(), name, () -> binder.bindAll(arguments));
    };
  }
}
