package io.tarn.analysis.block;

import io.tarn.analysis.Variables;
import io.tarn.analysis.query.VariableReader;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** FOUND and the row count, which are kept up only in code that may read them. */
final class Outcomes {
  static final Expr ROWS = VariableReader.SQL_ROW_COUNT.call(Type.Int.INT64);
  static final Expr ANY_ROW = new Expr.Compare(Comparison.GREATER, ROWS, Expr.bigint(0));

  private final Emitter out;
  private final String text;
  private final Expr.@Nullable Variable found;
  private final Expr.@Nullable Variable rowCount;

  Outcomes(Emitter out, String code) {
    this.out = out;
    this.text = code.toLowerCase(Locale.ROOT);
    this.found =
        mentions("found")
            ? out.declare("found", Type.Simple.BOOLEAN, Variables.Slot.Kind.VALUE)
            : null;
    this.rowCount = mentions("row_count") ? out.temporary(Type.Int.INT64) : null;
    setFound(Expr.FALSE);
  }

  /** False only if the code certainly does not have this word. */
  boolean mentions(String word) {
    return text.contains(word);
  }

  void setFound(Expr value) {
    if (found != null) {
      out.set(found, value);
    }
  }

  /** Notes how many rows the last statement had. */
  void count() {
    if (rowCount != null) {
      out.set(rowCount, ROWS);
    }
  }

  void countAndFind() {
    count();
    setFound(ANY_ROW);
  }

  Expr rowCount() {
    return new Expr.Coalesce(
        List.of(Objects.requireNonNull(rowCount), Expr.bigint(0)), Type.Int.INT64);
  }
}
