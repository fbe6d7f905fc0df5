package io.tarn.ir.error;

/** Errors in defining and finding routines that have signatures, and their triggers. */
public enum SignatureError implements Condition {
  BAD_DEFINITION("42P13", 49560, "{0}"),
  REDUNDANT_OPTION("42601", 49561, "conflicting or redundant options"),
  NO_INLINE_CODE("0A000", 49562, "language \"{0}\" does not support inline code execution"),
  SIGNATURE_TAKEN("42723", 49563, "function {0} already exists {1}"),
  NO_SUCH_SIGNATURE("42883", 49564, "{0} {1} does not exist"),
  NO_SUCH_ROUTINE("42883", 49565, "could not find a {0} named \"{1}\""),
  SIGNATURE_NOT_UNIQUE("42725", 49566, "{0} {1} is not unique"),
  OTHER_KIND_OF_ROUTINE("42809", 49567, "{0}"),

  BAD_CALL("42601", 49569, "{0}"),
  BAD_TRIGGER("42P17", 49570, "{0}"),
  WRONG_RELATION_FOR_TRIGGER("42809", 49571, "\"{0}\" is a {1}"),
  TRIGGER_EXISTS("42710", 49572, "trigger \"{0}\" for relation \"{1}\" already exists"),
  NO_SUCH_TRIGGER("42704", 49573, "trigger \"{0}\" for table \"{1}\" does not exist");

  private final Wording wording;

  SignatureError(String sqlState, int number, String text) {
    this.wording = Wording.of(sqlState, number, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
