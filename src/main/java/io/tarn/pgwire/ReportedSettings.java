package io.tarn.pgwire;

import io.tarn.ir.session.Requests;
import io.tarn.ir.session.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps a client told of the settings that its driver depends on. */
final class ReportedSettings {
  private static final List<String> NAMES =
      List.of(
          "application_name",
          "client_encoding",
          "DateStyle",
          "default_transaction_read_only",
          "in_hot_standby",
          "integer_datetimes",
          "IntervalStyle",
          "is_superuser",
          "session_authorization",
          "server_encoding",
          "server_version",
          "standard_conforming_strings",
          "TimeZone");

  private final Requests session;
  private final Outbox outbox;
  private final Map<String, String> told = new HashMap<>();
  private @Nullable Settings seen;

  ReportedSettings(Requests session, Outbox outbox) {
    this.session = session;
    this.outbox = outbox;
  }

  @SuppressWarnings("ReferenceEquality")
  void sendChanges() {
    if (session.settings() != seen) {
      seen = session.settings();
      NAMES.forEach(name -> send(name, Objects.requireNonNull(session.setting(name))));
    }
  }

  private void send(String name, String value) {
    if (!value.equals(told.put(name, value))) {
      outbox.add(
          'S',
          body -> {
            Outbox.string(body, name);
            Outbox.string(body, value);
          });
    }
  }
}
