package io.tarn.ir.error;

/** Errors in the statements of block-structured languages, in PL/pgSQL's words. */
public enum BlockError implements Condition {
  INTO_TWICE("42601", 49500, "INTO specified more than once"),
  END_LABEL_WITHOUT_LABEL("42601", 49501, "end label \"{0}\" specified for unlabeled block"),
  END_LABEL_DIFFERS("42601", 49502, "end label \"{0}\" differs from block's label \"{1}\""),
  BAD_SQL_STATE("42601", 49503, "invalid SQLSTATE code at or near \"'{0}'\""),
  LABEL_AFTER_DECLARE("42601", 49504, "block label must be placed before DECLARE, not after"),
  SEVERAL_LOOP_VARIABLES("42601", 49505, "{0} FOR loop must have only one target variable"),
  /** Any other rule of the language that its grammar alone does not enforce. */
  MISUSED_STATEMENT("42601", 49506, "{0}"),
  /** A value, a variable or a result of the wrong kind. */
  MISMATCH("42804", 49507, "{0}"),
  NULL_FORBIDDEN("22004", 49508, "{0}"),
  UNKNOWN_VARIABLE("42601", 49509, "\"{0}\" is not a known variable"),
  UNKNOWN_ALIASED("42704", 49510, "variable \"{0}\" does not exist"),
  DECLARED_TWICE("42601", 49511, "duplicate declaration at or near \"{0}\""),
  CONSTANT_VARIABLE("22005", 49512, "variable \"{0}\" is declared CONSTANT"),
  PSEUDO_VARIABLE("0A000", 49513, "variable \"{0}\" has pseudo-type {1}"),
  UNASSIGNED_RECORD("55000", 49514, "record \"{0}\" is not assigned yet"),
  UNKNOWN_FIELD("42703", 49515, "record \"{0}\" has no field \"{1}\""),
  VARIABLE_OR_COLUMN("42702", 49516, "column reference \"{0}\" is ambiguous"),
  UNKNOWN_CONDITION("42704", 49517, "unrecognized exception condition \"{0}\""),
  CASE_NOT_FOUND("20000", 49518, "case not found"),
  STEP_NOT_POSITIVE("22023", 49519, "BY value of FOR loop must be greater than zero"),
  SLICE_TOO_DEEP("2202E", 49520, "slice dimension ({0}) is out of the valid range 0..{1}"),
  MISSING_RETURN("2F005", 49521, "control reached end of {0} without RETURN"),
  NO_ROW_FOR_INTO("P0002", 49522, "query returned no rows"),
  SEVERAL_ROWS_FOR_INTO("P0003", 49523, "query returned more than one row"),
  NO_DESTINATION("42601", 49524, "query has no destination for result data"),
  NOTHING_FOR_INTO("42601", 49525, "INTO used with a command that cannot return data"),
  ASSERTION_FAILED("P0004", 49526, "{0}"),
  OUTSIDE_HANDLER("0Z002", 49527, "{0} cannot be used outside an exception handler"),
  CHANGE_IN_STABLE_FUNCTION("0A000", 49528, "{0} is not allowed in a non-volatile function"),
  FORBIDDEN_HERE("0A000", 49529, "{0}"),
  PORTAL_IN_USE("42P03", 49530, "cursor \"{0}\" {1}"),
  UNKNOWN_PORTAL("34000", 49531, "cursor \"{0}\" does not exist"),
  CURSOR_SCANS_FORWARD("55000", 49532, "cursor can only scan forward"),
  CHANGED_BY_TRIGGER(
      "27000",
      49534,
      "tuple to be {0} was already modified by an operation triggered by the current command"),
  TABLE_IN_USE(
      "55006",
      49535,
      "cannot alter \"{0}\" because it is being used by active queries in this session"),
  NOT_A_QUERY("42P11", 49533, "cannot open {0} as cursor");

  private final Wording wording;

  BlockError(String sqlState, int number, String text) {
    this.wording = Wording.of(sqlState, number, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
