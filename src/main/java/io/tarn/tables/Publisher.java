package io.tarn.tables;

import io.tarn.catalog.IcebergName;
import io.tarn.catalog.Metastore;
import io.tarn.catalog.ObjectChanges;
import io.tarn.catalog.ObjectIndex;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.tables.iceberg.Locations;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/** Moves the warehouse from one edition to the next, in the metastore and then in memory. */
final class Publisher {
  /** A table's pointer was not where the commit expected it. */
  @SuppressWarnings("serial")
  static final class LostSwap extends RuntimeException {
    private final long table;

    private LostSwap(long table, IcebergName name) {
      super(name.toString());
      this.table = table;
    }

    long table() {
      return table;
    }
  }

  private final Metastore metastore;
  private final Locations locations;
  private final OutsideTables outside;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile Edition edition;

  Publisher(Metastore metastore, Locations locations) {
    this.metastore = metastore;
    this.locations = locations;
    this.outside = new OutsideTables(metastore, locations);
    this.edition = withStoredPointers(new Edition(metastore.readObjects(), Map.of(), 0));
  }

  Edition edition() {
    return edition;
  }

  private Edition withStoredPointers(Edition known) {
    Map<IcebergName, String> pointers = metastore.pointers().byName();
    ObjectIndex objects = outside.takeIn(known.objects(), pointers);
    Map<Long, TableVersion> tables = new HashMap<>();
    for (Map.Entry<Long, String> pointer : IcebergName.byObject(pointers, objects).entrySet()) {
      TableVersion version = known.tables().get(pointer.getKey());
      if (version == null || !version.location().equals(pointer.getValue())) {
        version =
            new TableVersion(
                locations, pointer.getKey(), pointer.getValue(), objects.later(pointer.getKey()));
      }
      tables.put(pointer.getKey(), version);
    }
    return new Edition(objects, tables, System.currentTimeMillis());
  }

  boolean isShared() {
    return metastore.isShared();
  }

  /** Takes in other programs' commits. A reader does not wait for one of this program's. */
  void refresh() {
    if (lock.tryLock()) {
      try {
        if (metastore.changedOutside()) {
          edition = withStoredPointers(edition);
        }
      } finally {
        lock.unlock();
      }
    }
  }

  /**
   * Swaps the pointers and stores the objects in one metastore transaction.
   *
   * @param more further updates for the same transaction
   */
  void publish(ObjectChanges changes, Map<Long, TableCommit.Outcome> outcomes, Runnable more) {
    lock.lock();
    try {
      Edition before = edition;
      ObjectIndex objects = before.objects().after(changes);
      Map<Long, TableVersion> tables = new HashMap<>(before.tables());
      outcomes.forEach((id, outcome) -> tables.put(id, outcome.version()));
      changes.removed().stream().filter(id -> objects.byId(id) == null).forEach(tables::remove);
      Edition after = new Edition(objects, tables, System.currentTimeMillis());
      metastore.atomically(() -> {
        swapPointers(affectedTables(changes, outcomes, before, objects), outcomes, before, after);
        if (!changes.isEmpty()) {
          metastore.write(changes, before.objects(), objects);
        }
        more.run();
      });
      edition = after;
    } catch (LostSwap e) {
      edition = withStoredPointers(edition);
      throw e;
    } finally {
      lock.unlock();
    }
  }

  private static Set<Long> affectedTables(
      ObjectChanges changes,
      Map<Long, TableCommit.Outcome> outcomes,
      Edition before,
      ObjectIndex after) {
    Set<Long> affected = new HashSet<>(outcomes.keySet());
    for (long id : changes.removed()) {
      CatalogObject old = before.objects().byId(id);
      CatalogObject now = after.byId(id);
      if (old instanceof Table) {
        affected.add(id);
      } else if (old != null && now != null && !old.name().equals(now.name())) {
        addTablesWithin(id, before, affected);
      }
    }
    for (CatalogObject respelled : IcebergName.respelled(changes, before.objects(), after)) {
      if (respelled instanceof Table) {
        affected.add(respelled.id());
      } else {
        addTablesWithin(respelled.id(), before, affected);
      }
    }
    return affected;
  }

  /** A table's row in the Iceberg catalog has the names of its schema and database. */
  private static void addTablesWithin(long parent, Edition edition, Set<Long> tables) {
    for (CatalogObject schema : edition.objects().children(parent, Namespace.SCHEMA)) {
      addTablesWithin(schema.id(), edition, tables);
    }
    for (CatalogObject object : edition.objects().children(parent, Namespace.OBJECT)) {
      if (object instanceof Table) {
        tables.add(object.id());
      }
    }
  }

  /** A table that another program made keeps the letter case which that program gave it. */
  private IcebergName removeSpelledOtherwise(long table, IcebergName name, String location) {
    for (IcebergName other : metastore.pointers().namesOf(location)) {
      if (other.folded().equals(name.folded()) && metastore.pointers().remove(other, location)) {
        return other;
      }
    }
    throw new LostSwap(table, name);
  }

  /** All old rows go first, so that two tables can exchange their names. */
  private void swapPointers(
      Set<Long> tables, Map<Long, TableCommit.Outcome> outcomes, Edition before, Edition after) {
    Map<Long, String> previous = new HashMap<>();
    Map<IcebergName, IcebergName> spellings = new HashMap<>();
    for (long id : tables) {
      TableCommit.Outcome outcome = outcomes.get(id);
      TableVersion base = outcome == null ? before.tables().get(id) : outcome.base();
      if (base != null && before.objects().byId(id) instanceof Table table) {
        IcebergName name = IcebergName.of(table, before.objects());
        if (!metastore.pointers().remove(name, base.location())) {
          spellings.put(name, removeSpelledOtherwise(id, name, base.location()));
        }
        previous.put(id, base.location());
      }
    }
    for (long id : tables) {
      TableVersion version = after.tables().get(id);
      if (version != null && after.objects().byId(id) instanceof Table table) {
        IcebergName name = IcebergName.of(table, after.objects());
        if (!metastore
            .pointers()
            .add(spellings.getOrDefault(name, name), version.location(), previous.get(id))) {
          throw new LostSwap(id, name);
        }
      }
    }
  }
}
