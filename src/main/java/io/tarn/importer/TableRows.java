package io.tarn.importer;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One table's rows, on both sides. */
interface TableRows {
  /** As the source itself counts them. */
  long count() throws SQLException;

  /** Reads the source's rows, and adds them to the home's table if one is given. */
  Digest read(@Nullable Destination destination) throws SQLException;

  Digest readBack(Destination destination);
}
