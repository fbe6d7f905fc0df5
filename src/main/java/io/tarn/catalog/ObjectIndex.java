package io.tarn.catalog;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Objects by id, by name and by what they depend on. Outside this package it never changes. */
public final class ObjectIndex extends EntryCatalog {
  /** Written out because a record's generated methods are slow to link at start-up. */
  private record Folder(long parent, Namespace namespace) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Folder that && parent == that.parent && namespace == that.namespace;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(parent) * 31 + namespace.hashCode();
    }
  }

  private final Map<Long, ObjectEntry> byId = new HashMap<>();
  private final Map<Folder, Map<String, List<ObjectEntry>>> byName = new HashMap<>();
  private final Map<Long, List<ObjectEntry>> byDependency = new HashMap<>();

  /** The folders whose maps are not shared with the index from which this one was copied. */
  private final Set<Folder> ownFolders = new HashSet<>();

  ObjectIndex() {}

  /** Returns another index, with the changes made. */
  public ObjectIndex after(ObjectChanges changes) {
    if (changes.isEmpty()) {
      return this;
    }
    ObjectIndex next = new ObjectIndex();
    next.byId.putAll(byId);
    next.byName.putAll(byName);
    next.byDependency.putAll(byDependency);
    changes.removed().forEach(next::remove);
    changes.added().forEach(object -> next.add(ObjectEntry.of(object)));
    return next;
  }

  /** Gives an object when it is asked, so that start-up need read no definition. */
  public Supplier<@Nullable CatalogObject> later(long id) {
    return entry(id) instanceof ObjectEntry entry ? entry::object : () -> null;
  }

  void add(ObjectEntry entry) {
    byId.put(entry.id(), entry);
    addTo(ownFolder(entry), fold(entry.name()), entry);
    for (Long table : entry.dependencies()) {
      addTo(byDependency, table, entry);
    }
  }

  void remove(long id) {
    ObjectEntry entry = byId.remove(id);
    if (entry == null) {
      return;
    }
    Map<String, List<ObjectEntry>> names = ownFolder(entry);
    removeFrom(names, fold(entry.name()), entry);
    if (names.isEmpty()) {
      Folder folder = new Folder(entry.parent(), entry.namespace());
      byName.remove(folder);
      ownFolders.remove(folder);
    }
    for (Long table : entry.dependencies()) {
      removeFrom(byDependency, table, entry);
    }
  }

  private Map<String, List<ObjectEntry>> ownFolder(ObjectEntry entry) {
    Folder folder = new Folder(entry.parent(), entry.namespace());
    if (ownFolders.add(folder)) {
      byName.put(folder, new HashMap<>(byName.getOrDefault(folder, Map.of())));
    }
    return Objects.requireNonNull(byName.get(folder));
  }

  private static <K> void addTo(Map<K, List<ObjectEntry>> map, K key, ObjectEntry entry) {
    List<ObjectEntry> entries = new ArrayList<>(map.getOrDefault(key, List.of()));
    entries.add(entry);
    map.put(key, List.copyOf(entries));
  }

  private static <K> void removeFrom(Map<K, List<ObjectEntry>> map, K key, ObjectEntry entry) {
    List<ObjectEntry> entries = new ArrayList<>(map.getOrDefault(key, List.of()));
    entries.remove(entry);
    if (entries.isEmpty()) {
      map.remove(key);
    } else {
      map.put(key, List.copyOf(entries));
    }
  }

  @Override
  @Nullable ObjectEntry entry(long id) {
    return byId.get(id);
  }

  @Override
  List<ObjectEntry> named(long parent, Namespace namespace, String name) {
    return byName
        .getOrDefault(new Folder(parent, namespace), Map.of())
        .getOrDefault(fold(name), List.of());
  }

  @Override
  List<ObjectEntry> within(long parent, Namespace namespace) {
    List<ObjectEntry> entries = new ArrayList<>();
    for (List<ObjectEntry> alike :
        byName.getOrDefault(new Folder(parent, namespace), Map.of()).values()) {
      entries.addAll(alike);
    }
    return entries;
  }

  @Override
  List<ObjectEntry> dependingOn(long table) {
    return byDependency.getOrDefault(table, List.of());
  }
}
