package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.Names;
import io.tarn.ir.error.ClauseError;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Binds the keys of GROUP BY, ORDER BY and DISTINCT ON, which may stand for entries of the select
 * list.
 */
final class SelectKeys {
  private final Context context;
  private final SelectList list;
  private final boolean standard;

  /**
   * What a SELECT sorts by.
   *
   * @param distinct how many of the first keys are those of DISTINCT ON
   */
  record Order(List<Ordering> orderings, List<Expr> values, int distinct) {
    Order withValues(Function<Expr, Expr> change) {
      return new Order(orderings, values.stream().map(change).toList(), distinct);
    }
  }

  SelectKeys(Context context, SelectList list) {
    this.context = context;
    this.list = list;
    this.standard = context.has(Language.Trait.STANDARD_KEYS);
  }

  /** In PostgreSQL a bare name here is an alias only if no column of the FROM clause has it. */
  Expr grouping(Expression key, Scope scope, RowFunctions rowFunctions) {
    boolean usesList = standard || context.has(Language.Trait.GROUPS_BY_SELECT_LIST);
    boolean isColumn =
        standard
            && key instanceof Expression.Reference(Name name, _)
            && Scope.EMPTY.nested(scope.ranges()).find(name) != null;
    Expr listed = usesList && !isColumn ? listed(key, "GROUP BY") : null;
    ExpressionBinder binder = new ExpressionBinder(context, scope).in("GROUP BY");
    Expr value =
        listed == null ? (standard ? binder.with(rowFunctions) : binder).bind(key) : listed;
    if (rowFunctions.computes(value)) {
      throw QueryError.MISPLACED_WINDOW.error("GROUP BY").at(key.position());
    }
    if (!usesList && Contents.of(value).freeColumns().isEmpty()) {
      throw QueryError.CONSTANT_GROUPING.error().at(key.position());
    }
    return value;
  }

  /** A binder that sees the list's aliases, where a dialect lets expressions use them. */
  ExpressionBinder seeingAliases(ExpressionBinder binder) {
    return context.has(Language.Trait.GROUPS_BY_SELECT_LIST) ? binder.withAliases(list) : binder;
  }

  /** The keys of DISTINCT ON come first in the order, whether or not ORDER BY names them. */
  Order order(List<Ordering> orderBy, List<Expression> distinctOn, ExpressionBinder binder) {
    List<Ordering> orderings = new ArrayList<>(orderBy);
    List<Expr> values =
        new ArrayList<>(
            orderBy.stream().map(key -> sorting(key.key(), "ORDER BY", binder)).toList());
    List<Expr> distinct =
        distinctOn.stream().map(key -> sorting(key, "DISTINCT ON", binder)).toList();
    for (int i = 0; i < distinct.size(); i++) {
      if (!values.contains(distinct.get(i))) {
        values.add(distinct.get(i));
        orderings.add(new Ordering(distinctOn.get(i), false, Ordering.Nulls.UNSTATED));
      }
    }
    List<Expr> leading = values.stream().takeWhile(distinct::contains).toList();
    if (!leading.containsAll(distinct)) {
      throw ClauseError.DISTINCT_ON_OUT_OF_ORDER.error().at(distinctOn.getFirst().position());
    }
    return new Order(orderings, values, leading.size());
  }

  private Expr sorting(Expression key, String clause, ExpressionBinder binder) {
    if (listed(key, clause) instanceof Expr listed) {
      return listed;
    }
    return !standard
            && key
                instanceof
                Expression.Collate(Expression.Reference(Name name, _), String collation, _)
            && list.named(name) instanceof Expr value
        ? context.rules().collate(value, collation)
        : seeingAliases(binder).bind(key);
  }

  /** The entry of the list that a key stands for by position or by name, if it does. */
  private @Nullable Expr listed(Expression key, String clause) {
    if (standard
        && key instanceof Expression.Literal literal
        && literal.kind() != Expression.Literal.Kind.INTEGER) {
      throw ClauseError.CONSTANT_KEY.error(clause).at(key.position());
    }
    int index = SelectList.ordinal(key, list.items().size(), clause);
    if (index >= 0) {
      return list.items().get(index).value();
    } else if (!(key instanceof Expression.Reference(Name name, _))
        || !name.qualifier().isEmpty()) {
      return null;
    } else {
      return standard ? exactly(name, clause) : list.named(name);
    }
  }

  private @Nullable Expr exactly(Name name, String clause) {
    List<Expr> matches =
        Names.matching(list.items(), SelectList.Item::name, name.last()).stream()
            .map(SelectList.Item::value)
            .distinct()
            .toList();
    if (matches.size() > 1) {
      throw ClauseError.AMBIGUOUS_KEY.error(clause, name.last()).at(name.position());
    }
    return matches.isEmpty() ? null : matches.getFirst();
  }
}
