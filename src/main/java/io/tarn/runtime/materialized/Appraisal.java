package io.tarn.runtime.materialized;

import io.tarn.analysis.ddl.MaterializedQuery;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a view's stored rows stand to its sources.
 *
 * @param partials null before the first refresh
 * @param obstacle why they cannot be compared; null if they can
 * @param micros when it was made, from 1970
 */
record Appraisal(
    Formula formula,
    @Nullable Table partials,
    Survey survey,
    Backlog backlog,
    @Nullable String obstacle,
    long micros) {
  Table view() {
    return formula.view();
  }

  Appraisal with(Backlog less) {
    return new Appraisal(formula, partials, survey, less, obstacle, micros);
  }

  boolean isFresh() {
    return backlog.isEmpty();
  }

  /**
   * A view that must never be stale, and can never be shown to be fresh, is computed by each read.
   */
  boolean isWorthStoring() {
    return !isFresh()
        && (obstacle == null
            || !Objects.equals(MaterializedQuery.facetOf(view()).stalenessMillis(), 0L));
  }

  /** The view's rows, computed from its sources alone. */
  Plan wholeQuery() {
    return obstacle == null ? survey.read(formula.plan()) : formula.plan();
  }

  Core core() {
    return Objects.requireNonNull(formula.core());
  }

  PartialsTable stored() {
    return new PartialsTable(Objects.requireNonNull(partials));
  }

  /** The partial results for some of the drivers' portions. */
  Plan partialsFor(List<String> portions) {
    return survey.read(core().partial(), backlog.drivers(), portions);
  }
}
