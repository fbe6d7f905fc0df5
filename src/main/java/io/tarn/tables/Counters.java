package io.tarn.tables;

import io.tarn.catalog.DraftCatalog;
import io.tarn.ir.schema.CatalogObject;
import java.util.HashMap;
import java.util.Map;

/** One transaction's way to the sequences and identities, which all connections share. */
final class Counters {
  private final Warehouse warehouse;
  private final UndoLog undo;

  /** The tallies of objects that the transaction made or restarted, until it ends. */
  private final Map<Long, Tally> pending = new HashMap<>();

  private final Map<Long, Tally> temporary = new HashMap<>();

  Counters(Warehouse warehouse, UndoLog undo) {
    this.warehouse = warehouse;
    this.undo = undo;
  }

  private Map<Long, Tally> ownFor(CatalogObject object) {
    return DraftCatalog.isTemporary(object) ? temporary : pending;
  }

  Tally of(CatalogObject object) {
    Tally tally = ownFor(object).get(object.id());
    if (tally != null) {
      return tally;
    }
    return DraftCatalog.isTemporary(object)
            || warehouse.edition().objects().byId(object.id()) == null
        ? ownFor(object).computeIfAbsent(object.id(), id -> new Tally(id, null))
        : warehouse.tally(object.id());
  }

  void restart(CatalogObject object, long next) {
    Map<Long, Tally> own = ownFor(object);
    Tally before = own.put(object.id(), new Tally(object.id(), next));
    undo.add(() -> own.computeIfPresent(object.id(), (_, _) -> before));
  }

  /** Starts anew for a temporary object that has the id of a dropped one. */
  void renew(long id) {
    if (temporary.remove(id) instanceof Tally before) {
      undo.add(() -> temporary.put(id, before));
    }
  }

  Map<Long, Tally> pending() {
    return pending;
  }

  void forget(long temporaryTable) {
    temporary.remove(temporaryTable);
  }
}
