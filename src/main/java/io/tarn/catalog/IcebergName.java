package io.tarn.catalog;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The name under which other engines find a table: each database is an Iceberg catalog. Trino can
 * name only what is in lower case, so each part is, unless that would make two objects' names
 * equal.
 */
public record IcebergName(String catalog, String namespace, String table) {
  /** The namespace of the tables through which other engines read and write for Tarn. */
  public static final String SCRATCH = "tarn_scratch";

  /** The catalog and the namespace of the partial results of materialized views. */
  private static final String PARTIALS = "tarn$partials";

  public static IcebergName of(Table table, ObjectIndex objects) {
    if (table.namespace() == Namespace.PARTIALS) {
      return new IcebergName(PARTIALS, PARTIALS, table.name());
    }
    CatalogObject schema = Objects.requireNonNull(objects.byId(table.parent()));
    CatalogObject database = Objects.requireNonNull(objects.byId(schema.parent()));
    return new IcebergName(
        spelling(database, objects), spelling(schema, objects), spelling(table, objects));
  }

  static String spelling(CatalogObject object, ObjectIndex objects) {
    return objects.named(object.parent(), object.namespace(), object.name()).size() > 1
        ? object.name()
        : EntryCatalog.fold(object.name());
  }

  /** The objects that a change leaves alone, but whose names it makes or stops being ambiguous. */
  public static List<CatalogObject> respelled(
      ObjectChanges changes, ObjectIndex before, ObjectIndex after) {
    return Stream.concat(
            changes.removed().stream().map(before::byId).filter(Objects::nonNull),
            changes.added().stream())
        .flatMap(object -> after.named(object.parent(), object.namespace(), object.name()).stream())
        .filter(entry -> before.entry(entry.id()) != null)
        .map(ObjectEntry::object)
        .filter(other -> !spelling(other, before).equals(spelling(other, after)))
        .toList();
  }

  /** The values of those names that mean an object, by its id. No definition is read. */
  public static Map<Long, String> byObject(Map<IcebergName, String> values, ObjectIndex objects) {
    Map<Long, String> found = new HashMap<>();
    values.forEach((name, value) -> {
      if (name.entryIn(objects) instanceof ObjectEntry entry
          && (!found.containsKey(entry.id()) || name.equals(name.folded()))) {
        found.put(entry.id(), value);
      }
    });
    return found;
  }

  /** The id of the object that this name means; null if there is none. */
  public @Nullable Long objectIn(ObjectIndex objects) {
    return entryIn(objects) instanceof ObjectEntry entry ? entry.id() : null;
  }

  private @Nullable ObjectEntry entryIn(ObjectIndex objects) {
    if (catalog.equals(PARTIALS) && namespace.equals(PARTIALS)) {
      return objects.findEntry(CatalogObject.ROOT, Namespace.PARTIALS, table);
    }
    return objects.findEntry(CatalogObject.ROOT, Namespace.DATABASE, catalog)
                instanceof ObjectEntry database
            && objects.findEntry(database.id(), Namespace.SCHEMA, namespace)
                instanceof ObjectEntry schema
        ? objects.findEntry(schema.id(), Namespace.OBJECT, table)
        : null;
  }

  public IcebergName folded() {
    return new IcebergName(
        EntryCatalog.fold(catalog), EntryCatalog.fold(namespace), EntryCatalog.fold(table));
  }

  /**
   * Written out, as is the next, because a record's generated methods are slow to link at start-up.
   */
  @Override
  public boolean equals(Object other) {
    return other instanceof IcebergName that
        && table.equals(that.table)
        && namespace.equals(that.namespace)
        && catalog.equals(that.catalog);
  }

  @Override
  public int hashCode() {
    return Objects.hash(catalog, namespace, table);
  }

  @Override
  public String toString() {
    return catalog + "." + namespace + "." + table;
  }
}
