package io.tarn.analysis.ddl;

import com.google.common.primitives.Doubles;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.ViewError;
import io.tarn.ir.function.calendar.IntervalInput;
import io.tarn.ir.schema.Facet;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The option MAX_STALENESS of a materialized view. */
public final class Staleness {
  public static final String OPTION = "max_staleness";

  private Staleness() {}

  /** Null stands for UNLIMITED. */
  public static void set(TableDraft draft, @Nullable String text) {
    Facet.Materialized old = MaterializedQuery.facetOf(draft.table());
    draft.remove(old);
    draft.add(
        old.with(
            old.populated(),
            text == null || text.equalsIgnoreCase("unlimited") ? null : millis(text)));
  }

  static String text(@Nullable Long millis) {
    return millis == null
        ? "UNLIMITED"
        : millis == 0
            ? "0"
            : "'"
                + BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString()
                + " seconds'";
  }

  /** A number needs its unit, unless it is 0. */
  private static long millis(String text) {
    try {
      BigInteger micros = IntervalInput.read(text).length();
      if (micros.signum() == 0 || (micros.signum() > 0 && Doubles.tryParse(text) == null)) {
        return TimeUnit.MICROSECONDS.toMillis(micros.longValueExact());
      }
    } catch (SqlException | ArithmeticException _) {
      // The error below says what is allowed.
    }
    throw ViewError.BAD_STALENESS.error(text);
  }
}
