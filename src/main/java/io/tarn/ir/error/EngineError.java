package io.tarn.ir.error;

/** What goes wrong with other engines, and with the metastore that they share. */
public enum EngineError implements Condition {
  METASTORE_MOVED(
      Wording.of("55000", 49860, 16, Reach.REQUEST, "The home's metastore is in '{0}' already.")),
  METASTORE_TAKEN(
      Wording.of(
          "55000", 49861, 16, Reach.REQUEST, "'{0}' holds the metastore of a home already.")),
  METASTORE_IN_USE(
      Wording.of(
          "55006",
          49862,
          16,
          Reach.REQUEST,
          "Another process is using the metastore in '{0}'. Two homes cannot share one.")),
  BAD_METASTORE_URL(
      Wording.of(
          "22023",
          49863,
          16,
          Reach.REQUEST,
          "A metastore's URL has the form jdbc:postgresql://HOST:PORT/DATABASE?user=NAME.")),
  COMMIT_UNKNOWN(
      Wording.of(
          "08007",
          49864,
          16,
          Reach.UNCATCHABLE,
          "The connection to the metastore '{0}' was lost during a commit, which may or may not have happened. Start Tarn again to see which."));

  private final Wording wording;

  EngineError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
