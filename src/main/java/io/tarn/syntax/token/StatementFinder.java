package io.tarn.syntax.token;

import java.util.Optional;
import java.util.function.IntFunction;

/** Finds one statement of a script, from some offset on. */
public interface StatementFinder {
  Optional<Extent> next();

  /** Whether the statement that was found has its end. */
  boolean isTerminated();

  /** Whether a text's last statement has its end. Takes what makes a finder at each offset. */
  static boolean isComplete(IntFunction<StatementFinder> finders) {
    for (int offset = 0; ; ) {
      StatementFinder finder = finders.apply(offset);
      Optional<Extent> statement = finder.next();
      if (statement.isEmpty() || !finder.isTerminated()) {
        return statement.isEmpty();
      }
      offset = statement.orElseThrow().next();
    }
  }
}
