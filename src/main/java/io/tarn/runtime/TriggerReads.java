package io.tarn.runtime;

import io.tarn.analysis.routine.TriggerFunction;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Finds the row triggers that read a table while a statement gathers its changes to it. They would
 * miss the statement's earlier rows.
 */
public final class TriggerReads {
  private final Deque<Watch> watches = new ArrayDeque<>();

  private record Watch(Set<Long> tables, int callDepth, Runnable onRead) {}

  /** Gathers changes, and calls {@code onRead} if a trigger reads one of the tables meanwhile. */
  public <T> T watching(Set<Long> tables, int callDepth, Runnable onRead, Supplier<T> gather) {
    watches.push(new Watch(tables, callDepth, onRead));
    try {
      return gather.get();
    } finally {
      watches.pop();
    }
  }

  void note(Connection connection, Plan plan) {
    if (watches.isEmpty()) {
      return;
    }
    for (Watch watch : watches) {
      if (watch.callDepth() < connection.callDepth()
          && Contents.of(plan)
              .plans()
              .anyMatch(node ->
                  node instanceof Plan.Scan scan && watch.tables().contains(scan.table().id()))
          && connection.runningModules().stream().anyMatch(TriggerFunction::isTrigger)) {
        watch.onRead().run();
      }
    }
  }
}
