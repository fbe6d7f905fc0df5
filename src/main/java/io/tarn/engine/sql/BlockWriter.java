package io.tarn.engine.sql;

import io.tarn.engine.sql.Select.Clause;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Writes the nodes of a closed plan that all engines take alike, as SELECT blocks. */
public abstract class BlockWriter {
  /** Numbers rows in the order of their arrival. */
  protected static final Expr.Window ROW_NUMBER =
      new Expr.Window(
          Expr.Aggregate.of(AggregateFunction.ROW_NUMBER, Type.Int.INT64),
          List.of(),
          List.of(),
          null);

  private int aliases;

  public abstract Select select(Plan plan, Scope outer);

  protected abstract TermWriter terms();

  /** A whole query, whose items are made from each column's position and SQL. */
  protected final String query(
      Select rows, List<Column> columns, BiFunction<Integer, String, String> item) {
    Select select = new HashSet<>(columns).size() < columns.size() ? nest(rows) : rows;
    List<String> items = new ArrayList<>();
    for (String value : select.items(columns)) {
      items.add(item.apply(items.size(), value));
    }
    return select.sql(items);
  }

  public final String subquery(Plan plan, Scope outer) {
    Select select = select(plan, outer).unordered();
    return "(" + select.sql(select.items(plan.columns())) + ")";
  }

  public final String alias() {
    return "t_" + ++aliases;
  }

  /** Reads a source, and names its columns by position. */
  public final Select named(String source, List<Column> columns) {
    String alias = alias();
    String names = columns.isEmpty() ? "" : "(" + SqlText.list(columns, SqlText::name) + ")";
    return Select.from(source + " AS " + alias + names, alias, columns);
  }

  public final Select nest(Select select) {
    return select.nest(alias());
  }

  /** Returns a block that has no clause after the given one, and can give these their inputs. */
  protected final Select open(Select select, Clause latest, List<Expr> readers) {
    boolean fits =
        !select.isPast(latest)
            && (select.computed.isEmpty()
                || readers.stream()
                    .flatMap(reader -> Contents.of(reader).exprs())
                    .noneMatch(expr -> expr instanceof Column c && select.computed.contains(c)));
    return fits ? select : nest(select);
  }

  protected final Select filter(
      Plan input, Expr condition, Function<Scope, String> sql, Scope outer) {
    Select select = open(select(input, outer), Clause.WHERE, List.of(condition));
    select.conditions.add(sql.apply(outer.with(select.columns)));
    select.last = Clause.WHERE;
    return select;
  }

  protected final Select project(Plan.Project project, Scope outer) {
    List<Expr> readers = new ArrayList<>();
    for (Computed output : project.outputs()) {
      if (!output.column().equals(output.value())) {
        readers.add(output.value());
      }
    }
    Select input = select(project.input(), outer);
    // What is computed beside a LIMIT is computed for the rows that it drops too; and a block with
    // no GROUP BY clause needs its aggregates to stay one row.
    boolean merges =
        input.last != Clause.GROUP && (readers.isEmpty() || input.last != Clause.LIMIT);
    Select select = open(input, merges ? Clause.LIMIT : Clause.WHERE, readers);
    Scope scope = outer.with(select.columns);
    Set<Column> wasComputed = select.computed;
    select.columns = new LinkedHashMap<>();
    select.computed = new HashSet<>();
    for (Computed output : project.outputs()) {
      select.columns.put(output.column(), terms().write(output.value(), scope));
      if (!(output.value() instanceof Column source
          && scope.columns().containsKey(source)
          && !wasComputed.contains(source))) {
        select.computed.add(output.column());
      }
    }
    return select;
  }

  protected final Select join(Plan.Join join, String kind, Scope outer) {
    Select left = select(join.left(), outer).unordered();
    left = left.isBare() ? left : nest(left);
    Select right = select(join.right(), join.lateral() ? outer.with(left.columns) : outer);
    if (!right.unordered().isBare() || right.isJoin || join.lateral()) {
      right = nest(right);
    }
    String condition =
        terms().write(join.condition(), outer.with(left.columns).with(right.columns));
    left.from +=
        " "
            + kind
            + (join.lateral() ? " JOIN LATERAL " : " JOIN ")
            + right.from
            + " ON "
            + condition;
    left.isJoin = true;
    left.order = List.of();
    if (join.kind() != Plan.JoinKind.SEMI && join.kind() != Plan.JoinKind.ANTI) {
      left.columns.putAll(right.columns);
    }
    return left;
  }

