package io.tarn.runtime.memory;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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
      case FULL -> full(join, query.testing(conditions, next));
      case SEMI, ANTI -> filtering(join, conditions, next);
      default -> {
        List<Plan> inputs = new ArrayList<>();
        List<Expr> on = new ArrayList<>();
        flatten(join, inputs, on);
        Conditions own = Conditions.of(new Expr.And(on));
        yield inner(
            inputs,
            Conditions.both(own.movable(), conditions),
            query.runsOnce(join),
            query.testing(own.fixed(), next));
      }
    };
  }

  /** The left join, and then the right side's rows that have no match. */
  private Step full(Plan.Join join, Step next) {
    Expr isAlone = new Expr.Not(new Expr.Exists(new Plan.Filter(join.left(), join.condition())));
    Step left = outer(join.left(), join.right(), join.condition(), List.of(), next);
    Step right =
        query.feed(
            join.right(), List.of(), query.testing(List.of(isAlone), nulls(join.left(), next)));
    return () -> left.run() && right.run();
  }

  private Step nulls(Plan absent, Step next) {
    List<@Nullable Object[]> row = Collections.singletonList(new Object[absent.columns().size()]);
    return query.giving(absent.columns(), () -> row, next);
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

  private Step inner(List<Plan> inputs, List<Expr> conditions, boolean runsOnce, Step next) {
    if (inputs.size() == 1) {
      return query.feed(inputs.getFirst(), conditions, next);
    }
    int best = 0;
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < inputs.size(); i++) {
      double turns = turns(inputs.get(i), columnsOf(without(inputs, i)), conditions);
      if (turns < least) {
        best = i;
        least = turns;
      }
    }
    if (runsOnce) {
      query.willRunOnce(inputs.get(best));
    }
    List<Plan> later = without(inputs, best);
    Conditions.Split split = Conditions.avoiding(conditions, columnsOf(later));
    return query.feed(inputs.get(best), split.chosen(), inner(later, split.others(), false, next));
  }

  /**
   * How many turns an input would take as the next loop: no end of them if it cannot be that, and
   * none if an outer row's key finds its rows.
   */
  private double turns(Plan input, Set<Column> unknown, List<Expr> conditions) {
    if (!Collections.disjoint(Contents.of(input).freeColumns(), unknown)) {
      return Double.POSITIVE_INFINITY;
    }
    List<Expr> usable = Conditions.avoiding(conditions, unknown).chosen();
    boolean follows =
        usable.stream()
            .anyMatch(each ->
                Conditions.key(each, input.columns()) instanceof Conditions.Key(_, Expr given)
                    && !Contents.of(given).freeColumns().isEmpty());
    return follows ? 0 : Sizes.of(query, input, usable);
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
    Step unmatched = nulls(optional, tested);
    return query.feed(
        kept,
        split.chosen(),
        () -> {
          matched[0] = false;
          return matches.run() && (matched[0] || unmatched.run());
        });
  }
}
