package io.tarn.runtime;

import com.google.common.base.Strings;
import io.tarn.analysis.session.NamedSettings;
import io.tarn.analysis.session.StoredSettings;
import io.tarn.tables.StatementScope;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives a new connection its stored settings, anew whenever it learns its login or its database.
 */
final class StartingSettings {
  private final Connection connection;
  private final Map<String, String> displaced = new HashMap<>();

  StartingSettings(Connection connection) {
    this.connection = connection;
  }

  void apply() {
    if (!StoredSettings.holdIn(connection.dialect())) {
      return;
    }
    displaced.forEach(connection.client()::preset);
    displaced.clear();
    try (StatementScope _ = connection.tables().beginStatement()) {
      StoredSettings.of(connection)
          .forEach((name, value) -> {
            displaced.put(
                name, Strings.nullToEmpty(NamedSettings.read(connection.loginSettings(), name)));
            connection.client().preset(name, value);
          });
    }
  }
}
