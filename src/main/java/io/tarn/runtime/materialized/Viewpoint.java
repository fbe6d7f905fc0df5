package io.tarn.runtime.materialized;

import io.tarn.analysis.ddl.MaterializedQuery;
import io.tarn.ir.access.Actor;
import io.tarn.ir.access.RunsAs;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.Settings;
import io.tarn.runtime.Connection;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Gives a view's query the same meaning for every reader: its owner's rights, and its own schema
 * and settings.
 */
final class Viewpoint {
  private Viewpoint() {}

  static <T> T of(Table view, Connection connection, Supplier<T> work) {
    Settings settings = connection.settings();
    Schema schema = connection.schema();
    Actor owner = Objects.requireNonNull(RunsAs.owner(connection.catalog(), view));
    boolean borrows = !owner.equals(connection.rights().actor());
    if (connection.catalog().byId(MaterializedQuery.facetOf(view).origin().schema())
        instanceof Schema first) {
      connection.use(first);
    } else if (connection.catalog().byId(view.parent()) instanceof Schema own) {
      connection.use(own);
    }
    connection.configure(MaterializedQuery.settingsFor(view, settings));
    if (borrows) {
      connection.impersonation().begin(owner, true);
    }
    try {
      return work.get();
    } finally {
      if (borrows) {
        connection.impersonation().revert();
      }
      connection.configure(settings);
      connection.use(schema);
    }
  }
}
