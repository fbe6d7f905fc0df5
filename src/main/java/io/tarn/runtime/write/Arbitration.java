package io.tarn.runtime.write;

import io.tarn.ir.error.RelationError;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.program.RowTest;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import io.tarn.runtime.Queries;
import io.tarn.tables.ResidentTable;
import io.tarn.tables.RowBatch;
import io.tarn.tables.RowKey;
import io.tarn.tables.StoredRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds which of an INSERT's rows conflict with the table's, or with each other. */
final class Arbitration {
  private final Write.Arbitrated feed;
  private final Queries source;
  private final List<Column> proposed;
  private final List<Arbiter> arbiters;

  @SuppressWarnings("ArrayRecordComponent")
  private record Arbiter(Table table, Evaluation covers, RowKey key, Evaluation[] value) {}

  Arbitration(Write.Arbitrated feed) {
    this.feed = feed;
    this.source = new Queries(feed.plan());
    this.proposed = feed.plan().columns();
    this.arbiters = feed.arbiters().stream().map(this::compile).toList();
  }

  private Arbiter compile(RowTest test) {
    RowTest.Lookup lookup = test.lookups().getFirst();
    return new Arbiter(
        lookup.table().table(),
        Evaluator.compile(test.condition(), proposed),
        new RowKey(lookup.table().values(), lookup.key()),
        lookup.value().stream()
            .map(part -> Evaluator.compile(part, proposed))
            .toArray(Evaluation[]::new));
  }

  RowBatch rows(WriteRun run) {
    RowBatch rows = run.rowsOf(source);
    Plan.Scan old = feed.old();
    if (old != null) {
      requireDistinct(run, rows);
    }
    if (arbiters.isEmpty()) {
      return rows;
    }
    if (rows instanceof RowBatch.Listed(var listed)
        && probed(run, listed) instanceof List<@Nullable Object[]> found) {
      return new RowBatch.Listed(old == null ? firstOfEachKey(run, found) : found);
    }
    return old == null ? unmatched(run, rows) : paired(run, rows, old);
  }

  /** Cuts an upsert's rows into stretches that all found a row, or all found none. */
  static List<List<@Nullable Object[]>> alike(List<@Nullable Object[]> pairs) {
    List<List<@Nullable Object[]>> stretches = new ArrayList<>();
    for (int start = 0, end = 1; end <= pairs.size(); end++) {
      if (end == pairs.size() || isNew(pairs.get(end)) != isNew(pairs.get(start))) {
        stretches.add(pairs.subList(start, end));
        start = end;
      }
    }
    return stretches;
  }

  private static boolean isNew(@Nullable Object[] pair) {
    return pair[pair.length - 1] == null;
  }

  /** The outcome by hash indexes; null if only the engine can tell. */
  private @Nullable List<@Nullable Object[]> probed(WriteRun run, List<@Nullable Object[]> rows) {
    ResidentTable table = run.resident(arbiters.getFirst().table());
    if (table == null) {
      return null;
    }
    List<@Nullable Object[]> outcome = new ArrayList<>(rows.size());
    for (@Nullable Object[] row : rows) {
      List<StoredRow> found = new ArrayList<>(1);
      for (Arbiter arbiter : arbiters) {
        if (found.isEmpty() && keyOf(run, arbiter, row) instanceof Object key) {
          table.find(arbiter.key(), key, (id, values) -> found.add(new StoredRow(id, values)));
        }
      }
      if (feed.old() != null) {
        outcome.add(followedBy(row, found));
      } else if (found.isEmpty()) {
        outcome.add(row);
      }
    }
    return outcome;
  }

  private static @Nullable Object[] followedBy(@Nullable Object[] row, List<StoredRow> found) {
    @Nullable Object[] pair = Arrays.copyOf(row, 2 * row.length + 1);
    if (!found.isEmpty()) {
      System.arraycopy(found.getFirst().values(), 0, pair, row.length, row.length);
      pair[2 * row.length] = found.getFirst().id();
    }
    return pair;
  }

  /** Null if the index does not cover the row. */
  private static @Nullable Object keyOf(WriteRun run, Arbiter arbiter, @Nullable Object[] row) {
    return arbiter.covers().holds(run.frame(), row)
        ? RowKey.valueOf(arbiter.value(), run.frame(), row)
        : null;
  }

