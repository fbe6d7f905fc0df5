package io.tarn.ir.error;

/** Errors of materialized views. */
public enum ViewError implements Condition {
  BAD_STALENESS(
      Wording.of(
          "22023",
          49350,
          16,
          Reach.STATEMENT,
          "MAX_STALENESS is 0, a length of time such as '15 minutes', or UNLIMITED, and not '{0}'.")),
  COLUMN_CHANGED(
      Wording.of(
          "42P16",
          49351,
          16,
          Reach.STATEMENT,
          "The query of materialized view '{0}' no longer gives column '{1}' as {2}.")),
  READS_ITSELF(
      Wording.of("42P17", 49352, 16, Reach.STATEMENT, "Materialized view '{0}' reads itself.")),
  READS_TEMPORARY(
      Wording.of(
          "0A000",
          49353,
          16,
          Reach.STATEMENT,
          "Materialized view '{0}' cannot read the temporary table '{1}'.")),
  NOT_A_TABLE(
      Wording.of("42809", 49354, 16, Reach.STATEMENT, "Materialized view '{0}' cannot {1}.")),
  NOT_MATERIALIZED(
      Wording.of("0A000", 49355, 16, Reach.STATEMENT, "'{0}' is not a materialized view.")
          .inPostgres("\"{0}\" is not a materialized view"));

  private final Wording wording;

  ViewError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
