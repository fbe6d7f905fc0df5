package io.tarn.analysis.query;

import com.google.common.base.Strings;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;

/** Paths through a tree, kept as text that sorts in depth-first order. */
final class Trails {
  static final Expr EMPTY = Expr.string("");

  private static final int DIGITS = 8;

  private static final ScalarFunction STEP =
      ScalarFunction.of(
              "trail_step", a -> Strings.padStart(Long.toHexString((Long) a[0]), DIGITS, '0') + "/")
          .duckDb("printf('%08x/', {0})");

  private static final ScalarFunction PASSES =
      ScalarFunction.of("trail_passes", a -> ((String) a[0]).contains((String) a[1]))
          .duckDb("contains({0}, {1})");

  private Trails() {}

  /** The path that goes on to the node with a number. */
  static Expr extended(Expr path, Expr node) {
    return Lengths.CONCATENATE.call(Type.STRING, path, STEP.call(Type.STRING, node));
  }

  static Expr visits(Expr path, Expr node) {
    return holds(path, STEP.call(Type.STRING, node));
  }

  /** Whether one text has another in it. */
  static Expr holds(Expr text, Expr part) {
    return PASSES.call(Type.Simple.BOOLEAN, text, part);
  }
}
