package io.tarn.jdbc;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.tarn.ir.Dialect;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Login;
import io.tarn.session.Home;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * What a URL and its properties ask for.
 *
 * @param others the properties that are for the stock driver
 */
record Address(
    Path home,
    Dialect dialect,
    String database,
    String user,
    List<String> mounts,
    Map<String, String> others) {
  static final String SCHEME = "jdbc:tarn:";
  static final List<String> OPTIONS = List.of("dialect", "database", "user", "mount");
  static final String CANNOT_CONNECT = "08001";

  static Address of(String url, Properties properties) throws SQLException {
    List<String> parts =
        Splitter.on(';').splitToList(url.startsWith(SCHEME) ? url.substring(SCHEME.length()) : "");
    if (parts.getFirst().isBlank()) {
      throw new SQLException("A URL has the form jdbc:tarn:HOME[;OPTION=VALUE]...", CANNOT_CONNECT);
    }
    Map<String, String> options = new HashMap<>(Maps.fromProperties(properties));
    List<String> mounts = new ArrayList<>(Stream.ofNullable(options.remove("mount")).toList());
    for (String part : parts.subList(1, parts.size())) {
      List<String> option = Splitter.on('=').limit(2).splitToList(part);
      if (option.size() == 2 && option.getFirst().equals("mount")) {
        mounts.add(option.getLast());
      } else if (option.size() == 2 && OPTIONS.contains(option.getFirst())) {
        options.put(option.getFirst(), option.getLast());
      } else if (!part.isEmpty()) {
        throw new SQLException(
            "The URL has '"
                + option.getFirst()
                + "'. Its options, each with a value, are "
                + String.join(", ", OPTIONS)
                + ".",
            CANNOT_CONNECT);
      }
    }
    if (mounts.stream().anyMatch(mount -> mount.indexOf('=') < 1)) {
      throw new SQLException("A mount has the form PREFIX=DIR.", CANNOT_CONNECT);
    }
    String id = take(options, "dialect", Dialect.TSQL.id());
    Dialect dialect =
        Dialect.withId(id)
            .orElseThrow(
                () -> new SQLException("There is no dialect '" + id + "'.", CANNOT_CONNECT));
    return new Address(
        Path.of(parts.getFirst()),
        dialect,
        take(options, "database", Database.FIRST),
        take(options, "user", Login.ADMIN),
        mounts.stream().map(Home::absoluteMount).toList(),
        options);
  }

  private static String take(Map<String, String> options, String name, String usual) {
    return options.remove(name) instanceof String value && !value.isEmpty() ? value : usual;
  }
}
