package io.tarn.ir.plan;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of its partition that a window function sees, less those that it excludes. */
public record WindowFrame(Unit unit, Bound start, Bound end, @Nullable Exclusion exclusion) {
  /** What a bound's distance counts. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** Where a bound lies. */
  public enum Side {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /** The current row, it and its peers, or only its peers. */
  public enum Exclusion {
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /**
   * One end of a frame.
   *
   * @param distance only of PRECEDING and FOLLOWING, and never negative or NULL. It is a BIGINT; in
   *     a RANGE it has the type of the one order key, or is an INTERVAL if that is a timestamp.
   */
  public record Bound(Side side, @Nullable Expr distance) {
    private Bound mapped(UnaryOperator<Expr> change) {
      return distance == null ? this : new Bound(side, change.apply(distance));
    }
  }

  WindowFrame withDistances(UnaryOperator<Expr> change) {
    return new WindowFrame(unit, start.mapped(change), end.mapped(change), exclusion);
  }
}
