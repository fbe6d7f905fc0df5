package io.tarn.ir.error;

/** A document, path or argument that PostgreSQL's functions of json and jsonb reject. */
public enum JsonError implements Condition {
  JSON_SYNTAX("22P02", "invalid input syntax for type json"),
  JSON_NUL("22P05", "unsupported Unicode escape sequence"),
  JSON_NUMBER_RANGE("22003", "value overflows numeric format"),
  JSON_WRONG_KIND("22023", "cannot {0}"),
  JSONB_CAST("22023", "cannot cast jsonb {0} to type {1}"),
  JSON_NULL_PATH_STEP("22004", "path element at position {0} is null"),
  JSON_STEP_NOT_INTEGER("22P02", "path element at position {0} is not an integer: \"{1}\""),
  JSON_STEP_RANGE("22023", "path element at position {0} is out of range: {1}"),
  JSON_NULL_SUBSCRIPT("22004", "jsonb subscript in assignment must not be null"),
  JSON_SLICE("42804", "jsonb subscript does not support slices"),
  JSON_SUBSCRIPT_TYPE("42804", "subscript type {0} is not supported"),
  JSON_NULL_TREATMENT(
      "22023",
      "null_value_treatment must be \"delete_key\", \"return_target\", \"use_json_null\", or \"raise_exception\""),
  JSON_NULL_VALUE("22004", "JSON value must not be null"),
  JSON_ODD_ARGUMENTS("22023", "argument list must have even number of elements"),
  JSON_NULL_ARGUMENT("22023", "argument {0} cannot be null"),
  JSONB_NULL_ARGUMENT("22023", "argument {0}: key must not be null"),
  NULL_OBJECT_KEY("22004", "null value not allowed for object key"),
  JSON_NULL_FIELD_NAME("22023", "field name must not be null"),
  JSON_KEY_TYPE("22023", "key value must be scalar, not array, composite, or json"),
  JSON_ARRAY_SHAPE("2202E", "{0}"),
  JSON_EXPECTED_ARRAY("22P02", "expected JSON array"),
  JSON_RAGGED_ARRAY("22P02", "malformed JSON array"),
  JSON_ROW_TYPE_UNKNOWN("0A000", "could not determine row type for result of {0}"),
  JSON_NEEDS_ROW("42804", "first argument of {0} must be a row type"),
  JSON_NOT_OBJECTS("22023", "argument of {0} must be an array of objects");

  private final Wording wording;

  JsonError(String sqlState, String text) {
    this.wording = Wording.of(sqlState, 49602, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
