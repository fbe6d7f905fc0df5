package io.tarn.analysis.query;

import com.google.common.base.Strings;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.type.Type;
import java.util.List;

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

  /** Has no SQL form, so that a value has one key wherever it is computed. */
  private static final ScalarFunction KEY =
      ScalarFunction.specialised(
              "trail_key",
              call ->
                  values -> {
                    Hasher key = Hashing.murmur3_128().newHasher();
                    for (int i = 0; i < values.length; i++) {
                      String text =
                          values[i] == null
                              ? ""
                              : "=" + ValueText.of(values[i], call.arguments().get(i).type());
                      key.putInt(text.length()).putUnencodedChars(text);
                    }
                    return key.hash() + "/";
                  })
          .acceptingNulls();

  private Trails() {}

  /** The path of one node, which is known by some values. */
  static Expr keyOf(List<Expr> values) {
    return new Expr.Call(KEY, values, Type.STRING);
  }

  static Expr joined(Expr path, Expr more) {
    return Lengths.CONCATENATE.call(Type.STRING, path, more);
  }

  /** The path that goes on to the node with a number. */
  static Expr extended(Expr path, Expr node) {
    return joined(path, STEP.call(Type.STRING, node));
  }

  static Expr visits(Expr path, Expr node) {
    return holds(path, STEP.call(Type.STRING, node));
  }

  /** Whether one text has another in it. */
  static Expr holds(Expr text, Expr part) {
    return PASSES.call(Type.Simple.BOOLEAN, text, part);
  }
}
