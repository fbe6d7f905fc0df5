package io.tarn.jdbc;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:tarn:HOME}, of which docs/jdbc.md is the reference. Its connections
 * are those of SQL Server's driver or PostgreSQL's, so code behaves as it does against a served
 * home.
 */
public final class TarnDriver implements Driver {
  static {
    try {
      DriverManager.registerDriver(new TarnDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(Address.SCHEME);
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    Address address = Address.of(url, properties == null ? new Properties() : properties);
    try (EmbeddedHome.Lease lease = EmbeddedHome.lease(address)) {
      return StockDrivers.connect(address, lease.home());
    }
  }

  /** Runs a script as {@code tarn run} does, as the administrator, and throws its first error. */
  public static void runScript(String url, Path script) throws SQLException {
    Address address = Address.of(url, new Properties());
    try (EmbeddedHome.Lease lease = EmbeddedHome.lease(address)) {
      lease.home().run(address, script);
    }
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    return Address.OPTIONS.stream()
        .map(name -> new DriverPropertyInfo(name, null))
        .toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public int getMajorVersion() {
    return 0;
  }

  @Override
  public int getMinorVersion() {
    return 1;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException("Tarn logs through System.Logger.");
  }
}
