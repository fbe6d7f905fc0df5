package io.tarn.runtime.materialized;

import com.google.common.collect.Sets;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Bags;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.schema.Coverage;
import io.tarn.ir.schema.Coverage.Batch;
import io.tarn.runtime.Frame;
import io.tarn.runtime.PlanCloser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Spares a view a full refresh when a source that its drivers are joined to has changed. A batch
 * still holds if none of its rows joins to a row that such a source has gained or lost.
 */
final class JoinedChanges {
  private final Frame frame;
  private final Appraisal appraisal;
  private final Formula formula;
  private final Survey survey;
  private final Coverage old;
  private final Set<String> added;
  private final Set<String> gone;

  private JoinedChanges(Frame frame, Appraisal appraisal, Coverage old) {
    this.frame = frame;
    this.appraisal = appraisal;
    this.formula = appraisal.formula();
    this.survey = appraisal.survey();
    this.old = old;
    Set<String> before = old.portions();
    this.added = Sets.difference(survey.portions(), before).immutableCopy();
    this.gone = Sets.difference(before, survey.portions()).immutableCopy();
  }

  /** The same appraisal, with less to do if that can be shown to be safe. */
  static Appraisal narrow(Frame frame, Appraisal appraisal) {
    Coverage old = Coverage.of(appraisal.partials());
    if (appraisal.backlog().incremental()
        || appraisal.obstacle() != null
        || appraisal.formula().core() == null
        || !old.signature().equals(appraisal.formula().signature())) {
      return appraisal;
    }
    try (PlanCloser closer = new PlanCloser(frame)) {
      return new JoinedChanges(frame, appraisal, old).backlog(closer) instanceof Backlog less
          ? appraisal.with(less)
          : appraisal;
    } catch (SqlException e) {
      // The earlier snapshot has expired, or the error lies in rows that the query leaves out.
      ViewUse.rethrowIfCancelled(e);
      return appraisal;
    }
  }

  private @Nullable Backlog backlog(PlanCloser closer) {
    Set<Integer> changed = Backlog.sourcesOf(Sets.union(added, gone));
    Set<Integer> joined =
        Sets.difference(
                Sets.intersection(changed, formula.sourcesOf(appraisal.core().partial())),
                old.drivers())
            .immutableCopy();
    // Comparing two states of a large source can cost more than starting over.
    if (!Backlog.isSlight(survey, joined, old.drivers())) {
      return null;
    }
    List<Plan> probes = new ArrayList<>();
    for (int source : joined) {
      if (!(joinTo(source, changed) instanceof Plan.Join join
          && changedRows(source) instanceof Plan rows)) {
        return null;
      }
      Plan held = closer.hold(closer.plan(rows));
      if (hasRows(held)) {
        probes.add(replacing(formula.sources().get(source), held).plan(join));
      }
    }
    List<Batch> whole =
        old.batches().stream()
            .filter(batch -> Collections.disjoint(batch.portions(), gone))
            .toList();
    List<Batch> kept =
        whole.stream()
            .filter(batch ->
                probes.stream()
                    .noneMatch(
                        probe -> hasRows(survey.read(probe, old.drivers(), batch.portions()))))
            .toList();
    if (kept.isEmpty()) {
      return null;
    }
    return Backlog.partly(
        survey,
        old.drivers(),
        kept,
        old.batches().stream().filter(batch -> !kept.contains(batch)).toList(),
        "%s, which reaches %d of %d batches"
            .formatted(appraisal.backlog().reason(), whole.size() - kept.size(), whole.size()),
        survey.files(survey.portionsOf(Sets.difference(changed, old.drivers())))
            + (probes.isEmpty() ? 0 : survey.files(Batch.joining(kept).portions())));
  }

  /**
   * The drivers' rows that have a partner on the side of a join that reads a source. Null unless
   * that side changes only by what the source's changed rows give.
   */
  private Plan.@Nullable Join joinTo(int source, Set<Integer> changed) {
    for (Plan node : Contents.of(appraisal.core().input()).plans().toList()) {
      if (node instanceof Plan.Join join && !join.lateral()) {
        boolean isRight = formula.sourcesOf(join.right()).contains(source);
        Plan side = isRight ? join.right() : join.left();
        Plan driven = isRight ? join.left() : join.right();
        Set<Integer> ofSide = formula.sourcesOf(side);
        Plan.Join probe = new Plan.Join(Plan.JoinKind.SEMI, driven, side, join.condition(), false);
        if (!Collections.disjoint(formula.sourcesOf(driven), old.drivers())
            && Collections.disjoint(ofSide, old.drivers())
            && Sets.intersection(ofSide, changed).equals(Set.of(source))
            && formula.additivity().drivers(side, each -> each == source ? 1 : 0).contains(source)
            && Contents.of(probe).freeColumns().isEmpty()) {
          return probe;
        }
      }
    }
    return null;
  }

  /** Null if the rows that it has lost can no longer be read. */
  private @Nullable Plan changedRows(int source) {
    Plan scan = formula.sources().get(source);
    if (!Backlog.sourcesOf(gone).contains(source)) {
      return survey.read(scan, Set.of(source), List.copyOf(added));
    }
    String name = Integer.toString(source);
    if (!(scan instanceof Plan.Scan table
        && table.rowId() == null
        && old.snapshots().get(name) instanceof Long from
        && survey.snapshots().get(name) instanceof Long to)) {
      return null;
    }
    // A row that differs only in columns that the query ignores has not changed.
    List<Column> used = table.values().stream().filter(survey::isUsed).toList();
    List<Column> compared = used.isEmpty() ? table.values() : used;
    List<Plan> both = new ArrayList<>();
    for (boolean gained : List.of(true, false)) {
      both.add(
          Bags.unpaired(
              changes(table, compared, from, to, gained),
              changes(table, compared, from, to, !gained)));
    }
    return new Plan.Project(
        new Plan.UnionAll(compared, both),
        table.values().stream()
            .map(column ->
                new Computed(
                    column, compared.contains(column) ? column : Expr.nullOf(column.type())))
            .toList());
  }

  private static Plan changes(
      Plan.Scan table, List<Column> wanted, long from, long to, boolean gained) {
    List<Column> all = Core.copies(table);
    return Plan.select(
        new Plan.Changes(table.table(), all, Expr.bigint(from), Expr.bigint(to), gained),
        wanted.stream().map(column -> all.get(table.values().indexOf(column))).toList());
  }

  private static Rewriter replacing(Plan scan, Plan rows) {
    return new Rewriter() {
      @Override
      public Plan plan(Plan node) {
        return node.equals(scan) ? Reading.renamed(rows, scan.columns()) : super.plan(node);
      }
    };
  }

  private boolean hasRows(Plan plan) {
    Plan marks = new Plan.Project(plan, List.of(Computed.fresh("", Expr.TRUE)));
    try (PlanCloser closer = new PlanCloser(frame);
        var rows =
            frame
                .connection()
                .engine()
                .query(closer.plan(new Plan.Limit(marks, null, Expr.bigint(1))))) {
      return rows.next();
    }
  }
}
