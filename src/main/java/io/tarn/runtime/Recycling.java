package io.tarn.runtime;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Table;
import io.tarn.tables.Transaction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives a temporary table that is made again and again the scope and identity that it had before.
 * Its definition is then equal to the last one, so the statements on it need not be bound anew.
 */
final class Recycling {
  private static final int MOST_REMEMBERED = 2000;

  private final Transaction tables;
  private final Map<Place, Identity> identities = new HashMap<>();
  private final Map<Long, Table> definitions = new HashMap<>();
  private final Deque<Long> freeScopes = new ArrayDeque<>();
  private long lastScope = TemporaryTables.OUTERMOST_SCOPE;

  private record Place(long parent, String name) {}

  Recycling(Transaction tables) {
    this.tables = tables;
  }

  long takeScope() {
    return freeScopes.isEmpty() ? --lastScope : freeScopes.pop();
  }

  /** Frees a scope's tables, and the scope. */
  void discard(long scope) {
    tables.discardScope(scope);
    freeScopes.push(scope);
  }

  Identity identity(long parent, String name) {
    if (identities.size() == MOST_REMEMBERED) {
      identities.clear();
    }
    return identities.compute(
        new Place(parent, name),
        (_, last) ->
            last != null && tables.catalog().byId(last.id()) == null
                ? last
                : Identity.of(tables.newTemporaryId(), parent, name));
  }

  /** The object that stood for an equal definition before, since plans compare those first. */
  CatalogObject same(CatalogObject object) {
    if (!(object instanceof Table table) || table.kind() == Table.Kind.STORED) {
      return object;
    }
    if (definitions.size() == MOST_REMEMBERED) {
      definitions.clear();
    }
    return definitions.merge(table.id(), table, (last, now) -> last.equals(now) ? last : now);
  }
}
