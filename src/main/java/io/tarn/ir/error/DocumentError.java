package io.tarn.ir.error;

/**
 * A fault in the use of ANY, MAP and ARRAY values, or of a table whose records have no fixed
 * fields.
 */
public enum DocumentError implements Condition {
  DOCUMENT_UNFIT("22P02", "The value {0} cannot be read as {1}."),
  DOCUMENT_CAST("42846", "There is no cast from {0} to {1}."),
  DOCUMENT_STEP("42804", "A subscript of {0} is one integer or text."),
  MAP_KEY_TYPE("42P16", "The keys of a MAP are VARCHAR, as in MAP(VARCHAR, ANY)."),
  AMBIGUOUS_FIELD(
      "42702", "The name '{0}' is ambiguous: more than one open table could supply it."),
  NULL_FIELD("23502", "Line {1} of file '{0}' has no value for '{2}', which is declared NOT NULL."),
  RECORD_VALUE_UNFIT(
      "22P02", "Line {1} of file '{0}' has {3} for '{2}', which cannot be read as {4}."),
  BAD_OPEN_TABLE("42P16", "The table cannot be open: {0}."),
  NOT_OPEN(
      "42809",
      "'{0}' has no fields to list: it has no _map or _extra column, and no files of records.");

  private final Wording wording;

  DocumentError(String sqlState, String text) {
    this.wording = Wording.of(sqlState, 49650, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
