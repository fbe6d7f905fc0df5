package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.LetterCase;
import io.tarn.analysis.Names;
import io.tarn.ir.error.ClauseError;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Grouping;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Ordering;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Binds the keys of GROUP BY, ORDER BY and DISTINCT ON, which may stand for entries of the select
 * list.
 */
final class SelectKeys {
  private final Context context;
  private SelectList list;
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

  /** The select list, in which {@link #group} may have told equal entries apart. */
  SelectList list() {
    return list;
  }

  void group(
      List<Grouping> elements, Aggregation aggregation, Scope scope, RowFunctions functions) {
    Map<Expression, Expr> values = new HashMap<>();
    List<Expression> keys = new ArrayList<>();
    Function<Expression, Expr> binder =
        key -> {
          keys.add(key);
          return aggregation.expandFor(grouping(key, scope, functions), functions.sets());
        };
    GroupingSets.expand(elements, key -> values.computeIfAbsent(key, binder));
    if (standard && !elements.stream().allMatch(Grouping.Keys.class::isInstance)) {
      separateEqualEntries(keys, values, aggregation, scope);
    }
    aggregation.groupBy(elements, key -> Objects.requireNonNull(values.get(key)));
  }

  /**
   * In PostgreSQL each entry of the list that GROUP BY names is a key of its own, even if another
   * has the same expression. Elsewhere that expression means the first of them in the list, and in
   * GROUPING the first in GROUP BY.
   */
  private void separateEqualEntries(
      List<Expression> keys, Map<Expression, Expr> values, Aggregation aggregation, Scope scope) {
    List<SelectList.Item> items = new ArrayList<>(list.items());
    List<Integer> entries =
        keys.stream()
            .map(key -> entryOf(key, Objects.requireNonNull(values.get(key)), scope))
            .toList();
    Set<Expr> seen = new HashSet<>();
    for (int entry : entries.stream().filter(each -> each >= 0).distinct().sorted().toList()) {
      SelectList.Item item = items.get(entry);
      if (!seen.add(item.value())) {
        items.set(
            entry,
            new SelectList.Item(item.name(), aggregation.twin(item.value()), item.position()));
      }
    }
    for (int i = 0; i < keys.size(); i++) {
      int entry = entries.get(i);
      if (entry >= 0) {
        values.put(keys.get(i), items.get(entry).value());
        aggregation.reportOn(list.items().get(entry).value(), items.get(entry).value());
      }
    }
    list = new SelectList(items);
  }

  /** The place of a grouping key in the list; -1 if it has none. */
  private int entryOf(Expression key, Expr value, Scope scope) {
    List<SelectList.Item> items = list.items();
    int ordinal = SelectList.ordinal(key, items.size(), "GROUP BY");
    if (ordinal >= 0) {
      return ordinal;
    }
    if (key instanceof Expression.Reference(Name name, _)
        && name.qualifier().isEmpty()
        && !isColumn(key, scope)) {
      List<SelectList.Item> named = Names.matching(items, SelectList.Item::name, name.last());
      if (!named.isEmpty()) {
        return items.indexOf(named.getFirst());
      }
    }
    return items.stream().map(SelectList.Item::value).toList().indexOf(value);
  }

  /** In PostgreSQL a bare name in GROUP BY is an alias only if no column of FROM has it. */
  private boolean isColumn(Expression key, Scope scope) {
    return standard
        && key instanceof Expression.Reference(Name name, _)
        && Scope.EMPTY.nested(scope.ranges()).findExactlyFirst(name, () -> isAlias(name)) != null;
  }

  private boolean isAlias(Name name) {
    return name.qualifier().isEmpty()
        && list.items().stream().anyMatch(item -> item.name().equals(name.last()));
  }

  private Expr grouping(Expression key, Scope scope, RowFunctions rowFunctions) {
    boolean usesList = standard || context.has(Language.Trait.GROUPS_BY_SELECT_LIST);
    Expr listed = usesList && !isColumn(key, scope) ? listed(key, "GROUP BY") : null;
    ExpressionBinder binder = new ExpressionBinder(context, scope).in("GROUP BY");
    Expr value =
        listed == null ? (standard ? binder.with(rowFunctions) : binder).bind(key) : listed;
    if (rowFunctions.computes(value)) {
      throw QueryError.MISPLACED_WINDOW.error("GROUP BY").at(key.position());
    }
    if (!usesList
        && !context.has(Language.Trait.LOOSE_KEYS)
        && Contents.of(value).freeColumns().isEmpty()) {
      throw QueryError.CONSTANT_GROUPING.error().at(key.position());
    }
    return value;
  }

  /** A binder that sees the list's aliases, where a dialect lets expressions use them. */
  ExpressionBinder seeingAliases(ExpressionBinder binder) {
    return context.has(Language.Trait.GROUPS_BY_SELECT_LIST)
            || context.has(Language.Trait.LOOSE_KEYS)
        ? binder.withAliases(list)
        : binder;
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
    if (!isOnlyAColumn(key, binder.scope()) && listed(key, clause) instanceof Expr listed) {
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

  /** A column of exactly a key's name comes before an entry that has it in another case. */
  private boolean isOnlyAColumn(Expression key, Scope scope) {
    if (!LetterCase.counts(context)
        || !(key instanceof Expression.Reference(Name name, _))
        || !name.qualifier().isEmpty()
        || isAlias(name)
        || !scope.hasExactly(name)) {
      return false;
    }
    Names.matching(list.items(), SelectList.Item::name, name.last())
        .forEach(item -> LetterCase.requireDistinct(name.last(), item.name(), name.position()));
    return true;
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
