package io.tarn.engine.spark;

import io.tarn.engine.jdbc.ScratchAccess;
import io.tarn.ir.lake.FileLayout;
import java.util.List;

/**
 * Scratch tables on Spark. Iceberg's reader skips row groups by their statistics, and takes those
 * of a column that is not in the file, or is in other units, as proof that no row matches. So it
 * must never see a condition on such a column.
 */
public final class SparkScratch implements ScratchAccess {
  @Override
  public List<String> settings(String quotedCatalog, FileLayout.Compression compression) {
    return List.of();
  }

  @Override
  public String position(String column) {
    return "coalesce(" + column + ", -1L)";
  }

  @Override
  public String looseTimestamp(String column) {
    return "timestampadd(MICROSECOND, 0, " + column + ")";
  }
}
