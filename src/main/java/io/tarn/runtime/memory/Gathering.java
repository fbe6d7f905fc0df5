package io.tarn.runtime.memory;

import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles the nodes that read all of their input before they give a row. */
final class Gathering {
  private static final Set<AggregateFunction> LEAST =
      Set.of(AggregateFunction.MIN, AggregateFunction.MIN_BY);
  private static final Set<AggregateFunction> GREATEST =
      Set.of(AggregateFunction.MAX, AggregateFunction.MAX_BY);

  private final MemoryQuery query;
  private final Registers registers;

  Gathering(MemoryQuery query) {
    this.query = query;
    this.registers = query.registers;
  }

  /** Reads a plan's rows, each as these values. */
  Supplier<List<@Nullable Object[]>> all(Plan input, List<? extends Expr> values) {
    Evaluation[] cells = query.compile(values);
    List<@Nullable Object[]> rows = new ArrayList<>();
    Step read = query.feed(input, List.of(), () -> rows.add(registers.values(cells)));
    query.atEnd(rows::clear);
    return () -> {
      rows.clear();
      read.run();
      return rows;
    };
  }

  List<Column> read(Plan plan) {
    return plan.columns().stream().filter(registers::isRead).toList();
  }

  /** Gives a plan's rows once it has found them all. */
  Step buffered(Plan input, Step next) {
    List<Column> kept = read(input);
    return query.giving(kept, all(input, kept), next);
  }

  Step sort(Plan.Sort sort, Step next) {
    if (query.arrange(sort.input(), sort.keys())) {
      return query.feed(sort.input(), List.of(), next);
    }
    List<Column> kept = read(sort);
    List<Expr> values = new ArrayList<>(kept);
    Comparator<@Nullable Object[]> order = appended(sort.keys(), values);
    Supplier<List<@Nullable Object[]>> rows = all(sort.input(), values);
    return query.giving(kept, () -> rows.get().stream().sorted(order).toList(), next);
  }

  /** Adds the keys to a row's values, and returns the order of such rows. */
  static Comparator<@Nullable Object[]> appended(List<SortKey> keys, List<Expr> values) {
    int first = values.size();
    keys.forEach(key -> values.add(key.value()));
    return SortKey.order(keys, first);
  }

  /** If all that a node computes is one MIN or MAX, the order in which its value comes first. */
  static @Nullable SortKey extreme(Plan.Aggregate node) {
    return node.keys().isEmpty()
            && node.aggregates().size() == 1
            && node.aggregates().getFirst().value() instanceof Expr.Aggregate call
            && (LEAST.contains(call.function()) || GREATEST.contains(call.function()))
            && call.filter() == null
        ? new SortKey(call.arguments().getLast(), GREATEST.contains(call.function()), false)
        : null;
  }

  Step aggregate(Plan.Aggregate aggregate, Step next) {
    boolean firstDecides =
        extreme(aggregate) instanceof SortKey key && query.arrange(aggregate.input(), List.of(key));
    List<Supplier<Accumulator>> calls =
        aggregate.aggregates().stream()
            .map(call -> Accumulator.of((Expr.Aggregate) call.value(), query::compile))
            .toList();
    Evaluation[] keys = query.compile(aggregate.keys());
    Map<Object, Group> groups = new LinkedHashMap<>();
    query.atEnd(groups::clear);
    Step read =
        query.feed(
            aggregate.input(),
            List.of(),
            () -> {
              @Nullable Object[] key = registers.values(keys);
              Group group =
                  groups.computeIfAbsent(
                      key.length == 0
                          ? List.of()
                          : Objects.requireNonNull(Values.hashKey(Arrays.asList(key))),
                      _ -> new Group(key, calls));
              group.accumulators.forEach(
                  accumulator -> accumulator.add(registers.bindings(), registers.row()));
              return !firstDecides;
            });
    return query.giving(
        aggregate.columns(),
        () -> {
          groups.clear();
          if (keys.length == 0) {
            groups.put(List.of(), new Group(Evaluation.NO_ROW, calls));
          }
          read.run();
          return groups.values().stream().<@Nullable Object[]>map(Group::row).toList();
        },
        next);
  }

  private static final class Group {
    final @Nullable Object[] key;
    final List<Accumulator> accumulators;

    Group(@Nullable Object[] key, List<Supplier<Accumulator>> calls) {
      this.key = key;
      this.accumulators = calls.stream().map(Supplier::get).toList();
    }

    @Nullable Object[] row() {
      return Stream.concat(Arrays.stream(key), accumulators.stream().map(Accumulator::result))
          .toArray();
    }
  }
}
