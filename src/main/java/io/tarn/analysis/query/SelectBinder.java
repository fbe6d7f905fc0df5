package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.Variables;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.program.Command;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Grouping;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Binds one SELECT, in SQL's order: FROM, WHERE, grouping, windows, the list, DISTINCT, ORDER BY,
 * limits.
 */
final class SelectBinder {
  private final Context context;
  private final QueryBody.Select select;
  private final Query query;
  private final Scope outer;

  /**
   * A bound SELECT.
   *
   * @param order its ORDER BY over the columns of {@code ordered}
   * @param ordered the rows before the columns that only ORDER BY needs are dropped
   * @param assignments those of {@code SELECT @variable = …}, over the plan's columns
   * @param tables under FOR JSON and FOR XML, the name of the table of each of the plan's columns;
   *     empty for a computed one
   */
  record Selected(
      Plan plan,
      Plan ordered,
      List<SortKey> order,
      List<Command.Assign> assignments,
      List<String> tables) {}

  SelectBinder(Context context, QueryBody.Select select, Query query, Scope outer) {
    this.context = context;
    this.select = select;
    this.query = query;
    this.outer = outer;
  }

  Selected bind() {
    Input from = RowLocks.apply(new FromBinder(context).bind(select.from(), outer), query.locks());
    Scope scope = outer.nested(from.ranges());
    Plan rows = from.plan();
    Expr where =
        select.where() == null
            ? null
            : new ExpressionBinder(context, scope).in("WHERE").condition(select.where(), "WHERE");
    boolean keepsAllGroups = select.groupBy().stream().anyMatch(Grouping.All.class::isInstance);
    rows = where == null || keepsAllGroups ? rows : new Plan.Filter(rows, where);
    Aggregation aggregation = new Aggregation(context.rules(), scope, rows);
    if (where != null && keepsAllGroups) {
      aggregation.countOnly(where);
    }
    RowFunctions rowFunctions = new RowFunctions(select.windows()).allowingSets(true);
    ExpressionBinder grouped = new ExpressionBinder(context, scope.aggregating(aggregation));
    ExpressionBinder windowed = grouped.with(rowFunctions);
    SelectList list = SelectList.bind(select.items(), windowed);
    SelectKeys keys = new SelectKeys(context, list);
    aggregation.groupBy(
        select.groupBy(),
        key -> aggregation.expandFor(keys.grouping(key, scope, rowFunctions), rowFunctions.sets()));
    if (context.has(Language.Trait.STANDARD_KEYS)) {
      aggregation.followPrimaryKeys();
    }
    Expr having =
        select.having() == null
            ? null
            : keys.seeingAliases(grouped).in("HAVING").condition(select.having(), "HAVING");
    if (context.has(Language.Trait.NO_EMPTY_GROUPS)) {
      having = aggregation.withRows(having);
    }
    SelectKeys.Order order = keys.order(query.orderBy(), select.distinctOn(), windowed);

    if (having != null) {
      aggregation.requireGroups();
    }
    List<SelectList.Item> items =
        list.items().stream()
            .map(item ->
                new SelectList.Item(
                    item.name(),
                    aggregation.over(item.value(), QueryError.NOT_GROUPED, item.position()),
                    item.position()))
            .toList();
    Expr groupFilter =
        having == null
            ? null
            : aggregation.over(having, QueryError.NOT_GROUPED_IN_HAVING, select.position());
    checkLocks(aggregation, rowFunctions);
    SelectKeys.Order sorted =
        order.withValues(value ->
            aggregation.over(
                value,
                QueryError.NOT_GROUPED_IN_ORDER,
                order.orderings().getFirst().key().position()));
    rowFunctions.regroup(
        value -> aggregation.over(value, QueryError.NOT_GROUPED, select.position()));

    rows =
        groupFilter == null ? aggregation.plan() : new Plan.Filter(aggregation.plan(), groupFilter);
    List<String> tables =
        query.format() == null
            ? List.of()
            : list.items().stream().map(item -> tableOf(item.value(), scope)).toList();
    if (sortsBeforeSets(sorted, rowFunctions.sets())) {
      List<SortKey> early =
          IntStream.range(0, sorted.values().size())
              .mapToObj(i -> windowed.sortKey(sorted.values().get(i), sorted.orderings().get(i)))
              .toList();
      return finish(
          rowFunctions.addTo(
              rows, all -> new Plan.Sort(firstOfEach(all, early, sorted.distinct()), early)),
          new SelectList(items),
          new SelectKeys.Order(List.of(), List.of(), 0),
          windowed,
          tables);
    }
    rows = rowFunctions.addTo(rows);
    return Tally.of(rows, items.stream().map(SelectList.Item::value).toList(), select.top() != null)
            instanceof Tally tally
        ? finish(
            tally.rows(),
            new SelectList(items),
            sorted.withValues(tally::sortValue),
            windowed,
            tables)
        : finish(rows, new SelectList(items), sorted, windowed, tables);
  }

  /** As in PostgreSQL, where the members of each row's set then stay together and in order. */
  private boolean sortsBeforeSets(SelectKeys.Order order, SetCalls sets) {
    return !sets.isEmpty()
        && !select.distinct()
        && !order.values().isEmpty()
        && !query.withTies()
        && order.values().stream().noneMatch(sets::feeds);
  }

