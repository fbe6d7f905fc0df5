package io.tarn.tables;

import io.tarn.engine.EngineConnection;
import io.tarn.ir.plan.Relation;
import io.tarn.tables.iceberg.Collector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One connection's open statements, and what each keeps alive. */
final class ReadScopes {
  final class Scope implements StatementScope {
    private @Nullable Scope older;
    private @Nullable Scope newer;
    private @Nullable List<Runnable> releases;
    private Collector.@Nullable Use files;
    private boolean isClosed;

    void atEnd(Runnable release) {
      if (releases == null) {
        releases = new ArrayList<>();
      }
      releases.add(release);
    }

    @Override
    public void close() {
      if (isClosed) {
        return;
      }
      isClosed = true;
      if (older != null) {
        older.newer = newer;
      }
      if (newer != null) {
        newer.older = older;
      } else {
        latest = older;
      }
      if (files != null) {
        files.close();
      }
      if (releases != null) {
        releases.forEach(Runnable::run);
      }
    }
  }

  private final EngineConnection engine;
  private final Collector collector;
  private final MemoryBudget budget;
  private @Nullable Scope latest;
  private int keepersOfRowIds;

  ReadScopes(EngineConnection engine, Collector collector, MemoryBudget budget) {
    this.budget = budget;
    this.engine = engine;
    this.collector = collector;
  }

  /** Those of another transaction of the same connection. */
  ReadScopes another() {
    return new ReadScopes(engine, collector, budget);
  }

  EngineConnection engine() {
    return engine.upkeep();
  }

  /** For the plans that users' statements consist of. */
  EngineConnection statementEngine() {
    return engine;
  }

  MemoryBudget budget() {
    return budget;
  }

  StatementScope begin() {
    Scope scope = new Scope();
    scope.older = latest;
    if (latest != null) {
      latest.newer = scope;
    }
    latest = scope;
    return scope;
  }

  Scope current() {
    return Objects.requireNonNull(latest, "tables are read only inside a statement");
  }

  Relation pin(SharedRelation shared) {
    current().atEnd(shared::release);
    return shared.retain();
  }

  /** Keeps the files that were in use at a moment. */
  void pinFiles(long sinceMillis) {
    Scope scope = current();
    if (scope.files == null) {
      scope.files = collector.use(sinceMillis);
    }
  }

  void closeAll() {
    while (latest != null) {
      latest.close();
    }
  }

  StatementScope keepRowIds() {
    keepersOfRowIds++;
    return () -> keepersOfRowIds--;
  }

  boolean mayRenumberRows() {
    return keepersOfRowIds == 0;
  }
}
