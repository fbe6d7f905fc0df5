package io.tarn.analysis.function;

import io.tarn.analysis.Context;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.function.hash.Randomness;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.text.NumberText;
import io.tarn.ir.type.Type;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** A connection's random numbers. They repeat after setseed, though they are not PostgreSQL's. */
public final class RandomSeries {
  private static final String KEY = "random series";

  public static final SessionFunction SEED =
      new SessionFunction(
          "setseed",
          true,
          false,
          (session, a) -> a[0] instanceof Double seed ? seed(session, seed) : null);

  private static final SessionFunction NEXT =
      new SessionFunction(
          "random",
          true,
          false,
          (session, _) ->
              ((RandomGenerator) Objects.requireNonNull(session.context().get(KEY))).nextDouble());

  private RandomSeries() {}

  /** Until there is a seed, the engine may draw the numbers itself. */
  public static Expr next(Context context) {
    return context.observeSession(session -> session.context().containsKey(KEY))
        ? NEXT.call(Type.Simple.DOUBLE)
        : Randomness.FRACTION.call(Type.Simple.DOUBLE);
  }

  private static String seed(SessionState session, double seed) {
    if (!(Math.abs(seed) <= 1)) {
      throw ValueError.PARAMETER_RANGE.error(
          "setseed parameter " + NumberText.floating(seed) + " is out of allowed range [-1,1]");
    }
    session.context().put(KEY, new SplittableRandom(Double.doubleToLongBits(seed)));
    return "";
  }
}
