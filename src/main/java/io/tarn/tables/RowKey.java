package io.tarn.tables;

import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a hash index is built on: expressions over a table's row. Equal keys share one index. */
public final class RowKey {
  private static final Object NULL = new Object();

  private final List<Expr> parts;
  private final Evaluation[] evaluations;

  /**
   * The parts may read nothing but the row.
   *
   * @param row a column for each of the table's, in order
   */
  public RowKey(List<Column> row, List<Expr> parts) {
    Map<Column, Column> byPlace = new HashMap<>();
    for (Column column : row) {
      byPlace.put(column, new Column(-1L - byPlace.size(), "", column.type()));
    }
    this.parts = Rewriter.substituting(byPlace).exprs(parts);
    this.evaluations =
        parts.stream().map(part -> Evaluator.compile(part, row)).toArray(Evaluation[]::new);
  }

  /** The key's value in a row. */
  public Object of(@Nullable Object[] row) {
    return valueOf(evaluations, Bindings.NONE, row);
  }

  /** The parts' values in a row, as they compare. */
  @Nullable Object[] parts(@Nullable Object[] row) {
    return Evaluator.values(evaluations, Bindings.NONE, row);
  }

  /** The value of a key whose parts are computed in another way. NULL equals NULL in it. */
  public static Object valueOf(Evaluation[] parts, Bindings bindings, @Nullable Object[] row) {
    if (parts.length == 1) {
      return hashKey(parts[0].evaluate(bindings, row));
    }
    Object[] values = new Object[parts.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = hashKey(parts[i].evaluate(bindings, row));
    }
    return Arrays.asList(values);
  }

  /** Whether any part of a key's value is NULL. */
  public static boolean hasNull(Object value) {
    return value == NULL || (value instanceof List<?> parts && parts.contains(NULL));
  }

  /** The value of a key of one part. */
  public static Object hashKey(@Nullable Object value) {
    return value instanceof Long ? value : Objects.requireNonNullElse(Values.hashKey(value), NULL);
  }

  @Override
  public boolean equals(Object other) {
    return this == other || (other instanceof RowKey that && parts.equals(that.parts));
  }

  @Override
  public int hashCode() {
    return parts.hashCode();
  }
}
