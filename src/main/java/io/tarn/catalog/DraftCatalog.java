package io.tarn.catalog;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The catalog of one connection: the committed objects, under the changes of its transaction and
 * its temporary objects, which are those with a negative parent.
 */
public final class DraftCatalog extends EntryCatalog {
  private final ObjectIndex own = new ObjectIndex();

  /** The ids of the lasting objects that the transaction has made, replaced or dropped. */
  private final Set<Long> changed = new HashSet<>();

  private ObjectIndex committed;
  private long version;

  /**
   * The catalog's views list the same folders again and again, and sorting is most of that work.
   */
  private final Map<Long, Listing> listings = new ConcurrentHashMap<>();

  private record Listing(long version, List<CatalogObject> children) {}

  public DraftCatalog(ObjectIndex committed) {
    this.committed = committed;
  }

  public static boolean isTemporary(CatalogObject object) {
    return object.parent() < 0;
  }

  /** The tables among whose {@linkplain Catalog#dependents dependents} an object is. */
  public static List<Long> dependenciesOf(CatalogObject object) {
    return ObjectEntry.dependenciesOf(object);
  }

  /** Whether any lasting object has been made, replaced or dropped. */
  public boolean hasChanges() {
    return !changed.isEmpty();
  }

  public boolean hasChanged(long id) {
    return changed.contains(id);
  }

  /** Changes whenever an answer may. */
  public long version() {
    return version;
  }

  /** Lays the changes over a newer committed catalog. */
  public void rebase(ObjectIndex newer) {
    if (committed != newer) {
      committed = newer;
      version++;
    }
  }

  /** Returns the action that undoes it. */
  public Runnable put(CatalogObject object) {
    return replace(object, ObjectEntry.of(object));
  }

  /** Returns the action that undoes it. */
  public Runnable drop(CatalogObject object) {
    return replace(object, null);
  }

  private Runnable replace(CatalogObject object, @Nullable ObjectEntry entry) {
    long id = object.id();
    ObjectEntry before = own.entry(id);
    boolean isFirstChange = !isTemporary(object) && changed.add(id);
    set(id, entry);
    return () -> {
      set(id, before);
      if (isFirstChange) {
        changed.remove(id);
      }
    };
  }

  private void set(long id, @Nullable ObjectEntry entry) {
    own.remove(id);
    if (entry != null) {
      own.add(entry);
    }
    version++;
  }

  /** The changes to lasting objects. */
  public ObjectChanges changes() {
    Set<Long> removed = new HashSet<>();
    List<CatalogObject> added = new ArrayList<>();
    for (long id : changed) {
      if (committed.entry(id) != null) {
        removed.add(id);
      }
      CatalogObject object = own.byId(id);
      if (object != null) {
        added.add(object);
      }
    }
    return new ObjectChanges(removed, added);
  }

  /** Moves on to the catalog in which the changes are committed. */
  public void settle(ObjectIndex withChanges) {
    if (!changed.isEmpty()) {
      changed.forEach(own::remove);
      changed.clear();
    }
    rebase(withChanges);
  }

  @Override
  @Nullable ObjectEntry entry(long id) {
    ObjectEntry entry = own.entry(id);
    return entry != null || changed.contains(id) ? entry : committed.entry(id);
  }

  @Override
  List<ObjectEntry> named(long parent, Namespace namespace, String name) {
    return merge(committed.named(parent, namespace, name), own.named(parent, namespace, name));
  }

  @Override
  List<ObjectEntry> within(long parent, Namespace namespace) {
    return merge(committed.within(parent, namespace), own.within(parent, namespace));
  }

  @Override
  List<ObjectEntry> dependingOn(long table) {
    return merge(committed.dependingOn(table), own.dependingOn(table));
  }

  @Override
  public List<CatalogObject> children(long parent, Namespace namespace) {
    if (parent <= CatalogObject.ROOT || namespace != Namespace.OBJECT) {
      return super.children(parent, namespace);
    }
    Listing known = listings.get(parent);
    if (known == null || known.version != version) {
      known = new Listing(version, super.children(parent, namespace));
      listings.put(parent, known);
    }
    return known.children;
  }

  private List<ObjectEntry> merge(List<ObjectEntry> lasting, List<ObjectEntry> drafted) {
    if (lasting.isEmpty()) {
      return drafted;
    }
    List<ObjectEntry> entries = new ArrayList<>(drafted);
    for (ObjectEntry entry : lasting) {
      if (!changed.contains(entry.id())) {
        entries.add(entry);
      }
    }
    return entries;
  }
}
