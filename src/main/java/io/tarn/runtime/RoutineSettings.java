package io.tarn.runtime;

import io.tarn.analysis.dml.Replicas;
import io.tarn.analysis.session.NamedSettings;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The SET clauses of a routine, which hold while it is compiled and while it runs. */
record RoutineSettings(Map<String, String> values) {
  /** Null if it has none. */
  static @Nullable RoutineSettings of(Routine routine) {
    return routine.header() instanceof RoutineHeader header
            && !header.behaviour().settings().isEmpty()
        ? new RoutineSettings(header.behaviour().settings())
        : null;
  }

  <T extends @Nullable Object> T around(Frame caller, Supplier<T> call) {
    Connection connection = caller.connection();
    boolean inTransaction = connection.blocks().isActive();
    return NamedSettings.during(
        values,
        connection.settings(),
        change -> {
          if (inTransaction) {
            connection.change(change, true);
          } else {
            connection.configure(
                Replicas.permitted(connection, change.apply(connection.settings())));
          }
        },
        call);
  }
}
