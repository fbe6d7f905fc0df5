package io.tarn.tables;

import io.tarn.catalog.ObjectChanges;
import io.tarn.ir.error.TableError;
import io.tarn.lake.remote.Requests;
import io.tarn.tables.iceberg.HistoryUpdate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;

/** Makes one transaction's changes durable: all tables' files first, then one swap for all. */
final class Commit {
  private static final int MOST_ATTEMPTS = 5;

  private final Warehouse warehouse;
  private final ReadScopes scopes;
  private final ObjectChanges changes;
  private final NavigableMap<Long, TableDraft> drafts;

  /** Takes the drafts of the tables that still exist and have changed. */
  Commit(
      Warehouse warehouse,
      ReadScopes scopes,
      ObjectChanges changes,
      NavigableMap<Long, TableDraft> drafts) {
    this.warehouse = warehouse;
    this.scopes = scopes;
    this.changes = changes;
    this.drafts = drafts;
  }

  /** Takes further updates for the metastore's transaction, and returns each table's outcome. */
  Map<Long, TableCommit.Outcome> run(Runnable more) {
    // Transactions that share a table's lock take turns, each on top of the one before.
    List<Lock> turns = drafts.keySet().stream().map(warehouse::commitTurn).toList();
    turns.forEach(Lock::lock);
    try (var _ = scopes.begin()) {
      Map<Long, TableCommit.Outcome> outcomes = new HashMap<>();
      publish(outcomes, more);
      outcomes.forEach(this::tidyUp);
      return outcomes;
    } catch (RuntimeException e) {
      drafts.keySet().forEach(warehouse.collector()::noteLitter);
      throw e;
    } finally {
      turns.forEach(Lock::unlock);
    }
  }

  private void publish(Map<Long, TableCommit.Outcome> outcomes, Runnable more) {
    for (int attempt = 1; ; attempt++) {
      List<Long> unwritten =
          drafts.keySet().stream().filter(id -> !outcomes.containsKey(id)).toList();
      // The tables' metadata is written and synced side by side.
      List<TableCommit.Outcome> written =
          Requests.each(
              unwritten.stream()
                  .map(id -> writeRows(Objects.requireNonNull(drafts.get(id))))
                  .toList(),
              Supplier::get);
      for (int i = 0; i < written.size(); i++) {
        outcomes.put(unwritten.get(i), written.get(i));
      }
      try {
        warehouse.publisher().publish(changes, outcomes, more);
        return;
      } catch (Publisher.LostSwap e) {
        TableDraft draft = drafts.get(e.table());
        boolean isAppend = draft != null && draft.base() == null && !isRedefined(e.table());
        if (!isAppend || attempt == MOST_ATTEMPTS) {
          throw TableError.COMMIT_CONFLICT.error(String.valueOf(e.getMessage()));
        }
        warehouse.collector().noteLitter(e.table());
        outcomes.remove(e.table());
      }
    }
  }

  private boolean isRedefined(long table) {
    return changes.added().stream().anyMatch(object -> object.id() == table);
  }

  private Supplier<TableCommit.Outcome> writeRows(TableDraft draft) {
    TableVersion latest = warehouse.edition().tables().get(draft.table().id());
    if (latest == null && warehouse.edition().objects().byId(draft.table().id()) != null) {
      throw TableError.COMMIT_CONFLICT.error(draft.table().name());
    }
    if (latest != null) {
      latest.checkWritable();
    }
    return new TableCommit(warehouse.locations(), scopes, draft, latest).writeRows();
  }

  private void tidyUp(long table, TableCommit.Outcome outcome) {
    HistoryUpdate.Written written = outcome.written();
    if (written != null) {
      warehouse.collector().retire(table, written.retired());
      if (written.expired()) {
        warehouse.collector().noteLitter(table);
      }
    }
  }
}
