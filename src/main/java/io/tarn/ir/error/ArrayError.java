package io.tarn.ir.error;

/** Errors about arrays, rows and the functions that return sets, in PostgreSQL's words. */
public enum ArrayError implements Condition {
  MALFORMED_ARRAY("22P02", 49800, "malformed array literal: \"{0}\""),
  MALFORMED_RECORD("22P02", 49801, "malformed record literal: \"{0}\""),
  BOUNDS_REVERSED("2202E", 49802, "upper bound cannot be less than lower bound"),
  TOO_MANY_DIMENSIONS(
      "54000", 49803, "number of array dimensions ({0}) exceeds the maximum allowed ({1})"),
  ARRAY_TOO_LARGE("54000", 49804, "array size exceeds the maximum allowed ({0})"),
  BOUND_TOO_LARGE("54000", 49805, "array lower bound is too large: {0}"),
  DIMENSIONS_DIFFER(
      "2202E",
      49806,
      "multidimensional arrays must have array expressions with matching dimensions"),
  INCOMPATIBLE_ARRAYS("2202E", 49807, "cannot concatenate incompatible arrays"),
  NOT_ONE_DIMENSION("22000", 49808, "argument must be empty or one-dimensional array"),
  NEEDS_ONE_DIMENSION("0A000", 49809, "{0} multidimensional arrays is not supported"),
  NULL_ARGUMENT_GIVEN("22004", 49810, "{0}"),
  SUBSCRIPT_COUNT("2202E", 49811, "wrong number of array subscripts"),
  SUBSCRIPT_RANGE("2202E", 49812, "array subscript out of range"),
  SLICE_NEEDS_BOUNDS("2202E", 49813, "array slice subscript must provide both boundaries"),
  SOURCE_TOO_SMALL("2202E", 49814, "source array too small"),
  TRIM_RANGE("2202E", 49815, "number of elements to trim must be between 0 and {0}"),
  CANNOT_ACCUMULATE("2202E", 49816, "cannot accumulate {0}"),
  UNTYPED_EMPTY_ARRAY("42P18", 49817, "cannot determine type of empty array"),
  NOT_SUBSCRIPTABLE(
      "42804", 49818, "cannot subscript type {0} because it does not support subscripting"),
  SUBSCRIPT_TYPE("42804", 49819, "array subscript must have type integer"),
  ANY_NEEDS_ARRAY("42809", 49820, "op ANY/ALL (array) requires {0}"),
  ZERO_STEP("22023", 49821, "step size cannot equal zero"),
  MISPLACED_SET("0A000", 49822, "set-returning functions are not allowed in {0}"),
  SET_IN_AGGREGATE(
      "0A000", 49823, "{0} function calls cannot contain set-returning function calls"),
  SET_INSIDE_FROM_CALL("0A000", 49824, "set-returning functions must appear at top level of FROM"),
  DEFINITION_LIST("42601", 49825, "a column definition list is {0}"),
  RETURNED_ROW_DIFFERS(
      "42804", 49826, "function return row and query-specified return row do not match"),
  UNKNOWN_RECORD_FIELD("42703", 49827, "could not identify column \"{0}\" in record data type"),
  UNKNOWN_TYPE_FIELD("42703", 49828, "column \"{0}\" not found in data type {1}"),
  FIELD_OF_SCALAR(
      "42809", 49829, "column notation .{0} applied to type {1}, which is not a composite type"),
  NOT_COMPOSITE("42809", 49830, "type {0} is not composite"),
  RECORD_WIDTHS_DIFFER(
      "42804", 49833, "cannot compare record types with different numbers of columns"),
  ORDER_NOT_IN_ARGUMENTS(
      "42P10",
      49835,
      "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list"),
  ANONYMOUS_RECORD_INPUT("0A000", 49834, "input of anonymous composite types is not implemented");

  private final Wording wording;

  ArrayError(String sqlState, int number, String text) {
    this.wording = Wording.of(sqlState, number, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
