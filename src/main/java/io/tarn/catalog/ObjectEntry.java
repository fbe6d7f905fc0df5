package io.tarn.catalog;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is needed to find an object, which is all that start-up reads of it. */
final class ObjectEntry {
  private static final int FEWEST_TOGETHER = 100;

  private final long id;
  private final long parent;
  private final Namespace namespace;
  private final String name;
  private final List<Long> dependencies;
  private final @Nullable Metastore source;
  private volatile @Nullable CatalogObject object;

  ObjectEntry(
      long id,
      long parent,
      Namespace namespace,
      String name,
      List<Long> dependencies,
      @Nullable Metastore source) {
    this.id = id;
    this.parent = parent;
    this.namespace = namespace;
    this.name = name;
    this.dependencies = dependencies;
    this.source = source;
  }

  static ObjectEntry of(CatalogObject object) {
    ObjectEntry entry =
        new ObjectEntry(
            object.id(),
            object.parent(),
            object.namespace(),
            object.name(),
            dependenciesOf(object),
            null);
    entry.object = object;
    return entry;
  }

  /** The tables among whose {@linkplain Catalog#dependents dependents} an object is. */
  static List<Long> dependenciesOf(CatalogObject object) {
    if (object instanceof Trigger trigger) {
      return List.of(trigger.table());
    }
    List<Long> tables = new ArrayList<>();
    if (object instanceof Table table) {
      if (table.facet(Facet.PartitionOf.class) instanceof Facet.PartitionOf place) {
        tables.add(place.parent());
      }
      table.facets(Facet.Inherits.class).forEach(link -> tables.add(link.parent()));
      for (Constraint constraint : table.constraints()) {
        if (constraint instanceof Constraint.ForeignKey key && !tables.contains(key.parent())) {
          tables.add(key.parent());
        }
      }
    }
    return tables;
  }

  long id() {
    return id;
  }

  long parent() {
    return parent;
  }

  Namespace namespace() {
    return namespace;
  }

  String name() {
    return name;
  }

  List<Long> dependencies() {
    return dependencies;
  }

  CatalogObject object() {
    CatalogObject known = object;
    return known != null ? known : keep(Objects.requireNonNull(source).readDefinition(id));
  }

  /** A commit reads the entry before it overwrites it, so the first to store has the right one. */
  private synchronized CatalogObject keep(CatalogObject read) {
    CatalogObject known = Objects.requireNonNullElse(object, read);
    object = known;
    return known;
  }

  /** Reads the definitions of one parent's children in one query, if that pays. */
  static void readTogether(List<ObjectEntry> siblings) {
    Map<Long, ObjectEntry> unread = new HashMap<>();
    for (ObjectEntry entry : siblings) {
      if (entry.object == null) {
        unread.put(entry.id, entry);
      }
    }
    if (unread.size() >= FEWEST_TOGETHER) {
      ObjectEntry any = unread.values().iterator().next();
      Objects.requireNonNull(any.source).readDefinitions(any.parent).parallelStream()
          .forEach(stored -> {
            if (unread.get(stored.getKey()) instanceof ObjectEntry entry) {
              entry.keep(ObjectFormat.read(stored.getValue()));
            }
          });
    }
  }
}
