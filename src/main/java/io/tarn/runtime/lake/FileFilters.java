package io.tarn.runtime.lake;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a plan asks of each scan's files alone: the conditions on a table's columns, or on
 * {@code filepath()} and {@code filename()}, wherever they stand above it. The plan keeps them, so
 * missing one costs only time.
 */
final class FileFilters extends Rewriter {
  private final IdentityHashMap<Plan, Demand> demands = new IdentityHashMap<>();
  private final Set<Column> used = new HashSet<>();
  private final Set<Column> ofRecords = new HashSet<>();
  private Demand above = Demand.NONE;

  /**
   * What the plan above needs of some rows.
   *
   * @param conditions no row counts unless it meets these
   * @param extreme only the rows that come first by this key count; null if all may
   */
  record Demand(List<Expr> conditions, @Nullable SortKey extreme) {
    static final Demand NONE = new Demand(List.of(), null);

    Demand and(Expr condition) {
      return new Demand(Stream.concat(conditions.stream(), conjuncts(condition)).toList(), extreme);
    }

    Demand rewritten(Rewriter rewriter) {
      return new Demand(
          rewriter.exprs(conditions),
          extreme == null ? null : rewriter.keys(List.of(extreme)).getFirst());
    }

    Demand forAllRows() {
      return new Demand(conditions, null);
    }
  }

  FileFilters(Plan root) {
    FieldPushdown.recordScans(root).forEach(scan -> ofRecords.addAll(scan.columns()));
    used.addAll(root.columns());
    plan(root);
  }

  Demand demandOn(Plan scan) {
    return demands.getOrDefault(scan, Demand.NONE);
  }

  /** Whether anything does more with a column than pass it on. */
  boolean isUsed(Column column) {
    return used.contains(column);
  }

  @Override
  public Expr expr(Expr expr) {
    if (expr instanceof Column column) {
      used.add(column);
    } else if (expr instanceof Expr.Subquery(Plan query, _)) {
      used.addAll(query.columns());
    } else if (expr instanceof Expr.AnyRow(_, _, Plan query)) {
      used.addAll(query.columns());
    }
    return super.expr(expr);
  }

  @Override
  public Plan plan(Plan plan) {
    Demand demand = above;
    above = Demand.NONE;
    switch (plan) {
      // One node may stand twice in a plan, under different conditions.
      case Plan.FileScan _, Plan.Scan _ -> demands.merge(plan, demand, (_, _) -> Demand.NONE);
      case Plan.Locking(Plan.Scan scan, _) -> visit(scan, demand, List.of());
      case Plan.Shared(_, Plan input) -> visit(input, Demand.NONE, input.columns());
      case Plan.Filter(var input, var condition) ->
          visit(input, demand.and(condition), List.of(condition));
      case Plan.Sort(var input, var keys) ->
          visit(input, demand, keys.stream().map(SortKey::value).toList());
      case Plan.Window(var input, var functions) ->
          visit(input, Demand.NONE, functions.stream().map(Computed::value).toList());
      case Plan.Expand(var input, var arrays, _) ->
          visit(input, Demand.NONE, arrays.stream().map(Computed::value).toList());
      case Plan.Project project -> project(project, demand);
      case Plan.Join join -> join(join, demand.forAllRows());
      case Plan.Aggregate aggregate -> aggregate(aggregate, demand);
      case Plan.UnionAll union ->
          union
              .inputs()
              .forEach(input ->
                  visit(
                      input,
                      demand.rewritten(renaming(union.columns(), input.columns())),
                      input.columns()));
      case Plan.Recursive recursive ->
          Stream.of(recursive.anchor(), recursive.step())
              .forEach(input -> visit(input, Demand.NONE, input.columns()));
      default -> super.plan(plan);
    }
    return plan;
  }

  private void visit(Plan input, Demand demand, List<? extends Expr> own) {
    own.forEach(this::expr);
    above = demand;
    plan(input);
  }

