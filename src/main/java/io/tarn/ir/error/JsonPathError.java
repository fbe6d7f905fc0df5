package io.tarn.ir.error;

/** What PostgreSQL says of a jsonpath, and of a document that does not fit one. */
public enum JsonPathError implements Condition {
  PATH_SYNTAX("42601", "syntax error {0} of jsonpath input"),
  PATH_EMPTY("22P02", "invalid input syntax for type jsonpath: \"{0}\""),
  PATH_WORD_PLACE("42601", "{0}"),
  PATH_VARIABLE("42704", "could not find jsonpath variable \"{0}\""),
  PATH_VARIABLES("22023", "\"vars\" argument is not an object"),
  PATH_NO_KEY("2203A", "JSON object does not contain key \"{0}\""),
  PATH_KEY_OF_OTHER("2203A", "jsonpath member accessor can only be applied to an object"),
  PATH_NEEDS_OBJECT("2203C", "jsonpath {0} can only be applied to an object"),
  PATH_NEEDS_ARRAY("22039", "jsonpath {0} can only be applied to an array"),
  PATH_SUBSCRIPT("22033", "jsonpath array subscript is {0}"),
  PATH_OPERAND("22038", "{0} operand of jsonpath operator {1} is not a single numeric value"),
  PATH_SIGN_OPERAND("2203B", "operand of unary jsonpath operator {0} is not a numeric value"),
  PATH_NEEDS_NUMBER("22036", "jsonpath item method .{0}() can only be applied to a {1} value"),
  PATH_DOUBLE(
      "22036",
      "{0} argument of jsonpath item method .double() is not a valid double precision number"),
  PATH_NEEDS_TRUTH("22038", "single boolean result is expected");

  private final Wording wording;

  JsonPathError(String sqlState, String text) {
    this.wording = Wording.of(sqlState, 49603, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
