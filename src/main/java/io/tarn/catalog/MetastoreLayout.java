package io.tarn.catalog;

import java.util.List;

/** The metastore's tables, in SQL that SQLite and PostgreSQL both take. */
final class MetastoreLayout {
  /** Raised whenever an older Tarn could misread a home. */
  static final int FORMAT = 1;

  /** In the columns, {@code %s} stands for the collation that orders text by its bytes. */
  record Definition(String name, String columns) {}

  /** The first two are those of Iceberg's JDBC catalog, in its schema V1. */
  static final List<Definition> TABLES =
      List.of(
          new Definition(
              "iceberg_tables",
              """
              catalog_name VARCHAR(255) NOT NULL,
              table_namespace VARCHAR(255) NOT NULL,
              table_name VARCHAR(255) NOT NULL,
              metadata_location VARCHAR(1000),
              previous_metadata_location VARCHAR(1000),
              iceberg_type VARCHAR(5),
              PRIMARY KEY (catalog_name, table_namespace, table_name)\
              """),
          new Definition(
              "iceberg_namespace_properties",
              """
              catalog_name VARCHAR(255) NOT NULL,
              namespace VARCHAR(255) NOT NULL,
              property_key VARCHAR(255) NOT NULL,
              property_value VARCHAR(1000),
              PRIMARY KEY (catalog_name, namespace, property_key)\
              """),
          new Definition(
              "tarn_objects",
              """
              id BIGINT PRIMARY KEY,
              parent BIGINT NOT NULL,
              namespace TEXT NOT NULL,
              name TEXT NOT NULL,
              depends_on TEXT NOT NULL,
              definition TEXT NOT NULL,
              UNIQUE (parent, namespace, name)\
              """),
          new Definition(
              "tarn_values",
              """
              area TEXT NOT NULL,
              name TEXT COLLATE %s NOT NULL,
              content TEXT NOT NULL,
              PRIMARY KEY (area, name)\
              """));

  private MetastoreLayout() {}
}
