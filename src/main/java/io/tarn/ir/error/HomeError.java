package io.tarn.ir.error;

/** A home that is not where it was made, or a backup or an import that fails. */
public enum HomeError implements Condition {
  NOT_ADOPTED(
      Wording.of(
          "55000",
          49440,
          16,
          Reach.REQUEST,
          "This home was moved or copied from '{0}', so it leaves {1} alone. If the original will never be used again, run: tarn adopt --home {2}. For a second home, back the original up and restore that.")),
  FOLDER_IN_USE(
      Wording.of(
          "58P02",
          49441,
          16,
          Reach.REQUEST,
          "Cannot write {1} into '{0}', which is not an empty folder.")),
  BACKUP_IS_NO_HOME(
      Wording.of(
          "55000",
          49444,
          16,
          Reach.REQUEST,
          "'{0}' is a backup, not a home. To make a home of it, run: tarn restore --home DIR {0}")),
  IMPORT_FAILED(Wording.of("58000", 49443, 16, Reach.REQUEST, "{0}")),
  BAD_BACKUP(Wording.of("XX001", 49442, 16, Reach.REQUEST, "Cannot restore '{0}': {1}."));

  private final Wording wording;

  HomeError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
