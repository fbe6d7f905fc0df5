package io.tarn.runtime;

import io.tarn.analysis.Context;
import io.tarn.ir.Dialect;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.RowRule;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction leaves for its commit: deferred constraints and triggers, and tables with ON
 * COMMIT.
 */
public final class CommitWork implements Transactions.Listener {
  private final Connection connection;
  private final Map<Long, Deferred<Command>> checks = new LinkedHashMap<>();

  private Timing timing = Timing.AS_DECLARED;
  private @Nullable Waiting waiting;
  private boolean hasTransientTables;

  /** The ids of the global temporary tables that the commit empties. */
  private final Set<Long> filled = new HashSet<>();

  /** The calls of triggers that wait, the latest first. A savepoint keeps the list as it was. */
  record Waiting(long trigger, Consumer<Frame> call, @Nullable Waiting earlier) {}

  /** Whether SET CONSTRAINTS has deferred some constraints, and all the others. */
  record Timing(Map<Long, Boolean> some, @Nullable Boolean others) {
    static final Timing AS_DECLARED = new Timing(Map.of(), null);

    boolean defers(long id, boolean initially) {
      return some.getOrDefault(id, Objects.requireNonNullElse(others, initially));
    }

    Timing with(List<Long> constraints, boolean deferred) {
      Map<Long, Boolean> more = new HashMap<>(some);
      constraints.forEach(id -> more.put(id, deferred));
      return new Timing(more, others);
    }
  }

  CommitWork(Connection connection) {
    this.connection = connection;
  }

  /** Has a constraint that is broken now checked again at the commit; false if it cannot wait. */
  public boolean postpone(RowRule.Deferral deferral) {
    boolean waits = waits(deferral.constraint(), deferral.initiallyDeferred());
    if (waits) {
      checks.putIfAbsent(deferral.constraint(), deferral.check());
    }
    return waits;
  }

  /** Has a trigger's call made at the commit; false if it cannot wait. */
  public boolean postpone(Trigger trigger, Consumer<Frame> call) {
    boolean waits =
        waits(
            trigger.id(),
            Objects.requireNonNull(trigger.call()).standing()
                == Trigger.Standing.INITIALLY_DEFERRED);
    if (waits) {
      waiting = new Waiting(trigger.id(), call, waiting);
    }
    return waits;
  }

  private boolean waits(long id, boolean initially) {
    return connection.blocks().isActive() && timing.defers(id, initially);
  }

  @Nullable Waiting waiting() {
    return waiting;
  }

  Timing timing() {
    return timing;
  }

  void returnTo(@Nullable Waiting earlier, Timing earlierTiming) {
    waiting = earlier;
    timing = earlierTiming;
  }

  /**
   * Makes the waiting calls of some triggers or of all, oldest first, and then any that they cause.
   */
  private void fire(List<Long> triggers) {
    List<Waiting> due;
    do {
      List<Waiting> all = Stream.iterate(waiting, Objects::nonNull, Waiting::earlier).toList();
      due = new ArrayList<>();
      waiting = null;
      for (Waiting each : all.reversed()) {
        if (triggers.isEmpty() || triggers.contains(each.trigger())) {
          due.add(each);
        } else {
          waiting = new Waiting(each.trigger(), each.call(), waiting);
        }
      }
      for (Waiting each : due) {
        connection.poll();
        if (connection.catalog().byId(each.trigger()) != null) {
          each.call().accept(connection.frame());
        }
      }
    } while (!due.isEmpty());
  }

  /** No constraints means all. */
  void choose(List<Long> constraints, boolean deferred) {
    timing =
        constraints.isEmpty() ? new Timing(Map.of(), deferred) : timing.with(constraints, deferred);
    if (!deferred) {
      fire(constraints);
      check(constraints.isEmpty() ? List.copyOf(checks.keySet()) : constraints);
    }
  }

  /**
   * A check stays listed once it has passed, since a rollback to a savepoint may break it again.
   */
  private void check(List<Long> constraints) {
    for (long id : constraints) {
      if (checks.get(id) instanceof Deferred<Command> check) {
        Actions.prepare(check).accept(connection.frame());
      }
    }
  }

  @Override
  public boolean opensTransaction() {
    return connection.blocks().opensImplicitly();
  }

  @Override
  public void changing(Table table) {
    if (table.kind() == Table.Kind.TEMPORARY
        && table.parent() > 0
        && table.facet(Facet.Transient.class) != null) {
      filled.add(table.id());
    }
  }

  @Override
  public void uninterrupted(Runnable work) {
    connection.cancellation().sparing(work);
  }

  void noteDefined(CatalogObject object) {
    hasTransientTables |=
        object instanceof Table table && table.facet(Facet.Transient.class) != null;
  }

  void beforeCommit() {
    if (waiting != null) {
      fire(List.of());
    }
    if (!checks.isEmpty()) {
      check(List.copyOf(checks.keySet()));
    }
    for (long id : filled) {
      if (connection.catalog().byId(id) instanceof Table table) {
        settle(table);
      }
    }
    if (hasTransientTables) {
      connection.temporaryTables().forEach(this::settle);
    }
  }

  private void settle(Table table) {
    if (table.facet(Facet.Transient.class) instanceof Facet.Transient(boolean drops)
        && connection.catalog().byId(table.id()) != null) {
      if (drops) {
        Context context = Context.outsideStatements(connection, Dialect.POSTGRES);
        Actions.perform(context.language().statements().expire(context, table), connection.frame());
      } else {
        connection.tables().truncate(table);
      }
    }
  }

  void ended() {
    filled.clear();
    checks.clear();
    waiting = null;
    timing = Timing.AS_DECLARED;
  }
}
