package io.tarn.tables;

import io.tarn.ir.error.TableError;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** One connection's drafts: of the stored tables that it is changing, and its temporary tables. */
final class Drafts {
  private final ReadScopes scopes;
  private final UndoLog undo;

  /** Changes to table variables, which are undone only if their own statement fails. */
  private final UndoLog variableUndo;

  private final Map<Long, TableDraft> stored = new HashMap<>();
  private final Map<Long, TableDraft> temporary = new HashMap<>();
  private final Map<Long, List<TableDraft>> byScope = new HashMap<>();

  /** The temporary tables that were written since the last commit or rollback. */
  private final Set<TableDraft> unsettled = new HashSet<>();

  Drafts(ReadScopes scopes, UndoLog undo, UndoLog variableUndo) {
    this.scopes = scopes;
    this.undo = undo;
    this.variableUndo = variableUndo;
  }

  UndoLog undoFor(CatalogObject object) {
    return object instanceof Table table && table.kind() == Table.Kind.VARIABLE
        ? variableUndo
        : undo;
  }

  @Nullable TableDraft find(Table table) {
    return (table.kind() == Table.Kind.STORED ? stored : temporary).get(table.id());
  }

  /**
   * Forgets the rows of a global temporary table whose columns another connection has changed, and
   * fails once if that may lose any.
   */
  void follow(Table current) {
    if (current.kind() == Table.Kind.TEMPORARY
        && current.parent() > 0
        && find(current) instanceof TableDraft draft
        && !ResidentRows.areAlike(draft.table().columns(), current.columns())) {
      boolean isSettled = !unsettled.contains(draft);
      if (isSettled) {
        forget(draft);
      }
      if (!isSettled || current.facet(Facet.Transient.class) == null) {
        throw TableError.DEFINITION_CHANGED.error(current.name());
      }
    }
  }

  private void forget(TableDraft draft) {
    temporary.remove(draft.table().id());
    Objects.requireNonNull(byScope.get(draft.table().parent())).remove(draft);
    draft.discard();
  }

  TableDraft open(Table table) {
    TableDraft draft = find(table);
    if (draft == null) {
      draft = new TableDraft(table, scopes, undoFor(table));
      if (table.kind() == Table.Kind.STORED) {
        stored.put(table.id(), draft);
      } else {
        temporary.put(table.id(), draft);
        byScope.computeIfAbsent(table.parent(), _ -> new ArrayList<>()).add(draft);
      }
    }
    if (table.kind() == Table.Kind.TEMPORARY) {
      unsettled.add(draft);
    }
    return draft;
  }

  /** A temporary table may have the id of one that this transaction has dropped. */
  TableDraft create(Table table) {
    boolean hadOne = table.kind() != Table.Kind.STORED && find(table) != null;
    TableDraft draft = open(table);
    if (hadOne) {
      draft.startAs(table);
    }
    return draft;
  }

  Collection<TableDraft> stored() {
    return stored.values();
  }

  void discardStored(LongPredicate table) {
    for (Iterator<TableDraft> each = stored.values().iterator(); each.hasNext(); ) {
      TableDraft draft = each.next();
      if (table.test(draft.table().id())) {
        each.remove();
        draft.discard();
      }
    }
  }

  /** Frees a scope's tables, and returns them. */
  List<Table> discardScope(long parent) {
    List<TableDraft> drafts = byScope.remove(parent);
    if (drafts == null) {
      return List.of();
    }
    List<Table> tables = new ArrayList<>();
    for (TableDraft draft : drafts) {
      tables.add(draft.table());
      temporary.remove(draft.table().id());
      unsettled.remove(draft);
      draft.discard();
    }
    return tables;
  }

  /** Frees what the ended transaction held, and returns the temporary tables that it dropped. */
  List<Table> settle(Catalog catalog) {
    discardStored(_ -> true);
    List<Table> dropped = new ArrayList<>();
    for (TableDraft draft : unsettled) {
      Table table = draft.table();
      if (catalog.byId(table.id()) == null) {
        dropped.add(table);
        forget(draft);
      } else {
        draft.settle();
      }
    }
    unsettled.clear();
    return dropped;
  }

  void discardAll() {
    List.copyOf(byScope.keySet()).forEach(this::discardScope);
  }
}
