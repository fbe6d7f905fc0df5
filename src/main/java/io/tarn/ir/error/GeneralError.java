package io.tarn.ir.error;

/** Errors that any statement can meet. */
public enum GeneralError implements Condition {
  INVALID_VALUE(
      Wording.of(
          "22000",
          49005,
          16,
          Reach.STATEMENT,
          "A value is out of range or cannot be converted: {0}")),
  UNSUPPORTED(Wording.of("0A000", 49000, 16, Reach.ROUTINE, "Tarn does not support {0}.")),
  /** The arguments are the engine, and what it cannot compute exactly. */
  INEXPRESSIBLE(
      Wording.of("0A000", 49006, 16, Reach.ROUTINE, "{0} cannot give an exact answer for {1}.")),
  LIMIT_EXCEEDED(Wording.of("54000", 49001, 16, Reach.ROUTINE, "The limit on {0} is {1}.")),
  CANCELLED(Wording.of("57014", 49002, 16, Reach.UNCATCHABLE, "The statement was cancelled.")),
  ENGINE_FAILED(
      Wording.of("58000", 49003, 16, Reach.REQUEST, "The engine could not run the statement: {0}")),
  OUT_OF_MEMORY(
      Wording.of(
          "53200", 701, 17, Reach.REQUEST, "There is insufficient memory to run this query: {0}")),
  STORAGE_FAILED(Wording.of("58030", 49004, 16, Reach.TRANSACTION, "Could not use '{0}': {1}"));

  private final Wording wording;

  GeneralError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
