package io.tarn.analysis.query;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Expr;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Grouping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes ROLLUP, CUBE and GROUPING SETS out as a list of sets of keys. */
final class GroupingSets {
  private static final int MOST_SETS = 4096;

  private GroupingSets() {}

  static List<List<Expr>> expand(List<Grouping> elements, Function<Expression, Expr> binder) {
    List<List<Expr>> sets = List.of(List.of());
    for (Grouping element : elements) {
      sets = product(sets, expand(element, binder));
    }
    return sets;
  }

  private static List<List<Expr>> expand(Grouping element, Function<Expression, Expr> binder) {
    return switch (element) {
      case Grouping.Keys(var keys) -> List.of(keys.stream().map(binder).toList());
      case Grouping.All(var keys) -> expand(new Grouping.Keys(keys), binder);
      case Grouping.Distinct(var elements) -> {
        Set<Set<Expr>> seen = new HashSet<>();
        yield expand(elements, binder).stream().filter(set -> seen.add(Set.copyOf(set))).toList();
      }
      case Grouping.Sets(var sets) ->
          sets.stream().flatMap(set -> expand(set, binder).stream()).toList();
      case Grouping.Rollup(var parts) -> {
        List<List<Expr>> sets = new ArrayList<>(List.of(List.of()));
        parts.forEach(part -> sets.addAll(product(List.of(sets.getLast()), expand(part, binder))));
        yield sets.reversed();
      }
      case Grouping.Cube(var parts) -> {
        List<List<Expr>> sets = List.of(List.of());
        for (Grouping.Keys part : parts) {
          sets = product(sets, List.of(expand(part, binder).getFirst(), List.of()));
        }
        yield sets;
      }
    };
  }

  private static List<List<Expr>> product(List<List<Expr>> left, List<List<Expr>> right) {
    if ((long) left.size() * right.size() > MOST_SETS) {
      throw GeneralError.LIMIT_EXCEEDED.error("grouping sets", MOST_SETS);
    }
    return left.stream()
        .flatMap(first ->
            right.stream().map(second -> Stream.concat(first.stream(), second.stream()).toList()))
        .toList();
  }
}
