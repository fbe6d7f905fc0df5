package io.tarn.runtime.memory;

import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The current value of each column that a query reads. A column gets its place when a reader is
 * compiled, and readers are compiled before what feeds them, so nothing computes a column that has
 * no place.
 */
final class Registers {

  private final List<Column> layout = new ArrayList<>();
  private final Map<Column, Integer> places = new HashMap<>();
  private @Nullable Object[] values = Evaluation.NO_ROW;

  private @Nullable Host host;

  void serve(Host running) {
    host = running;
  }

  Host bindings() {
    return Objects.requireNonNull(host);
  }

  int place(Column column) {
    return places.computeIfAbsent(
        column,
        _ -> {
          layout.add(column);
          return layout.size() - 1;
        });
  }

  /** The place of each column; -1 for one that nothing reads. */
  int[] placesOf(List<Column> columns) {
    return columns.stream().mapToInt(column -> places.getOrDefault(column, -1)).toArray();
  }

  boolean isRead(Column column) {
    return places.containsKey(column);
  }

  /** Compiles an expression that holds no query. */
  Evaluation compile(Expr expr) {
    Contents.of(expr).freeColumns().forEach(this::place);
    return Evaluator.compile(expr, layout);
  }

  /** Ends the compilation. */
  void allocate() {
    values = new Object[layout.size()];
  }

  @Nullable Object[] row() {
    return values;
  }

  @Nullable Object value(Evaluation evaluation) {
    return evaluation.evaluate(bindings(), values);
  }

  @Nullable Object[] values(Evaluation[] evaluations) {
    return Evaluator.values(evaluations, bindings(), values);
  }

  /** No value may read one of the targets. */
  void compute(int[] targets, Evaluation[] evaluations) {
    for (int i = 0; i < targets.length; i++) {
      Object value = value(evaluations[i]);
      if (targets[i] >= 0) {
        values[targets[i]] = value;
      }
    }
  }

  void set(int[] targets, @Nullable Object[] row) {
    for (int i = 0; i < targets.length; i++) {
      if (targets[i] >= 0) {
        values[targets[i]] = row[i];
      }
    }
  }

  @Nullable Object[] get(int[] sources) {
    @Nullable Object[] row = new Object[sources.length];
    for (int i = 0; i < row.length; i++) {
      row[i] = sources[i] < 0 ? null : values[sources[i]];
    }
    return row;
  }
}
