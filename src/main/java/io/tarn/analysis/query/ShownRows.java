package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Query;
import java.util.List;

/** A query's rows as its client gets them. */
public final class ShownRows {
  private ShownRows() {}

  public static Plan of(Context context, Query query, Plan plan) {
    List<Computed> shown =
        plan.columns().stream()
            .map(column -> {
              Expr value = value(context, query, column);
              return value.equals(column)
                  ? new Computed(column, column)
                  : Computed.fresh(column.name(), value);
            })
            .toList();
    return shown.stream().map(Computed::column).toList().equals(plan.columns())
        ? plan
        : new Plan.Project(plan, shown);
  }

  private static Expr value(Context context, Query query, Column column) {
    if (column.type() == Type.Simple.NUMBER) {
      return context.has(Language.Trait.NUMBERS_SHOW_THEIR_SCALES)
          ? column
          : Numerics.TRIM.call(column.type(), column);
    }
    // SQL Server sends the text of FOR JSON and FOR XML in short rows, so none of it is lost.
    return query.format() == null && isLarge(column.type()) ? cut(context, column) : column;
  }

  private static boolean isLarge(Type type) {
    return switch (type) {
      case Type.Text text -> text.length() == Type.UNLIMITED && !text.equals(Type.XML);
      case Type.Binary binary -> binary.length() == Type.UNLIMITED;
      default -> false;
    };
  }

  private static Expr cut(Context context, Column column) {
    int bytes = Math.toIntExact((Long) context.setting(Setting.LARGE_VALUE_LIMIT));
    if (bytes < 0 || bytes == Integer.MAX_VALUE) {
      return column;
    }
    Type shorter =
        column.type() instanceof Type.Text text
            ? text.withLength(text.national() ? bytes / Character.BYTES : bytes)
            : new Type.Binary(bytes, false);
    TypeRules rules = context.rules();
    return rules.convert(
        rules.convert(column, shorter, TypeRules.Conversion.CAST),
        column.type(),
        TypeRules.Conversion.CAST);
  }
}
