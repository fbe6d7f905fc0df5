package io.tarn.runtime.memory;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a recursive query. Its step runs for one earlier row at a time, as a correlated query
 * does, so that an index can find the rows that follow from it.
 */
final class Turns {
  private Turns() {}

  /** Whether running the step row by row gives what running it on a whole turn does. */
  static boolean goesRowByRow(Plan.Recursive recursive) {
    return followsEachRow(recursive.step(), recursive.id());
  }

  private static boolean followsEachRow(Plan plan, long id) {
    return switch (plan) {
      case Plan.PreviousRows previous -> previous.id() == id;
      case Plan.Project(Plan input, _) -> readsOnlyThrough(plan, input, id);
      case Plan.Filter(Plan input, _) -> readsOnlyThrough(plan, input, id);
      case Plan.UnionAll union ->
          union.inputs().stream().allMatch(input -> followsEachRow(input, id));
      case Plan.Join join ->
          (join.kind() != Plan.JoinKind.RIGHT && readsOnlyThrough(plan, join.left(), id))
              || (join.kind() == Plan.JoinKind.INNER && readsOnlyThrough(plan, join.right(), id));
      default -> false;
    };
  }

  private static boolean readsOnlyThrough(Plan plan, Plan input, long id) {
    return readings(plan, id) == readings(input, id) && followsEachRow(input, id);
  }

  private static long readings(Plan plan, long id) {
    return Contents.of(plan)
        .plans()
        .filter(part -> part instanceof Plan.PreviousRows previous && previous.id() == id)
        .count();
  }

  static Step step(MemoryQuery query, Plan.Recursive recursive, Step next) {
    List<Column> earlier = recursive.columns().stream().map(Column::copy).toList();
    int[] keys = recursive.keys().stream().mapToInt(recursive.columns()::indexOf).toArray();
    List<@Nullable Object[]> found = new ArrayList<>();
    Set<@Nullable Object> seen = new HashSet<>();
    Consumer<@Nullable Object[]> keeping =
        row -> {
          if (!recursive.distinct()
              || seen.add(Values.hashKey(Arrays.stream(keys).mapToObj(key -> row[key]).toList()))) {
            found.add(row);
          }
        };
    Step start = gathering(query, recursive.anchor(), keeping);
    Step follow = gathering(query, forOneRow(recursive, earlier), keeping);
    int[] earlierPlaces = query.registers.placesOf(earlier);
    Step giveTurn = query.giving(recursive.columns(), () -> found, next);
    Runnable forget =
        () -> {
          found.clear();
          seen.clear();
        };
    query.atEnd(forget);
    return () -> {
      forget.run();
      start.run();
      while (!found.isEmpty()) {
        if (!giveTurn.run()) {
          return false;
        }
        List<@Nullable Object[]> turn = List.copyOf(found);
        found.clear();
        for (@Nullable Object[] row : turn) {
          query.registers.set(earlierPlaces, row);
          follow.run();
        }
      }
      return true;
    };
  }

  private static Step gathering(
      MemoryQuery query, Plan rows, Consumer<@Nullable Object[]> keeping) {
    int[] places = rows.columns().stream().mapToInt(query.registers::place).toArray();
    return query.feed(
        rows,
        List.of(),
        () -> {
          keeping.accept(query.registers.get(places));
          return true;
        });
  }

  private static Plan forOneRow(Plan.Recursive recursive, List<Column> earlier) {
    return new Rewriter() {
      @Override
      public Plan plan(Plan part) {
        return part instanceof Plan.PreviousRows(long id, var columns) && id == recursive.id()
            ? new Plan.Project(
                Plan.ONE_ROW,
                IntStream.range(0, columns.size())
                    .mapToObj(i -> new Computed(columns.get(i), earlier.get(i)))
                    .toList())
            : super.plan(part);
      }
    }.plan(recursive.step());
  }
}
