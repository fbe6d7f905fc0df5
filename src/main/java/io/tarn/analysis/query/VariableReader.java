package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.Suggestion;
import io.tarn.ir.error.SyntaxError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.CursorState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Binds the uses of variables. One with no declared type is bound for the type that it has now. */
public final class VariableReader {
  private static final SessionFunction CURSOR_ATTRIBUTE =
      SessionFunction.ofOutcome(
          "cursor_attribute",
          (_, arguments) -> {
            CursorState cursor = (CursorState) arguments[0];
            Boolean found = cursor == null ? null : cursor.found();
            return switch (String.valueOf(arguments[1])) {
              case "isopen" -> cursor != null && cursor.isOpen();
              case "found" -> found;
              case "notfound" -> found == null ? null : !found;
              default -> cursor == null ? 0 : cursor.rowsFetched();
            };
          });

  public static final SessionFunction SQL_ROW_COUNT =
      SessionFunction.ofOutcome("sql_row_count", (session, _) -> session.sqlRowCount());

  private final Context context;

  public VariableReader(Context context) {
    this.context = context;
  }

  Expr require(String name) {
    Expr value = read(name);
    if (value == null) {
      throw SyntaxError.UNDECLARED_VARIABLE.error(name);
    }
    return value;
  }

  /** A variable or a record's field; null if there is none that has a type yet. */
  public @Nullable Expr find(Name name) {
    Expr whole = read(name.toString());
    Expr value =
        whole != null || name.qualifier().isEmpty()
            ? null
            : read(String.join(".", name.qualifier()));
    if (value == null) {
      return whole;
    }
    if (!(value.type() instanceof Type.Row(List<Type.Field> fields, _))) {
      return null;
    }
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equalsIgnoreCase(name.last())) {
        return new Expr.Field(value, i, fields.get(i).type());
      }
    }
    throw NameError.UNKNOWN_COLUMN
        .error(name)
        .withHint(
            Suggestion.didYouMean(name.last(), fields.stream().map(Type.Field::name).toList()));
  }

  /**
   * A name that is neither a column nor a variable with a value: NULL if code may assign it, or a
   * function such as SQLCODE.
   */
  @Nullable Expr unassigned(Name name, ExpressionBinder binder) {
    if (name.parts().size() > 1) {
      return context.variables().find(name.toString()) == null
          ? null
          : Expr.nullOf(Type.Simple.NULL);
    }

    BuiltIn function = context.language().functions().find(name.last().toLowerCase(Locale.ROOT));
    if (function != null
        && function.kind() == BuiltIn.Kind.SCALAR
        && function.fewestArguments() == 0
        && (context.isProcedural() || binder.scope().ranges().isEmpty())) {
      return binder.bind(Expression.Call.of(name, List.of()));
    }
    return context.variables().find(name.last()) == null ? null : Expr.nullOf(Type.Simple.NULL);
  }

  Expr attribute(Expression.CursorAttribute attribute) {
    if (attribute.cursor().equalsIgnoreCase("sql")) {
      return ofLastStatement(attribute.attribute());
    }
    Type type = attribute.attribute().equals("rowcount") ? Type.Int.INT64 : Type.Simple.BOOLEAN;
    return CURSOR_ATTRIBUTE.call(
        type, require(attribute.cursor()), Expr.string(attribute.attribute()));
  }

  private static Expr ofLastStatement(String attribute) {
    Expr count = SQL_ROW_COUNT.call(Type.Int.INT64);
    return switch (attribute) {
      case "isopen" -> Expr.FALSE;
      case "found" -> new Expr.Compare(Comparison.GREATER, count, Expr.bigint(0));
      case "notfound" -> new Expr.Compare(Comparison.EQUAL, count, Expr.bigint(0));
      default -> count;
    };
  }

  /** The table that a table variable stands for now; null if the name is not one. */
  public @Nullable Table table(String name) {
    return context.variables().find(name) instanceof Variables.Slot slot && slot.holdsTable()
        ? context.observe(environment -> environment.tableIn(slot.index()))
        : null;
  }

  private @Nullable Expr read(String name) {
    return switch (context.variables().find(name)) {
      case null -> null;
      case Variables.Inlined(Expr value) -> value;
      case Variables.Slot slot
          when slot.declared() != Type.Simple.DYNAMIC
              || slot.holdsTable()
              || slot.kind() == Variables.Slot.Kind.CURSOR ->
          new Expr.Variable(slot.index(), slot.declared());
      case Variables.Slot slot -> {
        Type type = context.observe(environment -> environment.typeOf(slot.index()));
        yield type == Type.Simple.DYNAMIC ? null : new Expr.Variable(slot.index(), type);
      }
    };
  }
}
