package io.tarn.ir.schema;

/**
 * Where large statements are to run.
 *
 * @param engine the id of a {@link RemoteEngine}
 * @param fallsBack whether DuckDB runs what that engine cannot express exactly
 * @param minimumRows a plan that reads fewer rows stays in Tarn
 */
public record EngineChoice(long engine, boolean fallsBack, long minimumRows) {
  public static final String BUILT_IN_NAME = "duckdb";
  public static final EngineChoice BUILT_IN = new EngineChoice(0, true, 0);

  /** Leaves the choice to the server. */
  public static final EngineChoice DEFAULT = new EngineChoice(-1, true, 0);

  /** Below this, DuckDB has finished before another engine has planned. */
  public static final long USUAL_MINIMUM_ROWS = 100_000;

  public boolean isRemote() {
    return engine > 0;
  }

  /** Whether even a look-up of one row goes to the other engine. */
  public boolean takesEverything() {
    return isRemote() && minimumRows == 0;
  }

  public boolean isDefault() {
    return engine < 0;
  }
}
