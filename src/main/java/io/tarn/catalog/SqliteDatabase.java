package io.tarn.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.sqlite.jdbc4.JDBC4Connection;

/** A metastore in a file. */
record SqliteDatabase(Path file) implements MetastoreDatabase {
  static SqliteDatabase in(Path home) {
    return new SqliteDatabase(home.resolve(Metastore.FILE));
  }

  /** Keeps the file under a name that nothing reads. */
  static void setAside(Path home) throws IOException {
    Files.move(
        in(home).file(), home.resolve("metastore.db.moved"), StandardCopyOption.REPLACE_EXISTING);
  }

  @Override
  public Connection connect() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("busy_timeout", "30000");
    settings.setProperty("journal_mode", "WAL");
    // In WAL mode this is FULL, which syncs the log at each commit. A file system that cannot have
    // such a log silently keeps a journal, whose removal only EXTRA syncs.
    settings.setProperty("synchronous", "EXTRA");
    settings.setProperty("jdbc.get_generated_keys", "false");
    String uri = file.toUri().toString();
    Connection connection = new JDBC4Connection("jdbc:sqlite:" + uri, uri, settings);
    try (var statement = connection.createStatement()) {
      // On macOS a plain fsync stops at the disk's own cache.
      statement.execute("PRAGMA fullfsync = ON");
    }
    return connection;
  }

  @Override
  public String begin() {
    return "BEGIN IMMEDIATE";
  }

  @Override
  public String tableQuery() {
    return "SELECT 1 FROM sqlite_master WHERE name = ?";
  }

  @Override
  public String versionQuery() {
    return "PRAGMA data_version";
  }

  @Override
  public String binaryCollation() {
    return "BINARY";
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
