package io.tarn.runtime.materialized;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schema.Coverage;
import io.tarn.ir.schema.Table;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Frame;
import io.tarn.runtime.PlanCloser;
import io.tarn.runtime.lake.SourceSurvey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one plan does with materialized views at one snapshot: those that it names, and those that
 * can answer it.
 */
final class Reading {
  /**
   * A query refreshes a view that could answer it, if that spares it this much and most of its
   * work.
   */
  private static final long LEAST_SPARED_BYTES = 32 << 20;

  private static final int LEAST_SPARED_RATIO = 4;

  private final Frame frame;
  private final Connection connection;
  private final Appraisals appraisals;
  private final Map<Long, Appraisal> named = new LinkedHashMap<>();
  private final List<Appraisal> lagging = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private Plan plan;

  /** Takes the views that may answer the plan, best first. */
  Reading(Frame frame, Plan original, List<Table> candidates) {
    this.frame = frame;
    this.connection = frame.connection();
    this.appraisals = new Appraisals(frame);
    this.plan = original;
    candidates.forEach(this::tryToAnswer);
    for (Plan source : Formula.scansIn(plan)) {
      if (source instanceof Plan.Scan scan
          && scan.asOf() == null
          && appraisals.ifDue(scan.table()) instanceof Appraisal stale) {
        named.put(scan.table().id(), stale);
      }
    }
  }

  /** A view that is broken is of no concern to a query that does not name it. */
  private void tryToAnswer(Table view) {
    try {
      Formula formula =
          Viewpoint.of(view, connection, () -> connection.views().formula(view, frame));
      Table partials = connection.catalog().partialsOf(view);
      if (partials != null
          && formula.obstacle() == null
          && formula.signature().equals(Coverage.of(partials).signature())) {
        answer(view, new Substitution(formula, partials));
      }
    } catch (SqlException e) {
      ViewUse.rethrowIfCancelled(e);
    }
  }

  private void answer(Table view, Substitution substitution) {
    Plan answered = substitution.plan(Folding.of(plan, frame));
    if (substitution.replaced().isEmpty()) {
      return;
    }
    for (Plan source :
        substitution.replaced().stream().flatMap(part -> Formula.scansIn(part).stream()).toList()) {
      if (source instanceof Plan.FileScan scan) {
        SourceSurvey.requireReadable(connection, scan);
      }
    }
    Appraisal appraisal = appraisals.of(view);
    if (appraisal.isFresh()) {
      plan = answered;
      notes.add(
          "Answered from "
              + title(view)
              + (substitution.derives() ? ", by filtering or rolling up." : "."));
    } else if (view.refreshesItself() && paysToRefresh(appraisal)) {
      lagging.add(appraisal);
    }
  }

  private static boolean paysToRefresh(Appraisal appraisal) {
    Backlog backlog = appraisal.backlog();
    long spared = Coverage.Batch.joining(backlog.kept()).bytes();
    return backlog.incremental()
        && !appraisal.survey().hasUncommitted()
        && spared
            >= Math.max(
                LEAST_SPARED_BYTES,
                LEAST_SPARED_RATIO * appraisal.survey().bytes(backlog.unread()));
  }

  private String title(Table view) {
    return connection.rights().sees(view)
        ? "materialized view " + view.name()
        : "a materialized view";
  }

  /**
   * Refreshes the stale views, and returns the failures; null if it has left the snapshot as it
   * was.
   */
  @Nullable List<Notice> catchUp() {
    List<Appraisal> stale = new ArrayList<>(named.values());
    if (appraisals.due().stream().anyMatch(each -> each.survey().hasUncommitted())
        && !stale.isEmpty()) {
      connection.transactions().flushBeforeReading(frame);
    }
    return appraisals.catchUp(stale, lagging);
  }

  /** The plan, in which each view that is still stale has its present rows, held by a closer. */
  Plan result(PlanCloser closer) {
    Map<Long, Plan> present = new HashMap<>();
    named.forEach((id, stale) ->
        present.put(
            id,
            Viewpoint.of(
                stale.view(),
                connection,
                () -> connection.views().asWritten(() -> presentRows(stale, closer)))));
    return reading(present);
  }

  private static Plan presentRows(Appraisal stale, PlanCloser closer) {
    Backlog backlog = stale.backlog();
    if (!backlog.incremental()) {
      return closer.hold(closer.plan(stale.wholeQuery()));
    }
    Plan partials =
        new Plan.UnionAll(
            Core.copies(stale.core().partial()),
            List.of(
                stale.stored().rowsOf(backlog.kept()),
                closer.hold(closer.plan(stale.partialsFor(backlog.unread())))));
    return stale.core().groups() == null
        ? partials
        : closer.hold(
            closer.plan(
                stale.survey().read(stale.core().finish(stale.formula().plan(), partials))));
  }

  /** The plan over stored rows. It adds to some lines what a run would do. */
  Plan described(List<String> lines) {
    lines.addAll(notes);
    lagging.forEach(
        each -> lines.add("A run refreshes " + title(each.view()) + ", and is answered from it."));
    named
        .values()
        .forEach(each ->
            lines.add(
                each.isWorthStoring()
                    ? "A run first refreshes %s (%s: %s)."
                        .formatted(
                            title(each.view()),
                            each.backlog().incremental() ? "incremental" : "full",
                            each.backlog().reason())
                    : "A run computes %s: %s.".formatted(title(each.view()), each.obstacle())));
    return reading(Map.of());
  }

  private Plan reading(Map<Long, Plan> present) {
    return new Rewriter() {
      @Override
      public Plan plan(Plan node) {
        Plan.Scan scan =
            node instanceof Plan.Locking locking
                ? locking.scan()
                : node instanceof Plan.Scan own ? own : null;
        if (scan == null
            || scan.asOf() != null
            || !(present.get(scan.table().id()) instanceof Plan rows)) {
          return super.plan(node);
        } else if (scan.rowId() != null) {
          throw GeneralError.UNSUPPORTED.error(
              "the places of the rows of a materialized view that is not fresh");
        }
        return renamed(rows, scan.values());
      }
    }.plan(plan);
  }

  static Plan renamed(Plan rows, List<Column> columns) {
    return new Plan.Project(
        rows,
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Computed(columns.get(i), rows.columns().get(i)))
            .toList());
  }
}