  protected final Select aggregate(Plan.Aggregate aggregate, Scope outer) {
    List<Expr> readers = new ArrayList<>(aggregate.keys());
    aggregate.aggregates().forEach(call -> readers.add(call.value()));
    Select input = select(aggregate.input(), outer);
    boolean keepsOrder =
        aggregate.aggregates().stream()
            .anyMatch(call -> Windows.followsInput((Expr.Aggregate) call.value()));
    Select select = open(keepsOrder ? input : input.unordered(), Clause.WHERE, readers);
    if (!aggregate.groupingSets().isEmpty()) {
      // Two keys may be names for one input, and a set may hold only one of them.
      select = nest(select);
    }
    Map<Column, String> borrowed = outerInputs(readers, select, outer);
    if (!borrowed.isEmpty()) {
      borrowed.forEach(select::compute);
      select = nest(select);
    }
    Scope scope = outer.with(select.columns);
    select.grouping = grouping(aggregate, scope);
    select.columns = new LinkedHashMap<>();
    select.computed = new HashSet<>();
    for (Column key : aggregate.keys()) {
      select.columns.put(key, scope.sqlOf(key));
    }
    for (Computed call : aggregate.aggregates()) {
      select.compute(
          call.column(), terms().aggregate((Expr.Aggregate) call.value(), select.order, scope));
    }
    select.order = List.of();
    select.last = Clause.GROUP;
    return select;
  }

  /** An engine would take an aggregate of an outer query's columns to be that query's own. */
  private static Map<Column, String> outerInputs(List<Expr> readers, Select select, Scope outer) {
    Map<Column, String> borrowed = new LinkedHashMap<>();
    if (outer.outer() != null) {
      for (Expr reader : readers) {
        for (Column column : Contents.of(reader).freeColumns()) {
          if (!select.columns.containsKey(column)) {
            borrowed.put(column, outer.sqlOf(column));
          }
        }
      }
    }
    return borrowed;
  }

  private static String grouping(Plan.Aggregate aggregate, Scope scope) {
    if (!aggregate.groupingSets().isEmpty()) {
      return " GROUP BY GROUPING SETS ("
          + SqlText.list(
              aggregate.groupingSets(), set -> "(" + SqlText.list(set, scope::sqlOf) + ")")
          + ")";
    }
    return aggregate.keys().isEmpty()
        ? ""
        : " GROUP BY " + SqlText.list(aggregate.keys(), scope::sqlOf);
  }

  protected final Select window(Plan.Window window, Scope outer) {
    List<Expr> readers = window.functions().stream().map(Computed::value).toList();
    boolean keepsOrder =
        readers.stream().allMatch(function -> ((Expr.Window) function).order().isEmpty());
    Select input = select(window.input(), outer);
    Select select = open(keepsOrder ? input : input.unordered(), Clause.WHERE, readers);
    Scope scope = outer.with(select.columns);
    for (Computed function : window.functions()) {
      select.compute(
          function.column(), terms().window((Expr.Window) function.value(), select.order, scope));
    }
    select.order = keepsOrder ? select.order : List.of();
    select.last = Clause.WINDOW;
    return select;
  }

  protected final Select sort(Plan.Sort sort, Scope outer) {
    List<Expr> readers = sort.keys().stream().map(SortKey::value).toList();
    Select input = select(sort.input(), outer).unordered();
    Select select = open(input, input.last == Clause.GROUP ? Clause.WHERE : Clause.WINDOW, readers);
    select.order = terms().keys(sort.keys(), outer.with(select.columns));
    return select;
  }

  protected final String union(List<Plan> inputs, Scope outer) {
    return SqlText.balanced(
        inputs.stream().map(input -> subquery(input, outer)).toList(), " UNION ALL ");
  }
}
