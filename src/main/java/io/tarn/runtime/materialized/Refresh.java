package io.tarn.runtime.materialized;

import com.google.common.collect.MapMaker;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.analysis.ddl.MaterializedQuery;
import io.tarn.ir.plan.Bags;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.program.Write;
import io.tarn.ir.result.Notice;
import io.tarn.ir.result.RowCount;
import io.tarn.ir.schema.Coverage;
import io.tarn.ir.schema.Coverage.Batch;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.type.Type;
import io.tarn.runtime.Actions;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Frame;
import io.tarn.runtime.write.Writes;
import io.tarn.tables.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;

/**
 * Stores a view's present rows, its partial results and what they cover. All three commit together,
 * so a crash or a rollback leaves the earlier ones.
 */
public final class Refresh {
  private static final int MOST_LOGGED = 100;
  private static final long POLL_MILLIS = 20;

  /** Readers that find a view stale together wait for the first one's refresh. */
  private static final Map<Table, Lock> TURNS = new MapMaker().weakKeys().makeMap();

  private final Frame frame;
  private final Transaction tables;
  private final Appraisal appraisal;
  private final Backlog backlog;
  private final Table target;
  private final Coverage old;
  private final PartialsTable partials;
  private final List<Batch> batches = new ArrayList<>();
  private long partialRows;
  private long rows;

  private Refresh(Frame frame, Appraisal appraisal) {
    this.frame = frame;
    this.tables = frame.connection().tables();
    this.appraisal = appraisal;
    this.backlog = appraisal.backlog();
    this.target = appraisal.view().asStored();
    this.old = Coverage.of(appraisal.partials());
    this.partials =
        backlog.incremental()
            ? appraisal.stored()
            : PartialsTable.emptied(
                tables,
                appraisal.view(),
                isBatched() ? appraisal.core().partial().columns() : List.of());
    this.partialRows = backlog.incremental() ? old.partialRows() : 0;
    this.rows = backlog.incremental() ? old.refreshes().getLast().rows() : 0;
  }

  /** Runs CREATE's or REFRESH's step, in the statement's own transaction. */
  public static void onRequest(Frame frame, DefinitionCommand.Refresh command) {
    Connection connection = frame.connection();
    Table view = command.view();
    connection.transactions().lockWhole(view);
    if (!MaterializedQuery.facetOf(view).populated()) {
      Transaction tables = connection.tables();
      Coverage nothing =
          Coverage.ofNothing(Coverage.of(tables.catalog().partialsOf(view)).refreshes());
      tables.truncate(view);
      PartialsTable.emptied(tables, view, List.of()).record(tables, view, nothing);
      connection.outcome().counted(0);
      return;
    }
    Appraisal appraisal = appraise(frame, view);
    long rows = store(frame, appraisal);
    if (command.counts() && !appraisal.isWorthStoring()) {
      connection.notice(
          Notice.of(
              "materialized view \"%s\" will be computed by each read, unless it has a MAX_STALENESS: %s"
                  .formatted(view.name(), appraisal.obstacle())));
    }
    connection.outcome().counted(command.counts() ? rows : 0);
    if (command.counts()) {
      connection.results().rowCount(RowCount.Kind.INSERT, rows, false, connection.settings());
    }
  }

  /**
   * Refreshes a view from what is committed, and commits, unless a user's transaction has locked
   * it.
   */
  static void aside(Connection reader, Table seen) {
    Lock turn = TURNS.computeIfAbsent(seen, _ -> new ReentrantLock());
    while (!Uninterruptibles.tryLockUninterruptibly(turn, Duration.ofMillis(POLL_MILLIS))) {
      reader.poll();
    }
    try {
      reader
          .aside()
          .run(frame -> {
            Transaction tables = frame.connection().tables();
            if (tables.catalog().byId(seen.id()) instanceof Table view
                && view.refreshesItself()
                && MaterializedQuery.facetOf(view).populated()
                && tables.tryLockForWrite(view, false)
                && tables.catalog().partialsOf(view) instanceof Table partials
                && tables.tryLockForWrite(partials, false)) {
              Appraisal appraisal = appraise(frame, view);
              if (appraisal.isWorthStoring()) {
                store(frame, appraisal);
              }
            }
          });
    } finally {
      turn.unlock();
    }
  }

  /** The views that it reads are refreshed first. */
  private static Appraisal appraise(Frame frame, Table view) {
    Appraisals first = new Appraisals(frame);
    Appraisal appraisal = first.of(view);
    return first.catchUp(first.due(), List.of()) == null
        ? appraisal
        : new Appraisals(frame).of(view);
  }

  private static long store(Frame frame, Appraisal appraisal) {
    Connection connection = frame.connection();
    return Viewpoint.of(
        appraisal.view(),
        connection,
        () ->
            connection
                .views()
                .asWritten(() -> new Refresh(frame, JoinedChanges.narrow(frame, appraisal)).run()));
  }

