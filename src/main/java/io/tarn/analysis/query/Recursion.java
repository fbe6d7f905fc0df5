package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.ClauseError;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Binds an entry of WITH RECURSIVE by the standard's rules: one UNION, whose right side reads the
 * turn before.
 */
final class Recursion {
  private final Context context;
  private final Query.CommonTable definition;
  private final Scope scope;
  private final Function<List<Column>, Range> naming;
  private final long id = Column.fresh("", Type.Int.INT64).id();
  private final Traversal traversal;
  private @Nullable Plan anchor;

  /** The range gives the entry's names to its columns. */
  Recursion(
      Context context,
      Query.CommonTable definition,
      Scope scope,
      Function<List<Column>, Range> naming) {
    this.context = context;
    this.definition = definition;
    this.scope = scope;
    this.naming = naming;
    this.traversal = new Traversal(context, definition);
  }

  /** The places where a part of a query reads a name, unless a WITH inside it hides that. */
  static List<FromItem.Named> uses(Object part, String name) {
    List<FromItem.Named> uses = new ArrayList<>(Nodes.within(part, FromItem.Named.class));
    uses.removeIf(table -> !table.name().parts().equals(List.of(name)));
    for (Query inner : uses.isEmpty() ? List.<Query>of() : Nodes.within(part, Query.class)) {
      int place = inner.with().stream().map(Query.CommonTable::name).toList().indexOf(name);
      if (place >= 0) {
        int first = inner.with().getFirst().recursive() ? 0 : place + 1;
        uses.removeAll(
            Nodes.within(
                List.of(inner.with().subList(first, inner.with().size()), inner.body()),
                FromItem.Named.class));
      }
    }
    return uses;
  }

