package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows OVER.
 *
 * @param base the entry of the WINDOW clause that this one names or extends
 */
public record Window(
    @Nullable String base,
    List<Expression> partitionBy,
    List<Ordering> orderBy,
    @Nullable Frame frame,
    Position position) {
  /** A frame written with one bound ends at the current row. EXCLUDE NO OTHERS excludes nothing. */
  public record Frame(Unit unit, Bound start, Bound end, @Nullable Exclusion exclusion) {
    public enum Unit {
      ROWS,
      RANGE,
      GROUPS
    }

    public enum Exclusion {
      CURRENT_ROW,
      GROUP,
      TIES
    }
  }

  /** Only PRECEDING and FOLLOWING have a distance. */
  public record Bound(Kind kind, @Nullable Expression distance) {
    public enum Kind {
      UNBOUNDED_PRECEDING,
      PRECEDING,
      CURRENT_ROW,
      FOLLOWING,
      UNBOUNDED_FOLLOWING
    }
  }

  /** An entry of the WINDOW clause. */
  public record Named(String name, Window window) {}
}
