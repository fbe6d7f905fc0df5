package io.tarn.runtime.memory;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compiles joins as nested loops, in an order in which each inner loop has a key to look up where
 * that is possible.
 */
final class Joins {
  private final MemoryQuery query;

  Joins(MemoryQuery query) {
    this.query = query;
  }

  Step feed(Plan.Join join, List<Expr> conditions, Step next) {
    return switch (join.kind()) {
      case LEFT -> outer(join.left(), join.right(), join.condition(), conditions, next);
      case RIGHT -> outer(join.right(), join.left(), join.condition(), conditions, next);
      case SEMI, ANTI -> filtering(join, conditions, next);
      default -> {
        List<Plan> inputs = new ArrayList<>();
        List<Expr> on = new ArrayList<>();
        flatten(join, inputs, on);
        Conditions own = Conditions.of(new Expr.And(on));
        yield inner(
            inputs, Conditions.both(own.movable(), conditions), query.testing(own.fixed(), next));
      }
    };
  }

  private Step filtering(Plan.Join join, List<Expr> conditions, Step next) {
    Expr matches = new Expr.Exists(new Plan.Filter(join.right(), join.condition()));
    Expr kept = join.kind() == Plan.JoinKind.SEMI ? matches : new Expr.Not(matches);
    return query.feed(join.left(), conditions, query.testing(List.of(kept), next));
  }

  private static void flatten(Plan plan, List<Plan> inputs, List<Expr> on) {
    if (plan instanceof Plan.Join join && join.kind() == Plan.JoinKind.INNER) {
      flatten(join.left(), inputs, on);
      flatten(join.right(), inputs, on);
      on.add(join.condition());
    } else {
      inputs.add(plan);
    }
  }

  private Step inner(List<Plan> inputs, List<Expr> conditions, Step next) {
    if (inputs.size() == 1) {
      return query.feed(inputs.getFirst(), conditions, next);
    }
    int best = 0;
    for (int i = 0, highest = -1; i < inputs.size(); i++) {
      int merit = merit(inputs.get(i), columnsOf(without(inputs, i)), conditions);
      if (merit > highest) {
        best = i;
        highest = merit;
      }
    }
    List<Plan> later = without(inputs, best);
    Conditions.Split split = Conditions.avoiding(conditions, columnsOf(later));
    return query.feed(inputs.get(best), split.chosen(), inner(later, split.others(), next));
  }

  /**
   * How good an input is as the next loop: negative if it cannot be, and highest if a key finds its
   * rows.
   */
  private static int merit(Plan input, Set<Column> unknown, List<Expr> conditions) {
    if (!Collections.disjoint(Contents.of(input).freeColumns(), unknown)) {
      return -1;
    }
    List<Column> columns = input.columns();
    List<Expr> usable =
        Conditions.avoiding(conditions, unknown).chosen().stream()
            .filter(each -> Conditions.reads(each, columns))
            .toList();
    List<Conditions.Key> keys =
        usable.stream()
            .map(each -> Conditions.key(each, columns))
            .filter(Objects::nonNull)
            .toList();
    if (keys.stream().anyMatch(key -> !Contents.of(key.given()).freeColumns().isEmpty())) {
      return 3;
    }
    if (!keys.isEmpty()) {
      return 2;
    }
    // A table is better as an inner loop, where an index finds its rows.
    return Contents.of(input).plans().anyMatch(Plan.Scan.class::isInstance) ? 0 : 1;
  }

  private static List<Plan> without(List<Plan> inputs, int index) {
    List<Plan> others = new ArrayList<>(inputs);
    others.remove(index);
    return others;
  }

  private static Set<Column> columnsOf(List<Plan> inputs) {
    return inputs.stream().flatMap(input -> input.columns().stream()).collect(Collectors.toSet());
  }

  private Step outer(Plan kept, Plan optional, Expr on, List<Expr> conditions, Step next) {
    Conditions.Split split = Conditions.avoiding(conditions, optional.columns());
    Step tested = query.testing(split.others(), next);
    boolean[] matched = {false};
    Step matches =
        query.feed(
            new Plan.Filter(optional, on),
            List.of(),
            () -> {
              matched[0] = true;
              return tested.run();
            });
    List<@Nullable Object[]> nulls =
        Collections.singletonList(new Object[optional.columns().size()]);
    Step unmatched = query.giving(optional.columns(), () -> nulls, tested);
    return query.feed(
        kept,
        split.chosen(),
        () -> {
          matched[0] = false;
          return matches.run() && (matched[0] || unmatched.run());
        });
  }
}
