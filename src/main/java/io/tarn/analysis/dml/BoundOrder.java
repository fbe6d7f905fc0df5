package io.tarn.analysis.dml;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.schema.PartitionBound;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Values;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Compares the keys and bounds of one table's partitions. Spans sort by where they start. */
public final class BoundOrder implements Comparator<PartitionBound> {
  private final TypeRules rules;
  private final List<Type> types;
  private final Map<List<Object>, Object> values = new HashMap<>();

  public BoundOrder(TypeRules rules, List<Type> types) {
    this.rules = rules;
    this.types = types;
  }

  @Override
  public int compare(PartitionBound left, PartitionBound right) {
    if (!(left instanceof PartitionBound.Span first
        && right instanceof PartitionBound.Span second)) {
      return Boolean.compare(
          left instanceof PartitionBound.Rest, right instanceof PartitionBound.Rest);
    }
    int order = compareKeys(first.from(), second.from());
    return order != 0 ? order : Boolean.compare(second.includesFrom(), first.includesFrom());
  }

  public int compareKeys(List<PartitionBound.Datum> left, List<PartitionBound.Datum> right) {
    int order = 0;
    for (int i = 0; i < types.size() && order == 0; i++) {
      order = left.get(i).kind().compareTo(right.get(i).kind());
      if (order == 0 && left.get(i).kind() == PartitionBound.Datum.Kind.VALUE) {
        order = Values.compare(value(left.get(i), i), value(right.get(i), i));
      }
    }
    return order;
  }

  private Object value(PartitionBound.Datum datum, int part) {
    return values.computeIfAbsent(
        List.of(datum, part),
        _ ->
            Objects.requireNonNull(
                Evaluator.compile(
                        rules.orderKey(PartitionKeys.constant(datum, types.get(part))), List.of())
                    .evaluate(Bindings.NONE)));
  }

  /**
   * Whether the first span ends before the second starts. Of one span, it says that it is empty.
   */
  public boolean precedes(PartitionBound.Span first, PartitionBound.Span second) {
    int order = compareKeys(first.to(), second.from());
    return order < 0 || (order == 0 && !(first.includesTo() && second.includesFrom()));
  }

  public boolean overlap(PartitionBound left, PartitionBound right) {
    return switch (left) {
      case PartitionBound.Rest _ -> right instanceof PartitionBound.Rest;
      case PartitionBound.Listed(var keys) -> keys.stream().anyMatch(key -> holds(right, key));
      case PartitionBound.Span first ->
          right instanceof PartitionBound.Span second
              && !precedes(first, second)
              && !precedes(second, first);
      case PartitionBound.Hashed(int modulus, int remainder) ->
          right instanceof PartitionBound.Hashed other
              && (remainder - other.remainder()) % Math.min(modulus, other.modulus()) == 0;
    };
  }

  /** Whether a list or a span has a key. */
  public boolean holds(PartitionBound bound, List<PartitionBound.Datum> key) {
    return bound instanceof PartitionBound.Listed(var keys)
        ? keys.stream().anyMatch(listed -> compareKeys(listed, key) == 0)
        : overlap(new PartitionBound.Span(key, true, key, true), bound);
  }
}
