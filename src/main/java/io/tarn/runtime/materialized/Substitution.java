package io.tarn.runtime.materialized;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a view's stored rows, or its partial results, in the place of the parts of a query that they
 * can answer.
 */
final class Substitution extends Rewriter {
  private final Formula formula;
  private final Table partials;
  private final Likeness whole;
  private final @Nullable Block source;
  private final List<Plan> replaced = new ArrayList<>();
  private boolean derives;

  Substitution(Formula formula, Table partials) {
    this.formula = formula;
    this.partials = partials;
    this.whole = Likeness.of(formula.plan());
    this.source = formula.core() == null ? null : new Block(formula.core().input());
  }

  /** The parts of the query that are no longer read. */
  List<Plan> replaced() {
    return replaced;
  }

  /** Whether the view's rows are grouped or filtered further. */
  boolean derives() {
    return derives;
  }

  @Override
  public Plan plan(Plan node) {
    Plan answer = isWhole(node) ? asItIs(node) : null;
    if (answer == null) {
      answer = derived(node);
      derives |= answer != null;
    }
    if (answer == null) {
      return node instanceof Plan.Locking ? node : super.plan(node);
    }
    replaced.add(node);
    return answer;
  }

  /** Most nodes are told apart by their columns, at little cost. */
  private boolean isWhole(Plan node) {
    return node.getClass() == formula.plan().getClass()
        && !(node instanceof Plan.Scan)
        && node.columns().stream()
            .map(Column::type)
            .toList()
            .equals(formula.plan().columns().stream().map(Column::type).toList())
        && Likeness.of(node).equals(whole);
  }

  private Plan stored() {
    return Plan.Scan.ofStored(formula.view());
  }

  /** A table has no order, so the query's is brought back if the view has its keys. */
  private @Nullable Plan asItIs(Plan node) {
    Plan rows = Reading.renamed(stored(), node.columns());
    List<SortKey> order = orderOf(node);
    return order.isEmpty()
        ? rows
        : order.stream()
                .allMatch(key ->
                    node.columns().containsAll(Contents.of(key.value()).freeColumns())
                        && Contents.of(key.value()).isRepeatable())
            ? new Plan.Sort(rows, order)
            : null;
  }

  private static List<SortKey> orderOf(Plan plan) {
    return switch (plan) {
      case Plan.Sort sort -> sort.keys();
      case Plan.Project project -> orderOf(project.input());
      case Plan.Filter filter -> orderOf(filter.input());
      case Plan.Limit limit -> orderOf(limit.input());
      case Plan.Shared shared -> orderOf(shared.input());
      case Plan.Expand expand ->
          Stream.concat(
                  orderOf(expand.input()).stream(),
                  Stream.of(new SortKey(Column.fresh("", Type.Int.INT64), false, false)))
              .toList();
      default -> List.of();
    };
  }

  private @Nullable Plan derived(Plan node) {
    return switch (node) {
      case Plan.Aggregate groups ->
          standIn(node, groups.input()) instanceof StandIn rows ? rows.group(groups) : null;
      case Plan.Project project when orderOf(node).isEmpty() ->
          standIn(node, project.input()) instanceof StandIn rows
              ? rows.project(project.outputs())
              : null;
      default -> null;
    };
  }

  private @Nullable StandIn standIn(Plan node, Plan input) {
    Core core = formula.core();
    if (core == null
        || source == null
        || (core.groups() != null && node instanceof Plan.Project)
        || Contents.of(node).mayHaveEffects()) {
      return null;
    }
    boolean isGrouped = core.groups() != null;
    return new Block(input)
        .replacedBy(
            isGrouped ? new PartialsTable(partials).rows() : stored(),
            source,
            core.contents(),
            isGrouped);
  }
}
