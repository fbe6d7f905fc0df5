package io.tarn.catalog;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of Iceberg's JDBC catalog, each of which points to a table's current metadata file. */
public final class TablePointers {
  private static final String WHERE_NAMED =
      " WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?";
  private static final String WHERE_UNCHANGED = WHERE_NAMED + " AND metadata_location = ?";

  private final MetastoreConnection connection;

  TablePointers(MetastoreConnection connection) {
    this.connection = connection;
  }

  /** The metadata locations of all tables but scratch ones, whichever program made them. */
  public Map<IcebergName, String> byName() {
    Map<IcebergName, String> pointers = new HashMap<>();
    connection
        .query(
            "SELECT catalog_name, table_namespace, table_name, metadata_location FROM iceberg_tables"
                + " WHERE metadata_location IS NOT NULL AND COALESCE(iceberg_type, 'TABLE') = 'TABLE'"
                + " AND table_namespace <> ?",
            row -> Map.entry(name(row), row.text(4)),
            IcebergName.SCRATCH)
        .forEach(entry -> pointers.put(entry.getKey(), entry.getValue()));
    return pointers;
  }

  public List<IcebergName> namesOf(String location) {
    return connection.query(
        "SELECT catalog_name, table_namespace, table_name FROM iceberg_tables WHERE metadata_location = ?",
        TablePointers::name,
        location);
  }

  private static IcebergName name(MetastoreConnection.Row row) throws SQLException {
    return new IcebergName(row.text(1), row.text(2), row.text(3));
  }

  /** Null if there is no such table. */
  public @Nullable String location(IcebergName name) {
    return connection
        .query(
            "SELECT metadata_location FROM iceberg_tables" + WHERE_NAMED,
            row -> row.text(1),
            name.catalog(),
            name.namespace(),
            name.table())
        .stream()
        .findFirst()
        .orElse(null);
  }

  /** Forgets a table wherever it points, and touches none of its files. */
  public void forget(IcebergName name) {
    connection.update(
        "DELETE FROM iceberg_tables" + WHERE_NAMED, name.catalog(), name.namespace(), name.table());
  }

  public void forgetScratch() {
    connection.update("DELETE FROM iceberg_tables WHERE table_namespace = ?", IcebergName.SCRATCH);
  }

  /** The metadata locations of all tables, whichever program made them. */
  public List<String> all() {
    return connection.query(
        "SELECT metadata_location FROM iceberg_tables WHERE metadata_location IS NOT NULL",
        row -> row.text(1));
  }

  /** Returns false if the name is taken. */
  public boolean add(IcebergName name, String location, @Nullable String previous) {
    return connection.update(
            "INSERT INTO iceberg_tables VALUES (?, ?, ?, ?, ?, 'TABLE') ON CONFLICT DO NOTHING",
            name.catalog(),
            name.namespace(),
            name.table(),
            location,
            previous)
        == 1;
  }

  /** Returns false if the table no longer points to the expected location. */
  public boolean remove(IcebergName name, String expected) {
    return connection.update(
            "DELETE FROM iceberg_tables" + WHERE_UNCHANGED,
            name.catalog(),
            name.namespace(),
            name.table(),
            expected)
        == 1;
  }

  /** Lists every schema as a namespace, so that other engines see the empty ones too. */
  void listNamespaces(ObjectIndex before, ObjectIndex after) {
    Set<List<String>> gone = namespaces(before);
    for (List<String> name : namespaces(after)) {
      if (!gone.remove(name)) {
        connection.update(
            "INSERT INTO iceberg_namespace_properties VALUES (?, ?, 'exists', 'true')"
                + " ON CONFLICT DO NOTHING",
            name.toArray());
      }
    }
    for (List<String> name : gone) {
      connection.update(
          "DELETE FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?",
          name.toArray());
    }
  }

  private static Set<List<String>> namespaces(ObjectIndex catalog) {
    Set<List<String>> names = new HashSet<>();
    for (CatalogObject database : catalog.children(CatalogObject.ROOT, Namespace.DATABASE)) {
      for (CatalogObject schema : catalog.children(database.id(), Namespace.SCHEMA)) {
        names.add(
            List.of(
                IcebergName.spelling(database, catalog), IcebergName.spelling(schema, catalog)));
      }
    }
    return names;
  }
}
