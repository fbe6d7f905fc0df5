package io.tarn.jdbc;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.tarn.ir.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.postgresql.Driver;

/**
 * Has the driver of a dialect's own clients connect to a home of this process. The host that it is
 * given is never contacted.
 */
final class StockDrivers {
  private StockDrivers() {}

  static Connection connect(Address address, EmbeddedHome home) throws SQLException {
    Properties settings = new Properties();
    settings.putAll(address.others());
    settings.setProperty("user", address.user());
    settings.setProperty("password", EmbeddedHome.PASSWORD);
    String route = InnerSockets.route(home.folder(), address.dialect());
    return address.dialect() == Dialect.TSQL
        ? asSqlServer(settings, address.database(), route)
        : asPostgres(settings, address.database(), route);
  }

  private static Connection asSqlServer(Properties settings, String database, String route)
      throws SQLException {
    settings.putAll(
        Map.of(
            "databaseName", database,
            "socketFactoryClass", InnerSockets.class.getName(),
            "socketFactoryConstructorArg", route,
            "encrypt", "false",
            "trustServerCertificate", "true",
            "connectRetryCount", "0",
            "transparentNetworkIPResolution", "false"));
    return new SQLServerDriver().connect("jdbc:sqlserver://127.0.0.1:1", settings);
  }

  private static Connection asPostgres(Properties settings, String database, String route)
      throws SQLException {
    settings.putAll(
        Map.of(
            "PGDBNAME",
            database,
            "socketFactory",
            InnerSockets.class.getName(),
            "socketFactoryArg",
            route,
            "sslmode",
            "disable",
            "gssEncMode",
            "disable"));
    return Objects.requireNonNull(new Driver().connect("jdbc:postgresql://127.0.0.1:1/", settings));
  }
}
