package io.tarn.runtime.schedule;

import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.Schedule;
import io.tarn.runtime.Connection;
import io.tarn.tables.Journal;
import java.time.InstantSource;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What schedules need of their home. The catalog and the journal are as committed. */
public record Premises(
    Supplier<Catalog> catalog,
    Supplier<Connection> connections,
    Journal journal,
    InstantSource clock) {
  long now() {
    return clock.millis();
  }

  /** Makes some entries of a schedule durable together, unless it has been dropped. */
  void commit(Schedule schedule, Consumer<Journal> changes) {
    try (Connection connection = connections.get()) {
      if (connection.catalog().byId(schedule.id()) != null) {
        changes.accept(connection.tables().journal());
        connection.tables().commit();
      }
    }
  }
}