  /** Since the walk goes from the top down, it is known here which outputs are needed. */
  private void project(Plan.Project project, Demand demand) {
    Map<Column, Expr> values = new HashMap<>();
    project.outputs().forEach(output -> values.put(output.column(), output.value()));
    // A subquery in an output that is not needed is still closed, so it is still walked.
    List<Expr> needed =
        project.outputs().stream()
            .filter(output -> used.contains(output.column()) || !isIdle(output.value()))
            .map(Computed::value)
            .toList();
    visit(project.input(), demand.rewritten(Rewriter.substituting(values)), needed);
  }

  /**
   * Whether an output that is not needed asks for nothing, as those of a wide view over records
   * must not.
   */
  boolean isIdle(Expr value) {
    return value instanceof Column
        || (!ofRecords.isEmpty()
            && Contents.of(value).isRepeatable()
            && ofRecords.containsAll(Contents.of(value).freeColumns()));
  }

  private void join(Plan.Join join, Demand demand) {
    Demand matching = Demand.NONE.and(join.condition());
    Demand both = demand.and(join.condition());
    List<Demand> sides =
        switch (join.kind()) {
          case INNER -> List.of(both, both);
          case SEMI -> List.of(both, matching);
          case LEFT, ANTI -> List.of(demand, matching);
          case RIGHT -> List.of(matching, demand);
          case FULL -> List.of(Demand.NONE, Demand.NONE);
        };
    // The right side may read columns of the left.
    visit(join.right(), sides.getLast(), List.of(join.condition()));
    visit(join.left(), sides.getFirst(), List.of());
  }

  private void aggregate(Plan.Aggregate aggregate, Demand demand) {
    List<Expr> own =
        Stream.concat(
                aggregate.keys().stream(), aggregate.aggregates().stream().map(Computed::value))
            .toList();
    if (aggregate.keys().isEmpty()) {
      visit(
          aggregate.input(),
          new Demand(
              List.of(),
              aggregate.aggregates().size() == 1 ? extreme((Expr.Aggregate) own.getFirst()) : null),
          own);
    } else {
      visit(
          aggregate.input(),
          aggregate.groupingSets().isEmpty()
              ? demand.forAllRows().rewritten(onKeys(aggregate))
              : Demand.NONE,
          own);
    }
  }

  private static @Nullable SortKey extreme(Expr.Aggregate call) {
    boolean greatest =
        call.function() == AggregateFunction.MAX || call.function() == AggregateFunction.MAX_BY;
    boolean least =
        call.function() == AggregateFunction.MIN || call.function() == AggregateFunction.MIN_BY;
    return (greatest || least) && call.filter() == null
        ? new SortKey(call.arguments().getLast(), greatest, false)
        : null;
  }

  /**
   * A group shows one of its texts, and a condition on that text's collation key is one on the
   * group's own key.
   */
  private static Rewriter onKeys(Plan.Aggregate aggregate) {
    Map<Expr, Expr> keys = new HashMap<>();
    for (Computed shown : aggregate.aggregates()) {
      if (shown.value() instanceof Expr.Aggregate call
          && call.function() == AggregateFunction.ANY_VALUE
          && call.arguments().getFirst() instanceof Column source
          && aggregate.input() instanceof Plan.Project input) {
        Rewriter showing = Rewriter.substituting(Map.of(source, shown.column()));
        input.outputs().stream()
            .filter(key -> aggregate.keys().contains(key.column()))
            .forEach(key -> keys.put(showing.expr(key.value()), key.column()));
      }
    }
    return new Rewriter() {
      @Override
      public Expr expr(Expr expr) {
        return keys.get(expr) instanceof Expr key ? key : super.expr(expr);
      }
    };
  }

  private static Rewriter renaming(List<Column> from, List<Column> to) {
    return Rewriter.substituting(
        IntStream.range(0, from.size()).boxed().collect(Collectors.toMap(from::get, to::get)));
  }

  private static Stream<Expr> conjuncts(Expr condition) {
    return condition instanceof Expr.And(List<Expr> operands)
        ? operands.stream().flatMap(FileFilters::conjuncts)
        : Stream.of(condition);
  }
}
