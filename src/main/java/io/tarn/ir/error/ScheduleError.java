package io.tarn.ir.error;

/** A schedule that cannot be defined, or a run that does not end as it should. */
public enum ScheduleError implements Condition {
  UNKNOWN_SCHEDULE(
      Wording.of("42704", 49430, 16, Reach.STATEMENT, "The schedule '{0}' does not exist.")),
  SCHEDULE_EXISTS(
      Wording.of("42710", 49431, 16, Reach.STATEMENT, "A schedule named '{0}' already exists.")),
  BAD_SCHEDULE(
      Wording.of("22023", 49432, 16, Reach.STATEMENT, "The schedule '{0}' is not valid: {1}.")),
  SCHEDULE_FOLLOWED(
      Wording.of(
          "2BP01",
          49433,
          16,
          Reach.STATEMENT,
          "Cannot drop the schedule '{0}' because '{1}' runs after it.")),
  RUN_FAILED(Wording.of("55000", 49434, 16, Reach.STATEMENT, "The run failed: {0}."));

  private final Wording wording;

  ScheduleError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
