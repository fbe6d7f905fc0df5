package io.tarn.ir.error;

/** Data that is not in the form which COPY or an external table was told to expect. */
public enum CopyError implements Condition {
  BAD_COPY_FORMAT("22P04", "{0}"),
  BAD_COPY_BYTES("22021", "invalid byte sequence for encoding \"UTF8\""),
  UNTRANSLATABLE_COPY("22P05", "a character has no equivalent in encoding \"{0}\""),
  REJECT_LIMIT_REACHED("54000", "segment reject limit reached, aborting operation"),
  COLUMN_NOT_COPIED("42P10", "{0}");

  private final Wording wording;

  CopyError(String sqlState, String text) {
    this.wording = Wording.of(sqlState, 49601, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