  /** A row goes in unless an earlier one that went in has any of its keys. */
  private List<@Nullable Object[]> firstOfEachKey(WriteRun run, List<@Nullable Object[]> rows) {
    if (rows.size() < 2) {
      return rows;
    }
    Set<List<Object>> taken = new HashSet<>();
    List<@Nullable Object[]> kept = new ArrayList<>();
    for (@Nullable Object[] row : rows) {
      List<List<Object>> keys = new ArrayList<>(arbiters.size());
      for (int i = 0; i < arbiters.size(); i++) {
        if (keyOf(run, arbiters.get(i), row) instanceof Object key) {
          keys.add(List.of(i, key));
        }
      }
      if (keys.stream().noneMatch(taken::contains)) {
        taken.addAll(keys);
        kept.add(row);
      }
    }
    return kept;
  }

  private void requireDistinct(WriteRun run, RowBatch rows) {
    boolean repeats =
        rows instanceof RowBatch.Listed(var listed)
            ? firstOfEachKey(run, listed).size() < listed.size()
            : repeats(run, run.plan(rows, proposed), feed.arbiters().getFirst());
    if (repeats) {
      throw RelationError.ROW_AFFECTED_TWICE
          .error("ON CONFLICT DO UPDATE")
          .withHint(
              "Ensure that no rows proposed for insertion within the same command have duplicate constrained values.");
    }
  }

  private static boolean repeats(WriteRun run, Plan rows, RowTest arbiter) {
    Plan keys =
        RowTest.repeatedKeys(
            new Plan.Filter(rows, arbiter.condition()), arbiter.lookups().getFirst().value());
    return !run.query(run.close(new Plan.Limit(keys, null, Expr.bigint(1)))).isEmpty();
  }

  private RowBatch unmatched(WriteRun run, RowBatch rows) {
    Column position = Column.fresh("", Type.Int.INT64);
    Plan all = run.numbered(rows, proposed, position);
    Plan kept = all;
    for (RowTest arbiter : feed.arbiters()) {
      RowTest.Lookup lookup = arbiter.lookups().getFirst();
      kept = new Plan.Join(Plan.JoinKind.ANTI, kept, lookup.table(), conflict(arbiter), false);
    }
    List<SortKey> order = List.of(new SortKey(position, false, false));
    List<RowTest> repeated =
        feed.arbiters().stream()
            .filter(arbiter -> rows.count() > 1 && repeats(run, all, arbiter))
            .toList();
    if (repeated.size() == 1) {
      kept = firstOfEachKey(kept, repeated.getFirst(), order);
    }
    Plan sorted = Plan.select(new Plan.Sort(kept, order), proposed);
    // With repeats in several keys, whether a row goes in depends on all the rows before it.
    return repeated.size() > 1
        ? new RowBatch.Listed(firstOfEachKey(run, run.query(run.close(sorted))))
        : run.evaluate(sorted);
  }

  private static Plan firstOfEachKey(Plan rows, RowTest arbiter, List<SortKey> order) {
    Computed number =
        Computed.fresh(
            "",
            new Expr.Window(
                Expr.Aggregate.of(AggregateFunction.ROW_NUMBER, Type.Int.INT64),
                arbiter.lookups().getFirst().value(),
                order,
                null));
    return new Plan.Filter(
        new Plan.Window(rows, List.of(number)),
        Expr.choose(
            arbiter.condition(),
            new Expr.Compare(Comparison.EQUAL, number.column(), Expr.bigint(1)),
            Expr.TRUE));
  }

  private RowBatch paired(WriteRun run, RowBatch rows, Plan.Scan old) {
    RowTest arbiter = feed.arbiters().getFirst();
    List<Column> searched = arbiter.lookups().getFirst().table().values();
    Map<Column, Column> asOld = new HashMap<>();
    searched.forEach(column -> asOld.put(column, old.values().get(asOld.size())));
    Column position = Column.fresh("", Type.Int.INT64);
    Plan pairs =
        new Plan.Join(
            Plan.JoinKind.LEFT,
            run.numbered(rows, proposed, position),
            old,
            Rewriter.substituting(asOld).expr(conflict(arbiter)),
            false);
    return run.evaluate(
        Plan.select(
            new Plan.Sort(pairs, List.of(new SortKey(position, false, false))),
            feed.into().columns()));
  }

  /** Whether a row is covered goes into the key, so that the join stays one of equalities. */
  private static Expr conflict(RowTest arbiter) {
    Expr matches = arbiter.lookups().getFirst().matches();
    return arbiter.condition().equals(Expr.TRUE)
        ? matches
        : Expr.and(List.of(matches, arbiter.condition()));
  }
}
