package io.tarn.runtime;

import io.tarn.analysis.Context;
import io.tarn.ir.Dialect;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.RowRule;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a transaction leaves for its commit: deferred constraints, and tables with ON COMMIT. */
public final class CommitWork {
  private final Connection connection;
  private final Map<Long, Deferred<Command>> checks = new LinkedHashMap<>();

  /** What SET CONSTRAINTS has said of some constraints, and of all the others. */
  private final Map<Long, Boolean> chosen = new HashMap<>();

  private @Nullable Boolean chosenForAll;
  private boolean hasTransientTables;

  CommitWork(Connection connection) {
    this.connection = connection;
  }

  /** Has a constraint that is broken now checked again at the commit; false if it cannot wait. */
  public boolean postpone(RowRule.Deferral deferral) {
    boolean waits =
        connection.blocks().isActive()
            && chosen.getOrDefault(
                deferral.constraint(),
                Objects.requireNonNullElse(chosenForAll, deferral.initiallyDeferred()));
    if (waits) {
      checks.putIfAbsent(deferral.constraint(), deferral.check());
    }
    return waits;
  }

  /** No constraints means all. */
  void choose(List<Long> constraints, boolean deferred) {
    if (constraints.isEmpty()) {
      chosen.clear();
      chosenForAll = deferred;
    }
    constraints.forEach(id -> chosen.put(id, deferred));
    if (!deferred) {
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

  void noteDefined(CatalogObject object) {
    hasTransientTables |=
        object instanceof Table table && table.facet(Facet.Transient.class) != null;
  }

  void beforeCommit() {
    if (!checks.isEmpty()) {
      check(List.copyOf(checks.keySet()));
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
    checks.clear();
    chosen.clear();
    chosenForAll = null;
  }
}
