package io.tarn.engine.trino;

import io.tarn.engine.jdbc.ScratchAccess;
import io.tarn.ir.lake.FileLayout;
import java.util.List;

/** Scratch tables on Trino. */
public final class TrinoScratch implements ScratchAccess {
  /**
   * Release 476 takes the codec from its session, and would sketch the columns of each new table.
   */
  @Override
  public List<String> settings(String quotedCatalog, FileLayout.Compression compression) {
    return List.of(
        "SET SESSION " + quotedCatalog + ".compression_codec = '" + compression + "'",
        "SET SESSION " + quotedCatalog + ".collect_extended_statistics_on_write = false");
  }

  /** Trino has no name for the position, but knows it by its id. */
  @Override
  public String position(String column) {
    return column;
  }

  @Override
  public String looseTimestamp(String column) {
    return column;
  }
}
