package io.tarn.tables;

import io.tarn.catalog.ObjectChanges;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * The changes of rows that ended transactions have left in a connection's drafts, to be made
 * durable with those of the next ones. Usually a later commit takes the drafts whole. If the rows
 * cannot wait for that, they are committed from under the open transaction, whose row ids and
 * savepoints stay as they are.
 */
final class WaitingRows {
  private final Warehouse warehouse;
  private final ReadScopes scopes;
  private final Claims claims;
  private final Drafts drafts;
  private final Map<TableDraft, DraftMark> marks = new HashMap<>();

  WaitingRows(Warehouse warehouse, ReadScopes scopes, Claims claims, Drafts drafts) {
    this.warehouse = warehouse;
    this.scopes = scopes;
    this.claims = claims;
    this.drafts = drafts;
  }

  boolean isEmpty() {
    return marks.isEmpty();
  }

  /** Takes all changes so far. It returns false, and takes none, if they are not fit to wait. */
  boolean takeAll() {
    boolean hasRows = false;
    for (TableDraft draft : drafts.stored()) {
      if (!DraftMark.canDescribe(draft)) {
        return false;
      }
      hasRows |= draft.changesRows();
    }
    if (hasRows) {
      marks.clear();
      for (TableDraft draft : drafts.stored()) {
        if (draft.changesRows()) {
          marks.put(draft, draft.mark());
        }
      }
      claims.noteNeedsFromNow();
    }
    return hasRows;
  }

  /** Makes the rows durable, and gives up the drafts and locks that only they needed. */
  void commit() {
    NavigableMap<Long, TableDraft> copies = new TreeMap<>();
    try {
      marks.forEach((draft, mark) -> copies.put(draft.table().id(), mark.copy(draft, scopes)));
      Map<Long, TableCommit.Outcome> outcomes =
          new Commit(warehouse, scopes, new ObjectChanges(Set.of(), List.of()), copies)
              .run(() -> {});
      drafts.discardStored(table -> !claims.needsToWrite(table));
      marks.forEach((draft, mark) -> {
        if (!draft.isDiscarded()
            && outcomes.get(draft.table().id()) instanceof TableCommit.Outcome outcome) {
          draft.noteCommitted(mark, outcome.version());
        }
      });
      marks.clear();
      claims.releaseUnneeded();
    } finally {
      copies.values().forEach(TableDraft::discard);
    }
  }

  void clear() {
    marks.clear();
  }
}
