package io.tarn.engine.sql;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.WindowFrame;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The clauses of window functions, and the order in which they and aggregates see rows. */
public final class Windows {
  private static final WindowFrame ALL_ROWS =
      new WindowFrame(
          WindowFrame.Unit.ROWS,
          new WindowFrame.Bound(WindowFrame.Side.UNBOUNDED_PRECEDING, null),
          new WindowFrame.Bound(WindowFrame.Side.UNBOUNDED_FOLLOWING, null),
          null);

  /** The window functions whose values depend on which row comes first. */
  private static final Set<AggregateFunction> FOLLOW_ROWS =
      EnumSet.of(
          AggregateFunction.ROW_NUMBER,
          AggregateFunction.NTILE,
          AggregateFunction.LAG,
          AggregateFunction.LEAD,
          AggregateFunction.FIRST_VALUE,
          AggregateFunction.LAST_VALUE,
          AggregateFunction.NTH_VALUE,
          AggregateFunction.COLLECT,
          AggregateFunction.JOIN_TEXT);

  private Windows() {}

  public static boolean followsInput(Expr.Aggregate call) {
    return (call.function() == AggregateFunction.COLLECT
            || call.function() == AggregateFunction.JOIN_TEXT)
        && call.order().isEmpty()
        && !call.distinct();
  }

  /**
   * Code relies on the order of a sorted subquery in a window that has none of its own. All its
   * rows are peers, so without a frame each sees them all.
   */
  public static Expr.@Nullable Window inOrderOfArrival(Expr.Window window) {
    WindowFrame frame = window.frame();
    if (!window.order().isEmpty()
        || (frame == null
            ? !FOLLOW_ROWS.contains(window.call().function())
            : (frame.unit() != WindowFrame.Unit.ROWS || frame.exclusion() != null))) {
      return null;
    }
    return frame != null
        ? window
        : new Expr.Window(window.call(), window.partition(), List.of(), ALL_ROWS);
  }

  private static String exclusion(WindowFrame frame) {
    return frame.exclusion() == null
        ? ""
        : " EXCLUDE " + frame.exclusion().name().replace('_', ' ');
  }

  private static String bound(WindowFrame.Bound bound, Function<Expr, String> distances) {
    String distance = bound.distance() == null ? "" : distances.apply(bound.distance());
    return switch (bound.side()) {
      case UNBOUNDED_PRECEDING -> "UNBOUNDED PRECEDING";
      case PRECEDING -> distance + " PRECEDING";
      case CURRENT_ROW -> "CURRENT ROW";
      case FOLLOWING -> distance + " FOLLOWING";
      case UNBOUNDED_FOLLOWING -> "UNBOUNDED FOLLOWING";
    };
  }

  public static String partition(Expr.Window window, TermWriter terms, Scope scope) {
    List<Expr> keys =
        window.partition().stream().filter(key -> !(key instanceof Expr.Constant)).toList();
    return keys.isEmpty() ? "" : "PARTITION BY " + String.join(", ", terms.all(keys, scope));
  }

  /** A frame that counts values or peers needs its key, even a constant one. */
  public static String order(Expr.Window window, TermWriter terms, Scope scope) {
    List<Select.Key> keys = terms.keys(window.order(), scope);
    if (keys.isEmpty() && !window.order().isEmpty() && window.frame() != null) {
      return " ORDER BY " + terms.write(window.order().getFirst().value(), scope);
    }
    return SqlText.orderBy(keys);
  }

  public static String frame(@Nullable WindowFrame frame, Function<Expr, String> distances) {
    return frame == null
        ? ""
        : " %s BETWEEN %s AND %s%s"
            .formatted(
                frame.unit(),
                bound(frame.start(), distances),
                bound(frame.end(), distances),
                exclusion(frame));
  }
}
