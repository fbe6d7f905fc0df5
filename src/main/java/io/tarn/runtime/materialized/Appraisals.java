package io.tarn.runtime.materialized;

import com.google.common.collect.MapMaker;
import io.tarn.analysis.ddl.MaterializedQuery;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.ViewError;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schema.Coverage;
import io.tarn.ir.schema.Table;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Frame;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Appraises views against one snapshot, each once. */
final class Appraisals {
  /**
   * When stored rows were last seen to be fresh, which spares a view with MAX_STALENESS its
   * listings.
   */
  private static final Map<Table, Long> CONFIRMED = new MapMaker().weakKeys().makeMap();

  private final Frame frame;
  private final Connection connection;
  private final Map<Long, Appraisal> made = new HashMap<>();
  private final Set<Long> begun = new HashSet<>();

  /** The views that a read must not take as they are stored, each after those that it reads. */
  private final Map<Long, Appraisal> due = new LinkedHashMap<>();

  Appraisals(Frame frame) {
    this.frame = frame;
    this.connection = frame.connection();
  }

  static long micros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  Collection<Appraisal> due() {
    return due.values();
  }

  /** Null if a read may take a table's rows as they are stored. */
  @Nullable Appraisal ifDue(Table table) {
    if (!table.refreshesItself() || isYoungEnough(table)) {
      return null;
    }
    Appraisal appraisal = of(table);
    if (appraisal.isFresh()) {
      return null;
    }
    due.put(table.id(), appraisal);
    return appraisal;
  }

  private boolean isYoungEnough(Table view) {
    Table partials = connection.catalog().partialsOf(view);
    List<Coverage.Entry> refreshes = Coverage.of(partials).refreshes();
    if (partials == null || refreshes.isEmpty()) {
      return false;
    }
    long age =
        micros()
            - Math.max(refreshes.getLast().startMicros(), CONFIRMED.getOrDefault(partials, 0L));
    return age >= 0
        && TimeUnit.MICROSECONDS.toMillis(age)
            < Objects.requireNonNull(MaterializedQuery.facetOf(view).stalenessMillis());
  }

  Appraisal of(Table view) {
    if (made.get(view.id()) instanceof Appraisal known) {
      return known;
    } else if (!begun.add(view.id())) {
      throw ViewError.READS_ITSELF.error(view.name());
    }
    try {
      Appraisal appraisal = Viewpoint.of(view, connection, () -> appraise(view));
      made.put(view.id(), appraisal);
      return appraisal;
    } finally {
      begun.remove(view.id());
    }
  }

  private Appraisal appraise(Table view) {
    long micros = micros();
    Formula formula = connection.views().formula(view, frame);
    String obstacle = formula.obstacle();
    for (Plan source : formula.sources()) {
      if (source instanceof Plan.Scan scan) {
        connection.transactions().beforeRead(scan.table(), false);
        if (scan.table().id() == view.id()) {
          throw ViewError.READS_ITSELF.error(view.name());
        } else if (scan.asOf() == null && ifDue(scan.table()) != null && obstacle == null) {
          obstacle = "the materialized view " + scan.table().name() + " is computed as it is read";
        }
      }
    }
    Survey survey = new Survey(frame, formula);
    Table partials = connection.catalog().partialsOf(view);
    Coverage old = Coverage.of(partials);
    Backlog backlog =
        obstacle != null || old.refreshes().isEmpty()
            ? Backlog.full(
                formula, survey, Objects.requireNonNullElse(obstacle, "the first refresh"))
            : Backlog.of(formula, survey, old);
    if (backlog.isEmpty() && partials != null && !connection.tables().hasChanges()) {
      CONFIRMED.merge(partials, micros, Math::max);
    }
    return new Appraisal(formula, partials, survey, backlog, obstacle, micros);
  }

  /**
   * Refreshes some views in transactions of their own, so that the reader's holds no lock for it
   * and may be rolled back. Returns the failures, or null if there was nothing to try.
   *
   * @param helpful views that the reader has not named, and may have no right to hear of
   */
  @Nullable List<Notice> catchUp(Collection<Appraisal> stale, Collection<Appraisal> helpful) {
    if (helpful.isEmpty()
        && stale.stream()
            .allMatch(each -> !each.isWorthStoring() && each.formula().obstacle() != null)) {
      return null;
    }
    List<Notice> failures = new ArrayList<>();
    for (Appraisal each : stale) {
      if (refresh(each) instanceof SqlException e) {
        failures.add(
            Notice.warning(
                "01000",
                "materialized view \"%s\" could not be refreshed, so it was computed for this statement: %s"
                    .formatted(each.view().name(), e.getMessage())));
      }
    }
    helpful.forEach(this::refresh);
    return failures;
  }

  /** Returns the failure, if there is one. */
  private @Nullable SqlException refresh(Appraisal stale) {
    try {
      Refresh.aside(connection, stale.view());
      return null;
    } catch (SqlException e) {
      ViewUse.rethrowIfCancelled(e);
      return e;
    }
  }
}
