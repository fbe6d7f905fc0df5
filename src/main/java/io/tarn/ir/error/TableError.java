package io.tarn.ir.error;

/** A change that a table's rules or its transaction do not allow. */
public enum TableError implements Condition {
  NEWER_HOME(
      Wording.of(
          "58000",
          49300,
          16,
          Reach.REQUEST,
          "The home '{0}' is in format {1}, and this version of Tarn reads formats up to {2}.")),
  DEADLOCK(
      Wording.of(
              "40P01",
              1205,
              13,
              Reach.TRANSACTION,
              "Transaction (Process ID {0}) was deadlocked on lock resources with another process and has been chosen as the deadlock victim. Rerun the transaction.")
          .elsewhere("Deadlock detected; run the transaction again.")),
  LOCK_TIMEOUT(
      Wording.of("55P03", 1222, 16, Reach.STATEMENT, "Lock request time out period exceeded.")),
  DEFINITION_CHANGED(
      Wording.of(
              "40001",
              539,
              16,
              Reach.STATEMENT,
              "Schema changed after the target table was created. Rerun the statement on '{0}'.")
          .elsewhere(
              "The definition of '{0}' was changed by another connection; run the statement again.")),
  COMMIT_CONFLICT(
      Wording.of(
          "40001",
          49301,
          16,
          Reach.TRANSACTION,
          "Another program changed table '{0}' during the transaction, which was rolled back.")),
  COLUMN_CHANGED_OUTSIDE(
      Wording.of(
          "55000",
          49305,
          16,
          Reach.STATEMENT,
          "Another program changed column '{1}' of table '{0}'. Undo that change there to use the table here.")),
  NO_SUCH_SNAPSHOT(
      Wording.of("22023", 49302, 16, Reach.STATEMENT, "Table '{0}' has no kept snapshot for {1}.")),
  RESTORE_ACROSS_CHANGE(
      Wording.of(
          "55000",
          49303,
          16,
          Reach.STATEMENT,
          "Table '{0}' cannot be restored to {1}, when it had no column '{2}'.")),
  SEQUENCE_EXHAUSTED(
      Wording.of(
              "2200H",
              11728,
              16,
              Reach.STATEMENT,
              "The sequence object '{0}' has reached its minimum or maximum value. Restart the sequence object to allow new values to be generated.")
          .inPostgres("nextval: reached {1} value of sequence \"{0}\" ({2})")),
  BAD_PARTITIONING(
      Wording.of("42P16", 49304, 16, Reach.STATEMENT, "Cannot partition by '{0}': {1}")),
  NULL_NOT_ALLOWED(
      Wording.of(
              "23502",
              515,
              16,
              Reach.STATEMENT,
              "Cannot insert the value NULL into column '{0}', table '{1}'; column does not allow nulls. {2} fails.")
          .elsewhere("NULL is not allowed in column '{0}' of table '{1}'."));

  private final Wording wording;

  TableError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
