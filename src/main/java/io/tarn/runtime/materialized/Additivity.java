package io.tarn.runtime.materialized;

import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;

/**
 * Finds the drivers of a plan: sources whose portions can be put through it separately, because the
 * rows for all of them together are just those for each.
 */
final class Additivity {
  private final List<Plan> sources;
  private final List<Plan> nodes;

  /** Takes the whole query, and its scans. */
  Additivity(Plan whole, List<Plan> sources) {
    this.sources = sources;
    this.nodes = Contents.of(whole).plans().toList();
  }

  /** The numbers of the heaviest drivers; empty if there are none. */
  Set<Integer> drivers(Plan plan, IntToDoubleFunction weight) {
    return switch (plan) {
      case Plan.Scan _ -> single(plan);
      case Plan.FileScan scan when !limitsBadRows(scan.layout()) -> single(plan);
      case Plan.Filter filter -> drivers(filter.input(), weight);
      case Plan.Project project -> drivers(project.input(), weight);
      case Plan.Expand expand -> drivers(expand.input(), weight);
      case Plan.Shared shared when isOnlyUse(shared) -> drivers(shared.input(), weight);
      case Plan.Join join ->
          switch (join.kind()) {
            case LEFT, SEMI, ANTI -> drivers(join.left(), weight);
            case RIGHT -> join.lateral() ? Set.of() : drivers(join.right(), weight);
            case INNER ->
                heavier(drivers(join.left(), weight), drivers(join.right(), weight), weight);
            case FULL -> Set.of();
          };
      case Plan.UnionAll union -> {
        List<Set<Integer>> each =
            union.inputs().stream().map(input -> drivers(input, weight)).toList();
        yield each.contains(Set.of())
            ? Set.of()
            : each.stream().flatMap(Set::stream).collect(Collectors.toSet());
      }
      default -> Set.of();
    };
  }

  boolean isOnlyUse(Plan.Shared shared) {
    return nodes.stream()
            .filter(node -> node instanceof Plan.Shared other && other.key().equals(shared.key()))
            .count()
        == 1;
  }

  private Set<Integer> single(Plan scan) {
    return occursOnce(scan) ? Set.of(sources.indexOf(scan)) : Set.of();
  }

  boolean occursOnce(Plan scan) {
    return Collections.frequency(nodes, scan) == 1;
  }

  /** The limit holds for all files together. */
  private static boolean limitsBadRows(FileLayout layout) {
    return switch (layout) {
      case FileLayout.Delimited text -> text.rejection().most() > 0;
      case FileLayout.Records records -> records.text() != null && limitsBadRows(records.text());
      case FileLayout.Copied copied -> copied.format().tolerance() != null;
      case FileLayout.Parquet _, FileLayout.Whole _, FileLayout.Versioned _ -> false;
    };
  }

  private static Set<Integer> heavier(
      Set<Integer> left, Set<Integer> right, IntToDoubleFunction weight) {
    return left.isEmpty()
            || right.stream().mapToDouble(weight::applyAsDouble).sum()
                > left.stream().mapToDouble(weight::applyAsDouble).sum()
        ? right
        : left;
  }
}
