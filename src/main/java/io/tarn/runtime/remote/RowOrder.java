package io.tarn.runtime.remote;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Type;
import io.tarn.tables.iceberg.FilePlans;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the order of a plan's rows into a column, since other engines write rows in any order. */
final class RowOrder {
  /** A plan among whose columns are those that its rows are sorted by. */
  private record Keyed(Plan plan, List<SortKey> keys) {
    Keyed under(UnaryOperator<Plan> node) {
      return new Keyed(node.apply(plan), keys);
    }
  }

  private RowOrder() {}

  /** The plan's columns, then each row's position from 0. Null if the rows have no order. */
  static @Nullable Plan numbered(Plan plan) {
    if (!(keyed(plan) instanceof Keyed keyed)) {
      return null;
    }
    Computed number =
        Computed.fresh(
            "",
            new Expr.Window(
                Expr.Aggregate.of(AggregateFunction.ROW_NUMBER, Type.Int.INT64),
                List.of(),
                keyed.keys(),
                null));
    List<Computed> outputs = new ArrayList<>();
    plan.columns().forEach(column -> outputs.add(new Computed(column.copy(), column)));
    outputs.add(
        Computed.fresh(
            "", Arithmetic.SUBTRACT.call(Type.Int.INT64, number.column(), Expr.bigint(1))));
    return new Plan.Project(new Plan.Window(keyed.plan(), List.of(number)), outputs);
  }

  private static @Nullable Keyed keyed(Plan plan) {
    return switch (plan) {
      case Plan.Sort sort -> keyed(sort);
      case Plan.Project(Plan input, var outputs) when keyed(input) instanceof Keyed below -> {
        List<Computed> all = new ArrayList<>(outputs);
        below.keys().forEach(key -> all.add(new Computed((Column) key.value(), key.value())));
        yield below.under(rows -> new Plan.Project(rows, all));
      }
      case Plan.Filter(Plan input, Expr condition) when keyed(input) instanceof Keyed below ->
          below.under(rows -> new Plan.Filter(rows, condition));
      case Plan.Limit limit when keyed(limit.input()) instanceof Keyed below ->
          below.under(rows -> new Plan.Limit(rows, limit.offset(), limit.count()));
      case Plan.Expand expand when keyed(expand.input()) instanceof Keyed below -> {
        Column ordinal = Objects.requireNonNullElseGet(expand.ordinal(), FilePlans::idColumn);
        yield new Keyed(
            new Plan.Expand(below.plan(), expand.arrays(), ordinal),
            Stream.concat(below.keys().stream(), Stream.of(new SortKey(ordinal, false, false)))
                .toList());
      }
      default -> null;
    };
  }

  private static @Nullable Keyed keyed(Plan.Sort sort) {
    List<Computed> values = new ArrayList<>();
    List<SortKey> keys = new ArrayList<>();
    for (SortKey key : sort.keys()) {
      if (!(key.value() instanceof Expr.Constant)) {
        values.add(Computed.fresh("", key.value()));
        keys.add(new SortKey(values.getLast().column(), key.descending(), key.nullsFirst()));
      }
    }
    return keys.isEmpty()
        ? null
        : new Keyed(new Plan.Sort(Plan.extend(sort.input(), values), keys), keys);
  }
}
