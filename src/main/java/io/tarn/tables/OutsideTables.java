package io.tarn.tables;

import com.google.common.collect.Sets;
import io.tarn.catalog.IcebergName;
import io.tarn.catalog.Metastore;
import io.tarn.catalog.ObjectChanges;
import io.tarn.catalog.ObjectIndex;
import io.tarn.catalog.StoredValues;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.tables.iceberg.Locations;
import io.tarn.tables.iceberg.OutsideTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes the tables that other programs make in the Iceberg catalog in as tables of the home, and
 * follows those programs when they alter, rename or drop them.
 */
final class OutsideTables {
  private final Metastore metastore;
  private final Locations locations;

  /** The ids of the tables that were taken in. */
  private final StoredValues stored;

  /** The pointers that have been looked at, and called for no change. */
  private final Set<Map.Entry<IcebergName, String>> seen = new HashSet<>();

  OutsideTables(Metastore metastore, Locations locations) {
    this.metastore = metastore;
    this.locations = locations;
    this.stored = metastore.values("outside tables");
  }

  /** Stores what the pointers call for, and returns the objects as they then are. */
  ObjectIndex takeIn(ObjectIndex known, Map<IcebergName, String> pointers) {
    Set<Long> takenIn = new HashSet<>();
    stored.entries("").keySet().forEach(id -> takenIn.add(Long.valueOf(id)));
    ObjectIndex objects = takenIn.isEmpty() ? known : withoutUnlisted(known, takenIn, pointers);
    for (Map.Entry<IcebergName, String> pointer : pointers.entrySet()) {
      IcebergName name = pointer.getKey();
      String location = pointer.getValue();
      Long id = name.objectIn(objects);
      if ((id == null ? !isAnothers(location, objects) : takenIn.contains(id))
          && !seen.contains(pointer)) {
        objects = id == null ? add(objects, name, location) : follow(objects, id, location);
        seen.add(Map.entry(name, location));
      }
    }
    seen.retainAll(pointers.entrySet());
    return objects;
  }

  private ObjectIndex withoutUnlisted(
      ObjectIndex known, Set<Long> takenIn, Map<IcebergName, String> pointers) {
    ObjectIndex objects = known;
    for (long id : Sets.difference(takenIn, IcebergName.byObject(pointers, known).keySet())) {
      if (objects.dependents(id).isEmpty() && !isOwnAndRenamed(objects.byId(id), pointers)) {
        objects =
            store(
                objects,
                new ObjectChanges(Set.of(id), List.of()),
                () -> stored.remove(Long.toString(id)));
      }
    }
    return objects;
  }

  /** Taking such a table in anew would lose what only Tarn knows of it. */
  private boolean isOwnAndRenamed(
      @Nullable CatalogObject object, Map<IcebergName, String> pointers) {
    return object instanceof Table table
        && !OutsideTable.isPlain(table)
        && pointers.values().stream()
            .anyMatch(location -> Objects.equals(locations.tableOf(location), table.id()));
  }

  /** Two tables with files in one folder would have each other's collected. */
  private boolean isAnothers(String location, ObjectIndex objects) {
    return locations.tableOf(location) instanceof Long id && objects.byId(id) != null;
  }

  /** A table that was renamed gets its former id, since that names the folder of its files. */
  private long idFor(String location) {
    long fresh = metastore.newObjectId();
    return locations.tableOf(location) instanceof Long former && former < fresh ? former : fresh;
  }

  private ObjectIndex add(ObjectIndex objects, IcebergName name, String location) {
    if (!(objects.find(CatalogObject.ROOT, Namespace.DATABASE, name.catalog())
            instanceof Database database)
        || !(OutsideTable.read(locations, location) instanceof OutsideTable found)) {
      return objects;
    }
    List<CatalogObject> added = new ArrayList<>();
    CatalogObject schema = objects.find(database.id(), Namespace.SCHEMA, name.namespace());
    if (schema == null) {
      schema = new Schema(Identity.of(metastore.newObjectId(), database.id(), name.namespace()));
      added.add(schema);
    }
    Table table = found.as(Identity.of(idFor(location), schema.id(), name.table()));
    added.add(table);
    return store(
        objects,
        new ObjectChanges(Set.of(), added),
        () -> stored.put(Long.toString(table.id()), ""));
  }

  /** Once Tarn has said more of a table than Iceberg can, it is treated as one of Tarn's own. */
  private ObjectIndex follow(ObjectIndex objects, long id, String location) {
    if (objects.byId(id) instanceof Table table
        && OutsideTable.isPlain(table)
        && objects.dependents(id).isEmpty()
        && OutsideTable.read(locations, location) instanceof OutsideTable found
        && found.as(table.identity()) instanceof Table now
        && !now.equals(table)) {
      return store(objects, new ObjectChanges(Set.of(id), List.of(now)), () -> {});
    }
    return objects;
  }

  private ObjectIndex store(ObjectIndex before, ObjectChanges changes, Runnable more) {
    ObjectIndex after = before.after(changes);
    metastore.atomically(() -> {
      metastore.write(changes, before, after);
      more.run();
    });
    return after;
  }
}