  private void checkLocks(Aggregation aggregation, RowFunctions rowFunctions) {
    if (select.distinct() || !select.distinctOn().isEmpty()) {
      RowLocks.refuse(query, "DISTINCT clause");
    } else if (aggregation.isGrouped()) {
      RowLocks.refuse(
          query, select.groupBy().isEmpty() ? "aggregate functions" : "GROUP BY clause");
    } else if (rowFunctions.hasWindows()) {
      RowLocks.refuse(query, "window functions");
    }
  }

  private Selected finish(
      Plan rows,
      SelectList list,
      SelectKeys.Order sorting,
      ExpressionBinder binder,
      List<String> tables) {
    List<Command.Assign> assignments = new ArrayList<>();
    List<Computed> outputs =
        new ArrayList<>(
            select.items().stream().anyMatch(SelectItem.Assignment.class::isInstance)
                ? assign(list, rows, assignments)
                : list.outputs());
    int width = outputs.size();
    List<Integer> sortIndexes = new ArrayList<>();
    for (Expr value : sorting.values()) {
      int index = outputs.stream().map(Computed::value).toList().indexOf(value);
      if (index < 0 && select.distinct()) {
        throw QueryError.ORDER_NOT_IN_DISTINCT
            .error()
            .at(query.orderBy().get(sortIndexes.size()).key().position());
      }
      sortIndexes.add(index < 0 ? outputs.size() : index);
      if (index < 0) {
        outputs.add(Computed.fresh("", value));
      }
    }
    Plan projected = new Plan.Project(rows, outputs);
    Plan result = select.distinct() ? Aggregation.distinct(context.rules(), projected) : projected;
    List<Column> columns = result.columns();
    List<SortKey> order =
        IntStream.range(0, sortIndexes.size())
            .mapToObj(
                i -> binder.sortKey(columns.get(sortIndexes.get(i)), sorting.orderings().get(i)))
            .toList();
    Plan ordered =
        new Limits(context, outer)
            .apply(firstOfEach(result, order, sorting.distinct()), order, query, select.top());

    Map<Column, Column> moved = new HashMap<>();
    IntStream.range(0, width).forEach(i -> moved.put(outputs.get(i).column(), columns.get(i)));
    Rewriter rewriter = Rewriter.substituting(moved);
    return new Selected(
        Plan.select(ordered, columns.subList(0, width)),
        ordered,
        order,
        assignments.stream()
            .map(each -> new Command.Assign(each.slot(), rewriter.expr(each.value()), false))
            .toList(),
        tables);
  }

  /** DISTINCT ON keeps the first of the rows that agree in the first keys of the order. */
  private static Plan firstOfEach(Plan rows, List<SortKey> order, int keys) {
    if (keys == 0) {
      return rows;
    }
    Computed place =
        Computed.fresh(
            "",
            new Expr.Window(
                Expr.Aggregate.of(AggregateFunction.ROW_NUMBER, Type.Int.INT64),
                order.subList(0, keys).stream().map(SortKey::value).toList(),
                order.subList(keys, order.size()),
                null));
    return new Plan.Filter(
        new Plan.Window(rows, List.of(place)),
        new Expr.Compare(Comparison.EQUAL, place.column(), Expr.bigint(1)));
  }

  /**
   * A value that reads an assigned variable, as in {@code @list = @list + name}, must see what the
   * row before left there. So the query gives only its columns, and the runtime works it out.
   */
  private List<Computed> assign(SelectList list, Plan rows, List<Command.Assign> assignments) {
    List<Variables.Slot> slots =
        list.items().stream()
            .map(item -> context.variables().assignable(item.name(), item.position()))
            .toList();
    Set<Integer> assigned = slots.stream().map(Variables.Slot::index).collect(Collectors.toSet());
    List<Computed> outputs = new ArrayList<>();
    for (SelectList.Item item : list.items()) {
      Contents contents = Contents.of(item.value());
      boolean sequential =
          contents
              .exprs()
              .anyMatch(part ->
                  part instanceof Expr.Variable variable && assigned.contains(variable.slot()));
      Map<Expr, Column> fetched = new HashMap<>();
      for (Expr part :
          sequential
              ? contents.freeColumns().stream().filter(rows.columns()::contains).toList()
              : List.of(item.value())) {
        outputs.add(Computed.fresh("", part));
        fetched.put(part, outputs.getLast().column());
      }
      Expr value =
          sequential
              ? Rewriter.substituting(fetched).expr(item.value())
              : outputs.getLast().column();
      Variables.Slot slot = slots.get(assignments.size());
      assignments.add(
          new Command.Assign(
              slot.index(),
              ExpressionBinder.at(item.position(), () -> slot.fit(context.rules(), value)),
              false));
    }
    return outputs.isEmpty() ? List.of(Computed.fresh("", Expr.TRUE)) : outputs;
  }

  private String tableOf(Expr value, Scope scope) {
    return scope.ranges().stream()
        .filter(range -> range.fields().stream().anyMatch(field -> field.column().equals(value)))
        .map(this::writtenName)
        .findFirst()
        .orElse("");
  }

  private String writtenName(Range range) {
    return Nodes.within(select.from(), FromItem.Named.class).stream()
        .filter(table -> table.alias() == null && range.isNamed(table.name().parts()))
        .map(table -> table.name().toString())
        .findFirst()
        .orElse(String.join(".", range.path()));
  }
}
