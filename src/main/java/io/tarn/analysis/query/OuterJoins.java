package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.ir.error.StatementError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Binds a FROM clause whose WHERE marks the columns of optional tables with {@code (+)}. */
final class OuterJoins {
  private final Context context;
  private final Scope outer;
  private final List<Input> tables = new ArrayList<>();

  /** The marked conditions of each optional table, by its place in FROM. */
  private final Map<Integer, List<Expr>> conditions = new TreeMap<>();

  OuterJoins(Context context, Scope outer) {
    this.context = context;
    this.outer = outer;
  }

  private static List<Expression.Marked> marks(Expression condition) {
    return Nodes.outsideQueries(condition, Expression.Marked.class).stream()
        .filter(each -> each.mark() == Expression.Marked.Mark.OUTER_JOIN)
        .toList();
  }

  /** Takes the conditions that it applies out of the list. */
  Input bind(List<FromItem> items, List<Expression> where) {
    FromBinder binder = new FromBinder(context);
    List<Expression> marked = where.stream().filter(each -> !marks(each).isEmpty()).toList();
    if (marked.isEmpty()) {
      return binder.bind(items, outer);
    } else if (items.stream().anyMatch(FromItem.Join.class::isInstance)) {
      throw StatementError.OUTER_JOIN_BESIDE_ANSI.error().at(marked.getFirst().position());
    }
    where.removeAll(marked);
    List<Range> ranges = List.of();
    for (FromItem item : items) {
      tables.add(binder.bind(item, outer, ranges));
      ranges =
          FromBinder.together(new Input(Plan.ONE_ROW, ranges), tables.getLast(), item.position());
    }
    for (Expression condition : marked) {
      add(condition, ranges);
    }
    return new Input(ExpressionBinder.at(marked.getFirst().position(), this::joined), ranges);
  }

  private void add(Expression condition, List<Range> ranges) {
    Scope own = Scope.EMPTY.nested(ranges);
    List<Range.Field> fields = new ArrayList<>();
    for (Expression.Marked mark : marks(condition)) {
      Name column = ((Expression.Reference) mark.operands().getFirst()).name();
      fields.add(FilteredRows.hidden(mark.key(), own.require(column)));
    }
    Set<Integer> optional = tablesOf(fields.stream().map(Range.Field::column).toList());
    if (optional.size() != 1) {
      throw StatementError.TWO_OUTER_JOINED.error().at(condition.position());
    }
    conditions
        .computeIfAbsent(optional.iterator().next(), _ -> new ArrayList<>())
        .add(
            new ExpressionBinder(context, outer.nested(FilteredRows.adding(ranges, fields)))
                .in("WHERE")
                .condition(condition));
  }

  private Set<Integer> tablesOf(Collection<Column> columns) {
    return IntStream.range(0, tables.size())
        .filter(i -> !Collections.disjoint(tables.get(i).plan().columns(), columns))
        .boxed()
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** The other tables that a table's marked conditions read. */
  private Set<Integer> partners(int table) {
    Set<Integer> read = tablesOf(Contents.of(on(table)).freeColumns());
    read.remove(table);
    return read;
  }

  private Expr on(int table) {
    return Expr.and(conditions.getOrDefault(table, List.of()));
  }

  /** A table comes after those that it needs. Marks that join it to no other mean nothing. */
  private Plan joined() {
    List<Integer> waiting =
        IntStream.range(0, tables.size())
            .boxed()
            .sorted(Comparator.comparing(table -> !partners(table).isEmpty()))
            .collect(Collectors.toCollection(ArrayList::new));
    Plan rows = Plan.ONE_ROW;
    while (!waiting.isEmpty()) {
      Integer next =
          waiting.stream()
              .filter(table -> Collections.disjoint(partners(table), waiting))
              .filter(table -> Collections.disjoint(lookedAt(table), waiting))
              .findFirst()
              .orElseThrow(StatementError.OUTER_JOIN_CYCLE::error);
      rows = waiting.size() == tables.size() ? first(next) : join(rows, next);
      waiting.removeIf(next::equals);
    }
    return rows;
  }

  private Set<Integer> lookedAt(int table) {
    return tablesOf(Contents.of(tables.get(table).plan()).freeColumns());
  }

  private Plan first(int table) {
    Plan rows = tables.get(table).plan();
    return conditions.containsKey(table) ? new Plan.Filter(rows, on(table)) : rows;
  }

  private Plan join(Plan left, int table) {
    return new Plan.Join(
        partners(table).isEmpty() ? Plan.JoinKind.INNER : Plan.JoinKind.LEFT,
        left,
        tables.get(table).plan(),
        on(table),
        !lookedAt(table).isEmpty());
  }
}
