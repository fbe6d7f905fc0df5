package io.tarn.ir.error;

/** The errors of PL/SQL's blocks and stored units. */
public enum UnitError implements Condition {
  /** Takes the line, the column and the cause. */
  NOT_COMPILED("42000", 6550, "line {0}, column {1}:\n{2}"),
  /** Takes the number of a PLS error, and its text. */
  MISUSE("42601", 6550, "PLS-{0}: {1}"),
  /** The first argument tells one declaration from another. */
  USER_DEFINED("P0001", 6510, "PL/SQL: unhandled user-defined exception"),
  NO_DATA_FOUND("P0002", 1403, "no data found"),

  ROW_TYPE_MISMATCH(
      "22000", 6504, "PL/SQL: Return types of Result Set variables or query do not match"),
  MISSING_BODY("55000", 4067, "not executed, package body \"{0}\" does not exist"),
  STATE_DISCARDED(
      "55000",
      4068,
      "existing state of packages has been discarded\nORA-04061: existing state of package \"{0}\" has been invalidated"),
  TABLE_MUTATING("55006", 4091, "table {0} is mutating, trigger/function may not see it"),
  SELF_IS_NULL("22004", 30625, "method dispatch on NULL SELF argument is disallowed"),
  AUTONOMOUS_LEFT_OPEN("25000", 6519, "active autonomous transaction detected and rolled back"),
  ACCESS_INTO_NULL("22004", 6530, "Reference to uninitialized composite"),
  COLLECTION_IS_NULL("22004", 6531, "Reference to uninitialized collection"),
  SUBSCRIPT_OUTSIDE_LIMIT("2202E", 6532, "Subscript outside of limit"),
  SUBSCRIPT_BEYOND_COUNT("2202E", 6533, "Subscript beyond count"),
  MISSING_ELEMENT("2202E", 22160, "element at index [{0}] does not exist"),
  ARRAY_DML_FAILED("22000", 24381, "error(s) in array DML"),
  APPLICATION_NUMBER_RANGE(
      "22023",
      21000,
      "error number argument to raise_application_error of {0} is out of range, must be between -20000 and -20999"),
  EMPTY_STATEMENT("22004", 6535, "statement string in EXECUTE IMMEDIATE is NULL or 0 length"),
  UNBOUND_PLACEHOLDER("07001", 1008, "not all variables bound"),
  SURPLUS_VALUE("07001", 1006, "bind variable does not exist"),
  TOO_FEW_TARGETS("42601", 947, "not enough values"),
  TOO_MANY_TARGETS("42601", 913, "too many values"),
  OUTPUTS_IN_SQL("42P13", 6572, "Function {0} has out arguments"),
  NOT_A_COLLECTION("42804", 22905, "cannot access rows from a non-nested table item"),
  WHEN_IN_STATEMENT_TRIGGER("42601", 4077, "WHEN clause cannot be used with table level triggers"),
  TOO_MANY_CURSORS("53000", 1000, "maximum open cursors exceeded"),
  FETCH_OUT_OF_SEQUENCE("24000", 1002, "fetch out of sequence"),
  NOTHING_PARSED("24000", 1003, "no statement parsed"),
  BAD_DEPTH("22023", 64610, "bad depth indicator"),
  NOT_IN_SELECT_LIST("07002", 1007, "variable not in select list"),
  NOT_ONE_STATEMENT("07005", 900, "invalid SQL statement"),
  MISSING_UNIT("42704", 4043, "object {0} does not exist"),
  MISSING_TRIGGER("42704", 4080, "trigger '{0}' does not exist"),
  TRIGGER_NAME_TAKEN("42710", 4081, "trigger '{0}' already exists"),
  TRIGGER_ON_OTHER_TABLE(
      "42710", 4095, "trigger {0} already exists on another table, cannot replace it"),
  ROW_IN_STATEMENT_TRIGGER(
      "42601", 4082, "NEW or OLD references not allowed in table level triggers"),
  NEW_ROW_FIXED("42601", 4084, "cannot change trigger NEW values for this trigger type"),
  OLD_ROW_FIXED("42601", 4085, "cannot change the value of an OLD reference variable"),
  TRIGGER_KIND_ON_VIEW("42809", 25001, "cannot create this trigger type on this type of view"),
  INSTEAD_ON_TABLE("42809", 25002, "cannot create INSTEAD OF triggers on tables"),
  END_IN_TRIGGER("2D000", 4092, "cannot COMMIT or ROLLBACK in a trigger"),
  TYPE_IN_USE("2BP01", 2303, "cannot drop or replace a type with type or table dependents");

  private final Wording wording;

  UnitError(String sqlState, int number, String text) {
    this.wording = Wording.ora(sqlState, number, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
