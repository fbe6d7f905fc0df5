package io.tarn.tables;

import io.tarn.catalog.DraftCatalog;
import io.tarn.catalog.EntryCatalog;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.TableError;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.tables.iceberg.Collector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One transaction's locks, and the edition that it reads, which each new lock renews. */
final class Claims {
  /** The lock on a name that is being given to an object. */
  private record NameKey(long parent, Namespace namespace, String folded) {}

  private final Warehouse warehouse;
  private final Locks.Owner owner;
  private final DraftCatalog catalog;
  private Edition edition;
  private boolean isSuspect;
  private Collector.@Nullable Use writing;

  /** While ended transactions' locks are still held, the modes that the open one has asked for. */
  private @Nullable Map<Object, Integer> needs;

  Claims(Warehouse warehouse, Locks.Owner owner) {
    this.warehouse = warehouse;
    this.owner = owner;
    this.edition = warehouse.edition();
    this.catalog = new DraftCatalog(edition.objects());
  }

  DraftCatalog catalog() {
    return catalog;
  }

  /**
   * Puts off the look for other programs' commits until a table is used, since many requests use
   * none.
   */
  void suspectOutsideChanges() {
    if (warehouse.publisher().isShared()) {
      // A new table has to be known before its name is looked up.
      warehouse.publisher().refresh();
    } else {
      isSuspect = true;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  Edition edition() {
    if (isSuspect) {
      isSuspect = false;
      warehouse.publisher().refresh();
      Edition latest = warehouse.edition();
      // The running statement is bound against these objects.
      edition = latest.objects() == edition.objects() ? latest : edition;
    }
    return edition;
  }

  Locks.Owner owner() {
    return owner;
  }

  void renew() {
    edition = warehouse.edition();
    catalog.rebase(edition.objects());
  }

  /**
   * Returns false if the time ran out. It fails if the table's definition, triggers or referring
   * keys are no longer those against which the statement was bound.
   */
  @SuppressWarnings("ReferenceEquality")
  boolean lockTable(Table table, LockMode mode, long timeoutMillis) {
    if (holds(table.id(), mode)) {
      return true;
    }
    CatalogObject seen = catalog.byId(table.id());
    List<CatalogObject> dependents = catalog.dependents(table.id());
    if (!acquire(table.id(), mode, timeoutMillis)) {
      return false;
    }
    if (catalog.byId(table.id()) != seen
        || (mode != LockMode.REFER && !catalog.dependents(table.id()).equals(dependents))) {
      throw TableError.DEFINITION_CHANGED.error(table.name());
    }
    return true;
  }

  private boolean holds(Object key, LockMode mode) {
    boolean holds = owner.holds(key, mode);
    if (holds) {
      noteNeed(key, mode);
    }
    return holds;
  }

  private void noteNeed(Object key, LockMode mode) {
    if (needs != null) {
      needs.merge(key, mode.bit(), (some, more) -> some | more);
    }
  }

  void noteNeedsFromNow() {
    needs = new HashMap<>();
  }

  boolean needsToWrite(Object key) {
    return LockMode.APPEND.isCoveredBy(Objects.requireNonNull(needs).getOrDefault(key, 0));
  }

  /**
   * Keeps only the locks that have been asked for since {@link #noteNeedsFromNow}. That of a table
   * which is being written stays as strong as it is, since the table's draft may rest on it.
   */
  void releaseUnneeded() {
    Map<Object, Integer> asked = Objects.requireNonNull(needs);
    renew();
    owner.narrow((key, held) -> needsToWrite(key) ? held : asked.getOrDefault(key, 0));
    needs = null;
    if (!owner.holdsAny()) {
      endWriting();
    }
  }

  private boolean acquire(Object key, LockMode mode, long timeoutMillis) {
    if (holds(key, mode)) {
      return true;
    }
    if (!owner.acquire(key, mode, timeoutMillis)) {
      return false;
    }
    noteNeed(key, mode);
    if (writing == null) {
      writing = warehouse.beginWriting();
    }
    warehouse.publisher().refresh();
    isSuspect = false;
    renew();
    return true;
  }

  /** Locks what is needed to make or replace an object, and checks that it still can be. */
  void lockToPut(CatalogObject object) {
    CatalogObject namesake = rival(object);
    CatalogObject before = catalog.byId(object.id());
    lockObject(object);
    if (object.parent() != CatalogObject.ROOT) {
      acquire(object.parent(), LockMode.REFER, Transaction.FOREVER);
      requireStillThere(object.parent(), object);
    }
    acquire(
        new NameKey(object.parent(), object.namespace(), EntryCatalog.fold(object.name())),
        LockMode.EXCLUSIVE,
        Transaction.FOREVER);
    CatalogObject now = rival(object);
    if (now != null
        && now.id() != object.id()
        && (namesake == null || now.name().equals(object.name()))) {
      throw NameError.OBJECT_EXISTS.error(object.name()).withState(6);
    }
    List<Long> known = before == null ? List.of() : DraftCatalog.dependenciesOf(before);
    for (long table : DraftCatalog.dependenciesOf(object)) {
      if (table != object.id() && (object instanceof Trigger || !known.contains(table))) {
        acquire(table, LockMode.EXCLUSIVE, Transaction.FOREVER);
        requireStillThere(table, object);
      }
    }
  }

  /** The object that has another's name, and nothing to tell the two apart. */
  private @Nullable CatalogObject rival(CatalogObject object) {
    return catalog.namesakes(object.parent(), object.namespace(), object.name()).stream()
        .filter(other -> other.distinction().equals(object.distinction()))
        .findFirst()
        .orElse(null);
  }

  void lockToDrop(CatalogObject object) {
    int children = childCount(object);
    lockObject(object);
    if (childCount(object) > children) {
      throw TableError.DEFINITION_CHANGED.error(object.name());
    }
  }

  private int childCount(CatalogObject object) {
    return Arrays.stream(Namespace.values())
        .mapToInt(namespace -> catalog.children(object.id(), namespace).size())
        .sum();
  }

  void lockObject(CatalogObject object) {
    if (object instanceof Table table) {
      lockTable(table, LockMode.EXCLUSIVE, Transaction.FOREVER);
    } else {
      acquire(object.id(), LockMode.EXCLUSIVE, Transaction.FOREVER);
    }
  }

  private void requireStillThere(long id, CatalogObject needer) {
    if (catalog.byId(id) == null) {
      throw TableError.DEFINITION_CHANGED.error(needer.name());
    }
  }

  void release() {
    edition = warehouse.edition();
    catalog.settle(edition.objects());
    owner.releaseAll();
    needs = null;
    endWriting();
  }

  private void endWriting() {
    if (writing != null) {
      writing.close();
      writing = null;
    }
  }
}
