package io.tarn.analysis.query;

import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Operations;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.SelectItem;
import io.tarn.syntax.tree.TypeName;
import org.jspecify.annotations.Nullable;

/** The name that PostgreSQL gives to a column with no alias. */
public final class ColumnNames {
  private static final String NONE = "?column?";

  private ColumnNames() {}

  /** The value tells the name of a subquery's column. */
  public static String of(Expression written, Expr value) {
    String own = own(written, value);
    return own == null ? fallback(written) : own;
  }

  /** A name that shows through a cast or a CASE around it. */
  private static @Nullable String own(Expression written, Expr value) {
    return switch (written) {
      case Expression.Reference(Name name, _) -> name.last();
      case Expression.FieldOf field -> field.name();
      case Expression.AllFields all -> own(all.row(), value);
      case Expression.Subscript subscript -> own(subscript.container(), value);
      case Expression.Call call ->
          Operations.isOperator(call.name().last()) ? null : call.name().last();
      case Expression.Cast cast -> own(cast.operand(), value);
      case Expression.Collate collated -> own(collated.operand(), value);
      case Expression.Case choice ->
          choice.otherwise() == null ? null : own(choice.otherwise(), value);
      case Expression.Exists _ -> "exists";
      case Expression.ArrayOf _, Expression.ArrayQuery _ -> "array";
      case Expression.Row _ -> "row";
      case Expression.Subquery(Query query, _) -> first(query.body(), value);
      default -> null;
    };
  }

  private static String fallback(Expression written) {
    return switch (written) {
      case Expression.Cast cast -> typeName(cast.type());
      case Expression.Subscript subscript -> fallback(subscript.container());
      case Expression.Collate collated -> fallback(collated.operand());
      case Expression.Case _ -> "case";
      default -> NONE;
    };
  }

  private static String typeName(TypeName type) {
    if (!type.members().isEmpty()) {
      return typeName(type.members().getFirst().type());
    }
    return type.name().startsWith("interval ") ? "interval" : type.name();
  }

  private static String first(QueryBody body, Expr value) {
    return switch (body) {
      case QueryBody.Nested(Query query, _) -> first(query.body(), value);
      case QueryBody.SetOperation operation -> first(operation.left(), value);
      case QueryBody.Values _ -> "column1";
      case QueryBody.Select select
          when select.items().getFirst() instanceof SelectItem.Value item ->
          item.alias() == null ? of(item.expression(), value) : item.alias();
      case QueryBody.Select _ ->
          Contents.of(value)
              .plans()
              .findFirst()
              .map(plan -> plan.columns().getFirst().name())
              .orElse(NONE);
    };
  }
}
