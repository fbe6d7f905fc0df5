package io.tarn.catalog;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * All that differs between the databases that can hold a metastore. Its text names it in errors.
 */
sealed interface MetastoreDatabase permits SqliteDatabase, PostgresDatabase {
  static MetastoreDatabase of(Path home) {
    return PostgresDatabase.recordedIn(home) instanceof PostgresDatabase server
        ? server
        : SqliteDatabase.in(home);
  }

  Connection connect() throws SQLException;

  /** The statement that starts a transaction which will write. */
  String begin();

  /** A query that has a row if the table that it is given exists. */
  String tableQuery();

  /** A query whose one value changes when another program commits, and may change otherwise. */
  String versionQuery();

  /** The collation that orders text by its bytes. */
  String binaryCollation();

  /** A text in the form in which it is stored, which keeps its order and its prefixes. */
  default String encode(String text) {
    return text;
  }

  default String decode(String stored) {
    return stored;
  }
}
