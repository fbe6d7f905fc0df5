package io.tarn.runtime.write;

import com.google.common.collect.Maps;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.program.Bound;
import io.tarn.ir.program.Write;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.Trigger;
import io.tarn.runtime.Frame;
import io.tarn.runtime.Queries;
import io.tarn.tables.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes a partitioned table's changes in the partitions that keep its rows. */
final class Router {
  private final Write.Routing routing;
  private final @Nullable Selection newRows;
  private final @Nullable Selection oldIds;
  private final Map<Integer, Writer> writers = new HashMap<>();
  private final Map<Integer, Bound<Write>> bound = new HashMap<>();

  Router(Write write, Write.Routing routing) {
    Write.Layout layout = write.layout();
    this.routing = routing;
    this.newRows =
        routing.newLeaf() == null
            ? null
            : tagged(write, Trigger.Event.DELETE, layout.after(), routing.newLeaf());
    this.oldIds =
        routing.oldLeaf() == null
            ? null
            : tagged(
                write,
                Trigger.Event.INSERT,
                List.of(Objects.requireNonNull(layout.rowId())),
                routing.oldLeaf());
  }

  private static Selection tagged(
      Write write, Trigger.Event leftOut, List<Column> values, Expr leaf) {
    List<Computed> outputs = new ArrayList<>(Computed.passing(values));
    outputs.add(Computed.fresh("", leaf));
    return new Selection(write.rows().columns(), write.layout().isNot(leftOut), outputs);
  }

  /** A row's id holds only while no one else changes its partition. */
  void lock(WriteRun run) {
    if (oldIds != null) {
      routing.leaves().forEach(leaf -> run.frame().connection().transactions().lock(leaf, false));
    }
  }

  /** Returns false if a row was removed already. */
  boolean remove(WriteRun run, RowBatch rows) {
    boolean allNew = true;
    if (oldIds != null) {
      try (Rows ids =
          new Queries(run.plan(oldIds.batch(run, rows), oldIds.columns())).open(run.frame())) {
        while (ids.next()) {
          allNew &=
              run.tables()
                  .remove(
                      routing.leaves().get(leafIn(ids.get(1))),
                      (Long) Objects.requireNonNull(ids.get(0)));
        }
      }
    }
    return allNew;
  }

  void add(WriteRun run, RowBatch rows) {
    if (newRows == null) {
      return;
    }
    Map<Integer, RowBatch> shares =
        rows instanceof RowBatch.Listed(var listed)
            ? shares(newRows.list(run.frame(), listed))
            : shares(run, newRows.plan(run, rows));
    shares.forEach((leaf, share) -> {
      Writer writer = writer(run.frame(), leaf);
      writer.lock(run);
      run.apply(writer, writer.changesFrom(run, routing.rows(), share));
    });
  }

  private static Map<Integer, RowBatch> shares(List<@Nullable Object[]> rows) {
    Map<Integer, List<@Nullable Object[]>> byLeaf = new TreeMap<>();
    for (@Nullable Object[] row : rows) {
      byLeaf
          .computeIfAbsent(leafIn(row[row.length - 1]), _ -> new ArrayList<>())
          .add(Arrays.copyOf(row, row.length - 1));
    }
    return Maps.transformValues(byLeaf, RowBatch.Listed::new);
  }

  /** Sorted rows let the engine skip those of the other partitions. */
  private static Map<Integer, RowBatch> shares(WriteRun run, Plan tagged) {
    Column leaf = tagged.columns().getLast();
    Plan held = run.hold(new Plan.Sort(tagged, List.of(new SortKey(leaf, false, false))));
    Computed count = Computed.rowCount();
    Map<Integer, RowBatch> shares = new TreeMap<>();
    for (@Nullable Object[] group :
        run.query(new Plan.Aggregate(held, List.of(leaf), List.of(), List.of(count)))) {
      long size = (Long) Objects.requireNonNull(group[1]);
      Plan share =
          new Plan.Filter(
              held,
              new Expr.Compare(Comparison.EQUAL, leaf, new Expr.Constant(group[0], leaf.type())));
      // The limit tells the table how many rows to expect.
      Plan sized = new Plan.Limit(share, null, Expr.bigint(size));
      shares.put(
          leafIn(group[0]),
          new RowBatch.Planned(
              size, Plan.select(sized, tagged.columns().subList(0, tagged.columns().size() - 1))));
    }
    return shares;
  }

  private Writer writer(Frame frame, int leaf) {
    Bound<Write> known = bound.get(leaf);
    if (known == null || !known.holdsFor(frame.session()) || !known.holdsIn(frame)) {
      known = routing.inserts().get(leaf).bind(frame);
      bound.put(leaf, known);
      writers.put(leaf, new Writer(known.value()));
    }
    return Objects.requireNonNull(writers.get(leaf));
  }

  private static int leafIn(@Nullable Object value) {
    return ((Long) Objects.requireNonNull(value)).intValue();
  }
}
