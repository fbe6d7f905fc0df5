package io.tarn.catalog;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is needed to find an object, which is all that start-up reads of it. */
final class ObjectEntry {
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
    if (known != null) {
      return known;
    }
    // A commit reads the entry before it overwrites it, so the first to store has the right one.
    CatalogObject read = Objects.requireNonNull(source).readDefinition(id);
    synchronized (this) {
      known = object;
      if (known == null) {
        known = read;
        object = read;
      }
      return known;
    }
  }
}