  /** Puts the entries of one WITH RECURSIVE after those that they read. */
  static List<Query.CommonTable> inOrderOfUse(List<Query.CommonTable> entries) {
    Map<String, Set<String>> needs = new HashMap<>();
    entries.forEach(entry -> needs.put(entry.name(), namesReadBy(entry)));
    List<Query.CommonTable> waiting = new ArrayList<>(entries);
    List<Query.CommonTable> ordered = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Query.CommonTable next =
          waiting.stream()
              .filter(entry ->
                  Collections.disjoint(needs.keySet(), needs.getOrDefault(entry.name(), Set.of())))
              .findFirst()
              .orElseThrow(() ->
                  ClauseError.NOT_IMPLEMENTED
                      .error("mutual recursion between WITH items")
                      .at(waiting.getFirst().position()));
      needs.remove(next.name());
      waiting.remove(next);
      ordered.add(next);
    }
    return ordered;
  }

  private static Set<String> namesReadBy(Query.CommonTable entry) {
    return Nodes.within(entry.query(), FromItem.Named.class).stream()
        .map(table -> table.name().last())
        .distinct()
        .filter(name -> !name.equals(entry.name()) && !uses(entry.query(), name).isEmpty())
        .collect(Collectors.toSet());
  }

  Plan bind() {
    Query query = definition.query();
    if (!(query.body() instanceof QueryBody.SetOperation union)
        || union.operator() != QueryBody.SetOperation.Operator.UNION) {
      throw QueryError.RECURSION_WITHOUT_UNION.error(definition.name()).at(definition.position());
    }
    check(query, union);
    QueryBinder queries = new QueryBinder(context);
    Scope inner =
        CommonTables.declare(
            context,
            query.with(),
            List.of(),
            scope.with(context, definition.name(), new CommonTable.Itself(this::previousRows)));
    Plan own = queries.typeNulls(queries.body(union.left(), inner));
    Plan first = traversal.first(own, naming.apply(own.columns()));
    anchor = first;
    Plan carried = queries.body(traversal.carrying(union.right()), inner);
    if (aggregatesPreviousRows(carried)) {
      throw ClauseError.RECURSION_AGGREGATED.error().at(union.right().position());
    }
    Plan fitted = fit(carried, first.columns());
    Plan step =
        traversal.next(fitted, naming.apply(fitted.columns().subList(0, own.columns().size())));
    return loop(first, step, !union.all());
  }

  private Plan loop(Plan first, Plan step, boolean distinct) {
    Plan start = distinct ? withKeys(first) : first;
    List<Column> columns = start.columns().stream().map(Column::copy).toList();
    List<Column> own = columns.subList(0, first.columns().size());
    if (own.size() == columns.size()) {
      return new Plan.Recursive(id, columns, first, step, distinct, List.of());
    }
    List<Column> uncompared = own.stream().filter(this::needsKey).toList();
    return Plan.select(
        new Plan.Recursive(id, columns, start, withKeys(step), true, uncompared), own);
  }

  /** Adds a key for each column whose equal values may be written differently, as 1.0 and 1.00. */
  private Plan withKeys(Plan rows) {
    List<Computed> keys =
        rows.columns().stream()
            .filter(this::needsKey)
            .map(column -> Computed.fresh("", context.rules().equalityKey(column)))
            .toList();
    return keys.isEmpty() ? rows : Plan.extend(rows, keys);
  }

  private boolean needsKey(Column column) {
    return !context.rules().equalityKey(column).equals(column);
  }

  private Input previousRows() {
    if (anchor == null) {
      throw ClauseError.RECURSION_MISPLACED.error(definition.name(), "its non-recursive term");
    }
    List<Column> columns = anchor.columns().stream().map(Column::copy).toList();
    int own = columns.size() - traversal.width();
    Range range = naming.apply(columns.subList(0, own));
    List<Range.Field> fields = new ArrayList<>(range.fields());
    columns
        .subList(own, columns.size())
        .forEach(
            column -> fields.add(new Range.Field(column.name(), column, Range.Visibility.NAMED)));
    return new Input(
        new Plan.PreviousRows(id, columns), new Range(range.path(), fields, Range.Methods.NONE));
  }

  /** An aggregate with no keys gives a row even for none, so the turns would never end. */
  private boolean aggregatesPreviousRows(Plan step) {
    return Contents.of(step)
        .plans()
        .anyMatch(part ->
            part instanceof Plan.Aggregate groups
                && groups.keys().isEmpty()
                && Contents.of(groups)
                    .plans()
                    .anyMatch(below -> below instanceof Plan.PreviousRows rows && rows.id() == id));
  }

  private Plan fit(Plan step, List<Column> wanted) {
    if (step.columns().size() != wanted.size()) {
      throw QueryError.SET_WIDTHS_DIFFER.error("UNION").at(definition.position());
    }
    TypeRules rules = context.rules();
    Plan.Project rows = SetOperations.projection(step);
    List<Computed> outputs = new ArrayList<>();
    for (Column column : wanted) {
      Expr value = rows.outputs().get(outputs.size()).value();
      Type overall = rules.commonType(List.of(column, value));
      if (!rules.declarationOf(overall).equals(rules.declarationOf(column.type()))) {
        throw ClauseError.RECURSION_WIDENS
            .error(
                definition.name(),
                outputs.size() + 1,
                rules.declarationOf(column.type()),
                rules.declarationOf(overall))
            .withHint("Cast the output of the non-recursive term to the correct type.")
            .at(definition.position());
      }
      outputs.add(
          Computed.fresh(
              column.name(), rules.convert(value, column.type(), TypeRules.Conversion.IMPLICIT)));
    }
    return new Plan.Project(rows.input(), outputs);
  }

  private void check(Query query, QueryBody.SetOperation union) {
    if (!query.orderBy().isEmpty() || query.offset() != null || query.fetch() != null) {
      String clause =
          !query.orderBy().isEmpty() ? "ORDER BY" : query.offset() != null ? "OFFSET" : "LIMIT";
      throw ClauseError.NOT_IMPLEMENTED
          .error(clause + " in a recursive query")
          .at(query.position());
    }
    RowLocks.refuse(query, "a recursive query");
    List<FromItem.Named> uses = uses(union.right(), definition.name());
    if (uses.size() > 1) {
      throw QueryError.RECURSION_REPEATED.error(definition.name()).at(uses.getLast().position());
    }
    for (FromItem.Named use : uses) {
      Nodes.within(union.right()).forEach(node -> checkPlace(node, use));
    }
  }

  /** A turn must add rows for the rows that it reads, and never for those that are missing. */
  private void checkPlace(Record node, FromItem.Named use) {
    Predicate<Object> holds = part -> Nodes.within(part).contains(use);
    String place =
        switch (node) {
          case Expression inner when holds.test(inner) -> "a subquery";
          case FromItem.Join join
              when ((join.kind() == FromItem.Join.Kind.LEFT
                          || join.kind() == FromItem.Join.Kind.FULL)
                      && holds.test(join.right()))
                  || ((join.kind() == FromItem.Join.Kind.RIGHT
                          || join.kind() == FromItem.Join.Kind.FULL)
                      && holds.test(join.left())) ->
              "an outer join";
          case QueryBody.SetOperation(var operator, boolean all, _, QueryBody right, _)
              when operator != QueryBody.SetOperation.Operator.UNION
                  && (all
                      ? holds.test(node)
                      : operator == QueryBody.SetOperation.Operator.EXCEPT && holds.test(right)) ->
              operator.name();
          default -> null;
        };
    if (place != null) {
      throw ClauseError.RECURSION_MISPLACED.error(definition.name(), place).at(use.position());
    }
  }
}
