package io.tarn.ir.session;

import io.tarn.ir.schema.Catalog;
import java.util.List;
import java.util.Map;

/** The connections of a home. Any thread may call these. */
public interface Sessions {
  /** In the order of their ids, with their databases as a catalog has them. */
  List<Activity> all(Catalog catalog);

  /** Stops a connection's running request; false if there is no such connection. */
  boolean cancel(long id);

  /** Has a connection closed, which rolls back its transaction; false if there is none. */
  boolean end(long id);

  /** A number for a transaction, greater than any that the home has given before. */
  long nextTransactionId();

  /** Values that programs keep for all the connections, for as long as the home is open. */
  Map<Object, String> shared();
}
