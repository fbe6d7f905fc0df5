package io.tarn.runtime;

import com.google.common.base.Strings;
import io.tarn.analysis.Language;
import io.tarn.analysis.session.NamedSettings;
import io.tarn.analysis.session.StoredSettings;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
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

  private void enterOwnSchema() {
    try (StatementScope _ = connection.tables().beginStatement()) {
      if (connection.catalog().find(connection.databaseId(), Namespace.SCHEMA, connection.login())
          instanceof Schema own) {
        connection.use(own);
      }
    }
  }

  void apply() {
    if (Language.of(connection.dialect()).has(Language.Trait.USERS_HAVE_SCHEMAS)) {
      enterOwnSchema();
    }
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
