package io.tarn.ir.error;

/** What goes wrong with other engines, and with the metastore that they share. */
public enum EngineError implements Condition {
  UNKNOWN_ENGINE(Wording.of("42704", 49865, 16, Reach.ROUTINE, "There is no engine '{0}'.")),
  ENGINE_DROPPED(
      Wording.of(
          "42704",
          49872,
          16,
          Reach.ROUTINE,
          "The engine that this connection had set has been dropped.")),
  ENGINE_EXISTS(
      Wording.of("42710", 49866, 16, Reach.STATEMENT, "The engine '{0}' exists already.")),
  ENGINE_IN_USE(
      Wording.of("2BP01", 49867, 16, Reach.STATEMENT, "The engine '{0}' is set for {1}.")),
  NEEDED_BY_ENGINE(
      Wording.of(
          "2BP01",
          49868,
          16,
          Reach.STATEMENT,
          "The credential '{0}' is needed by the engine '{1}'.")),
  NO_DRIVER(Wording.of("58P01", 49869, 16, Reach.REQUEST, "The JDBC driver {0} is not in '{1}'.")),
  ENGINE_UNREACHABLE(
      Wording.of("08001", 49870, 16, Reach.REQUEST, "The engine '{0}' cannot be reached: {1}")),
  REMOTE_FAILURE(
      Wording.of(
          "58000",
          49871,
          16,
          Reach.REQUEST,
          "The engine '{0}' failed, and the statement changed nothing: {1}")),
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
