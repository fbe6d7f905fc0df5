package io.tarn.runtime.materialized;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Projections, filters and inner joins, as one list of conditions over the plans beneath them. */
final class Block {
  private final List<Plan> leaves = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();
  private final Map<Column, Expr> values = new HashMap<>();

  Block(Plan plan) {
    add(plan);
  }

  private void add(Plan plan) {
    switch (plan) {
      case Plan.Project project -> {
        add(project.input());
        project.outputs().forEach(output -> values.put(output.column(), meaning(output.value())));
      }
      case Plan.Filter filter -> {
        add(filter.input());
        require(meaning(filter.condition()));
      }
      case Plan.Join join when join.kind() == Plan.JoinKind.INNER && !join.lateral() -> {
        add(join.left());
        add(join.right());
        require(meaning(join.condition()));
      }
      default -> leaves.add(plan);
    }
  }

  private void require(Expr condition) {
    if (condition instanceof Expr.And(List<Expr> operands)) {
      operands.forEach(this::require);
    } else if (!condition.equals(Expr.TRUE)) {
      conditions.add(condition);
    }
  }

  /** An expression over the block's columns, as one over its leaves'. */
  Expr meaning(Expr expr) {
    return Rewriter.substituting(values).expr(expr);
  }

  /**
   * Lets stored rows take this block's place; null unless they have all its rows, and can tell
   * which those are.
   *
   * @param source the block that they were computed from
   * @param contents what each of their columns holds, over that block's columns
   */
  @Nullable StandIn replacedBy(Plan stored, Block source, List<Expr> contents, boolean isGrouped) {
    if (!(pairing(source) instanceof Rewriter own)) {
      return null;
    }
    List<Column> columns = leaves.stream().flatMap(leaf -> leaf.columns().stream()).toList();
    Set<Likeness> met = new HashSet<>();
    source.conditions.forEach(condition -> met.add(Likeness.of(own.expr(condition), columns)));
    Set<Likeness> unwanted = new HashSet<>(met);
    List<Expr> further = new ArrayList<>();
    for (Expr condition : conditions) {
      List<Likeness> forms = forms(condition).map(form -> Likeness.of(form, columns)).toList();
      forms.forEach(unwanted::remove);
      if (Collections.disjoint(forms, met)) {
        further.add(condition);
      }
    }
    StandIn standIn =
        new StandIn(
            stored,
            contents.stream().map(source::meaning).map(own::expr).toList(),
            isGrouped,
            columns,
            this::meaning);
    return unwanted.isEmpty() && (further.isEmpty() || standIn.narrow(Expr.and(further)))
        ? standIn
        : null;
  }

  private static Stream<Expr> forms(Expr condition) {
    return condition instanceof Expr.Compare(Comparison operator, Expr one, Expr other)
            && !operator.needsOrder()
        ? Stream.of(condition, new Expr.Compare(operator, other, one))
        : Stream.of(condition);
  }

  /**
   * Puts this block's columns in the place of another's; null unless the two have the same leaves.
   */
  private @Nullable Rewriter pairing(Block other) {
    // An entry of WITH that stands twice gives the same columns twice.
    if (other.leaves.size() != leaves.size() || hasTwins() || other.hasTwins()) {
      return null;
    }
    List<Plan> free = new ArrayList<>(leaves);
    Map<Column, Column> pairs = new HashMap<>();
    for (Plan leaf : other.leaves) {
      Likeness wanted = Likeness.of(leaf);
      Plan match =
          free.stream()
              .filter(
                  each -> each.getClass() == leaf.getClass() && Likeness.of(each).equals(wanted))
              .findFirst()
              .orElse(null);
      if (match == null) {
        return null;
      }
      free.remove(match);
      IntStream.range(0, leaf.columns().size())
          .forEach(i -> pairs.put(leaf.columns().get(i), match.columns().get(i)));
    }
    return Rewriter.substituting(pairs);
  }

  private boolean hasTwins() {
    Set<Column> seen = new HashSet<>();
    return !leaves.stream().flatMap(leaf -> leaf.columns().stream()).allMatch(seen::add);
  }
}