  private boolean isBatched() {
    return appraisal.obstacle() == null && appraisal.formula().core() != null;
  }

  private long run() {
    batches.addAll(backlog.kept());
    if (!appraisal.isFresh()) {
      if (!isBatched()) {
        replaceRows(appraisal.wholeQuery());
      } else if (appraisal.core().groups() == null) {
        changeRows();
      } else {
        changeGroups();
      }
      if (!target.constraints().isEmpty()) {
        Actions.prepare(MaterializedQuery.checks(appraisal.view())).accept(frame);
      }
    }
    partials.record(tables, appraisal.view(), coverage());
    return rows;
  }

  private void changeRows() {
    boolean startsOver =
        !backlog.incremental()
            || Batch.joining(backlog.dropped()).bytes() > Batch.joining(backlog.kept()).bytes();
    if (!startsOver && !backlog.dropped().isEmpty()) {
      Column id = Column.fresh("", Type.Int.INT64);
      Plan stored = new Plan.Scan(target, Plan.Scan.of(target).values(), id, null);
      rows -=
          delete(
              target,
              Plan.select(Bags.paired(stored, partials.rowsOf(backlog.dropped())), List.of(id)));
    }
    List<Batch> added = changePartials();
    if (startsOver) {
      replaceRows(partials.rows());
    } else if (!added.isEmpty()) {
      rows += insert(target, partials.rowsOf(added));
    }
  }

  private void changeGroups() {
    changePartials();
    replaceRows(
        appraisal
            .survey()
            .read(appraisal.core().finish(appraisal.formula().plan(), partials.rows())));
    List<Batch> fewer = Batching.joined(List.copyOf(batches), partialRows, rows);
    long tag = Batch.joining(batches).tags().stream().max(Long::compare).orElse(0L);
    batches.clear();
    for (Batch batch : fewer) {
      if (batch.tags().size() < 2) {
        batches.add(batch);
      } else {
        batches.add(new Batch(List.of(++tag), batch.portions(), batch.bytes()));
        partialRows +=
            insert(
                partials.table(),
                PartialsTable.withTag(
                    appraisal.core().merge(partials.rowsOf(List.of(batch))), tag));
        partialRows -= delete(partials.table(), partials.idsOf(List.of(batch)));
      }
    }
  }

  /** Returns the new batches. */
  private List<Batch> changePartials() {
    if (!backlog.dropped().isEmpty()) {
      partialRows -= delete(partials.table(), partials.idsOf(backlog.dropped()));
    }
    List<Batch> added = Batching.cut(appraisal.survey(), backlog);
    for (Batch batch : added) {
      partialRows +=
          insert(
              partials.table(),
              PartialsTable.withTag(
                  appraisal.partialsFor(batch.portions()), batch.tags().getFirst()));
    }
    batches.addAll(added);
    return added;
  }

  private void replaceRows(Plan source) {
    tables.truncate(target);
    rows = insert(target, source);
  }

  private long insert(Table table, Plan source) {
    return write(
        table,
        Trigger.Event.INSERT,
        source,
        new Write.Layout(source.columns(), List.of(), null, null));
  }

  private long delete(Table table, Plan ids) {
    return write(
        table,
        Trigger.Event.DELETE,
        ids,
        new Write.Layout(List.of(), List.of(), ids.columns().getFirst(), null));
  }

  private long write(Table table, Trigger.Event event, Plan source, Write.Layout layout) {
    return Writes.perform(
        new Write(
            table,
            Set.of(event),
            null,
            source,
            layout,
            Set.of(),
            null,
            Write.Integrity.NONE,
            List.of(),
            new Write.Firing(List.of(), Set.of(), null),
            null),
        frame);
  }

  private Coverage coverage() {
    List<Coverage.Entry> log =
        new ArrayList<>(
            old.refreshes()
                .subList(
                    Math.max(0, old.refreshes().size() + 1 - MOST_LOGGED), old.refreshes().size()));
    log.add(
        new Coverage.Entry(
            backlog.incremental(),
            Objects.requireNonNullElse(backlog.reason(), "nothing has changed"),
            backlog.files(),
            rows,
            appraisal.micros(),
            Math.max(Appraisals.micros(), log.isEmpty() ? 0 : log.getLast().endMicros() + 1)));
    if (appraisal.obstacle() != null) {
      return Coverage.ofNothing(List.copyOf(log));
    }
    return new Coverage(
        appraisal.formula().signature(),
        appraisal.formula().sources().stream().map(Formula::keyOf).collect(Collectors.toSet()),
        backlog.drivers(),
        List.copyOf(batches),
        appraisal.survey().portions().stream()
            .filter(key -> !backlog.drivers().contains(Coverage.sourceOf(key)))
            .toList(),
        appraisal.survey().snapshots(),
        partialRows,
        List.copyOf(log));
  }
}
