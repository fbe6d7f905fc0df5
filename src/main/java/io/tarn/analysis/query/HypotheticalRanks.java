package io.tarn.analysis.query;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Operations;
import io.tarn.syntax.tree.Ordering;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Writes {@code rank(values) WITHIN GROUP (ORDER BY keys)} and its like out as counts of rows. */
final class HypotheticalRanks {
  private static final Set<String> NAMES =
      Set.of("rank", "dense_rank", "percent_rank", "cume_dist");

  private final ExpressionBinder binder;
  private final Expression.Call call;
  private final Position position;

  HypotheticalRanks(ExpressionBinder binder, Expression.Call call) {
    this.binder = binder;
    this.call = call;
    this.position = call.position();
  }

  static boolean isOne(String name, Expression.Call call) {
    return NAMES.contains(name)
        && call.over() == null
        && !call.withinGroup().isEmpty()
        && !call.ordersInside();
  }

  Expr bind(String name) {
    if (call.arguments().size() != call.withinGroup().size()) {
      throw TypeError.ARGUMENT_COUNT.error(name, call.withinGroup().size());
    }
    if (binder.bindAll(call.arguments()).stream()
        .anyMatch(value -> binder.scope().hasAny(Contents.of(value).freeColumns()))) {
      throw GeneralError.UNSUPPORTED.error("a column as an argument of " + name + " WITHIN GROUP");
    }
    Expression all = count(truth(true), false);
    return binder.bind(
        switch (name) {
          case "rank" -> plusOne(count(comesFirst(false), false));
          case "dense_rank" -> plusOne(count(comesFirst(false), true));
          case "cume_dist" -> ratio(plusOne(count(comesFirst(true), false)), plusOne(all));
          default ->
              ratio(
                  count(comesFirst(false), false),
                  Expression.Call.of(Name.of("greatest", position), List.of(all, one())));
        });
  }

  /** Whether a row sorts before the values, or else ties with them if ties count. */
  private Expression comesFirst(boolean ties) {
    List<Expression.Case.When> deciding = new ArrayList<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      Ordering ordering = call.withinGroup().get(i);
      Expression key = ordering.key();
      Expression value = call.arguments().get(i);
      Expression ofNulls =
          new Expression.IsNull(binder.nullsFirst(ordering) ? key : value, position);
      Expression before = Operations.of(ordering.descending() ? ">" : "<", key, value, position);
      deciding.add(
          new Expression.Case.When(
              new Expression.Comparison(
                  Expression.Comparison.Operator.DISTINCT, key, value, position),
              new Expression.Or(List.of(ofNulls, before), position)));
    }
    return new Expression.Case(null, deciding, truth(ties), position);
  }

  private Expression count(Expression test, boolean distinct) {
    Expression keys =
        new Expression.Row(call.withinGroup().stream().map(Ordering::key).toList(), position);
    Expression filter =
        call.filter() == null ? test : new Expression.And(List.of(call.filter(), test), position);
    return new Expression.Call(
        Name.of("count", position),
        distinct ? List.of(keys) : List.of(),
        distinct,
        !distinct,
        Expression.Call.Nulls.UNSTATED,
        List.of(),
        false,
        filter,
        null,
        position);
  }

  private Expression ratio(Expression part, Expression whole) {
    return Operations.of(
        "/",
        new Expression.Cast(
            Expression.Cast.Kind.CAST,
            false,
            part,
            TypeName.of("float8", position),
            null,
            position),
        whole,
        position);
  }

  private Expression plusOne(Expression count) {
    return Operations.of("+", count, one(), position);
  }

  private Expression one() {
    return new Expression.Literal(Expression.Literal.Kind.INTEGER, "1", position);
  }

  private Expression truth(boolean value) {
    return new Expression.Literal(Expression.Literal.Kind.BOOLEAN, String.valueOf(value), position);
  }
}
