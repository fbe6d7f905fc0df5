package io.tarn.runtime.write;

import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.JointWrites;
import io.tarn.ir.program.Write;
import io.tarn.runtime.Queries;
import io.tarn.tables.RowBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs {@link JointWrites}: every part finds its rows before any of them changes a table. */
final class JointRun {
  private final JointWrites statement;
  private final List<Writer> lockers;
  private final @Nullable Queries source;

  /** The writers and the query over a few rows in the JVM, which are prepared only once. */
  private final IdentityHashMap<Write, Writer> writers = new IdentityHashMap<>();

  private @Nullable Queries query;

  /** What the parts have returned so far. */
  private Map<Long, RowBatch> returned = new HashMap<>();

  JointRun(JointWrites statement) {
    this.statement = statement;
    this.lockers = statement.parts().stream().map(part -> new Writer(part.write())).toList();
    this.source = statement.source() == null ? null : new Queries(statement.source().rows());
  }

  /** Returns the count that the statement reports. */
  long run(WriteRun run) {
    // A function or trigger may run this statement again before it has ended.
    Map<Long, RowBatch> outer = returned;
    run.closeAtEnd(() -> returned = outer);
    returned = new HashMap<>();
    lockers.forEach(writer -> writer.lock(run));
    if (source != null && statement.source() instanceof JointWrites.Source(_, var placeholder)) {
      returned.put(placeholder.id(), run.rowsOf(source));
    }
    List<WriteRun.Applied> changes = new ArrayList<>();
    long counted = 0;
    for (JointWrites.Part part : statement.parts()) {
      WriteRun.Applied change = evaluate(run, part.write());
      changes.add(change);
      counted += part.isCounted() ? change.rows().count() : 0;
      if (!part.write().returned().isEmpty()) {
        returned.put(part.returned().id(), change.writer().returned(run, change.rows()));
      }
    }
    if (statement.main() instanceof Write write) {
      WriteRun.Applied change = evaluate(run, write);
      changes.add(change);
      run.applyTogether(changes);
      return counted + change.writer().output(run, change.rows());
    }
    Plan plan = ((Command.Query) statement.main()).plan();
    if (query == null && areFew()) {
      query = new Queries(filling(this::listed).plan(plan));
    }
    RowBatch rows =
        run.rowsOf(query != null && areFew() ? query : new Queries(held(run).plan(plan)));
    run.applyTogether(changes);
    run.send(rows, plan.columns());
    return rows.count();
  }

  private WriteRun.Applied evaluate(WriteRun run, Write write) {
    Writer writer =
        areFew()
            ? writers.computeIfAbsent(
                write, _ -> new Writer(write.reading(filling(this::listed)::plan)))
            : new Writer(write.reading(held(run)::plan));
    return new WriteRun.Applied(writer, run.rowsOf(writer.prepare(run)));
  }

  private boolean areFew() {
    return returned.values().stream()
        .allMatch(
            rows -> rows instanceof RowBatch.Listed && rows.count() <= Writer.MOST_LISTED_ROWS);
  }

  private Plan listed(Plan.PreviousRows part) {
    return new Plan.SessionScan(
        (_, _) -> ((RowBatch.Listed) Objects.requireNonNull(returned.get(part.id()))).rows(),
        List.of(),
        part.columns());
  }

  private Rewriter held(WriteRun run) {
    return filling(
        part -> run.plan(Objects.requireNonNull(returned.get(part.id())), part.columns()));
  }

  private Rewriter filling(Function<Plan.PreviousRows, Plan> rows) {
    return new Rewriter() {
      @Override
      public Plan plan(Plan part) {
        return part instanceof Plan.PreviousRows previous && returned.containsKey(previous.id())
            ? rows.apply(previous)
            : super.plan(part);
      }
    };
  }
}
