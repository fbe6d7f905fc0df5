package io.tarn.catalog;

import io.tarn.ir.error.EngineError;
import io.tarn.ir.error.GeneralError;
import io.tarn.lake.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A metastore on a PostgreSQL server, which other engines can share. */
record PostgresDatabase(String url) implements MetastoreDatabase {
  private static final String RECORD = "metastore.url";
  private static final String LOCK_NOT_AVAILABLE = "55P03";

  PostgresDatabase {
    if (!url.startsWith("jdbc:postgresql:")) {
      throw EngineError.BAD_METASTORE_URL.error();
    }
  }

  /** Null if the home has a metastore of its own. */
  static @Nullable PostgresDatabase recordedIn(Path home) {
    Path file = home.resolve(RECORD);
    try {
      return Files.exists(file) ? new PostgresDatabase(Files.readString(file).strip()) : null;
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(file, e);
    }
  }

  /** Only its owner can read a temporary file, and the move keeps those permissions. */
  void recordIn(Path home) throws IOException {
    Path draft = Files.createTempFile(home, RECORD, null);
    Files.writeString(draft, url + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    Disk.rename(draft, home.resolve(RECORD));
  }

  @Override
  public Connection connect() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("ApplicationName", "Tarn");
    settings.setProperty("tcpKeepAlive", "true");
    // Asked for a connection at once, DriverManager would put a bad URL and its password in the
    // error.
    Connection connection = DriverManager.getDriver(url).connect(url, settings);
    // The home's file lock does not keep out a copy of the home. An owner that has just left may
    // hold this lock a moment longer.
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "SET lock_timeout = '2s'; SELECT pg_advisory_lock(hashtext('tarn'), hashtext(current_schema()));"
              + " SET lock_timeout = '30s'; SET synchronous_commit = on;"
              + " SET default_transaction_isolation = 'read committed'");
      return connection;
    } catch (SQLException e) {
      connection.close();
      if (LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
        throw EngineError.METASTORE_IN_USE.error(this);
      }
      throw e;
    }
  }

  @Override
  public String begin() {
    return "BEGIN";
  }

  @Override
  public String tableQuery() {
    return "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?";
  }

  @Override
  public String versionQuery() {
    return "SELECT pg_current_snapshot()::text";
  }

  @Override
  public String binaryCollation() {
    return "\"C\"";
  }

  /** PostgreSQL's text cannot hold a NUL. */
  @Override
  public String encode(String text) {
    return text.replace("\1", "\1\2").replace("\0", "\1\1");
  }

  @Override
  public String decode(String stored) {
    return stored.replace("\1\1", "\0").replace("\1\2", "\1");
  }

  /** Without the options, which may hold a password. */
  @Override
  public String toString() {
    return url.split("\\?", 2)[0];
  }
}
