package io.tarn.ir.error;

/**
 * An argument that one of PostgreSQL's functions of text, bytes, patterns or number formats
 * rejects.
 */
public enum TextError implements Condition {
  NUMBER_TEMPLATE_TWICE("42601", "cannot use \"{0}\" twice"),
  NUMBER_TEMPLATE_CLASH("42601", "cannot use {0} and {1} together"),
  NUMBER_TEMPLATE_POINTS("42601", "multiple decimal points"),
  NUMBER_TEMPLATE_AFTER_BRACKETS("42601", "\"{0}\" must be ahead of \"PR\""),
  NUMBER_TEMPLATE_AFTER_EXPONENT("42601", "\"EEEE\" must be the last pattern used"),
  NUMBER_TEMPLATE_EXPONENT("42601", "\"EEEE\" is incompatible with other formats"),
  NUMBER_TEMPLATE_ONLY_WRITES("0A000", "\"{0}\" not supported for input"),
  NUMBER_TEMPLATE_NO_DIGITS("22P02", "invalid input syntax for type numeric: \"{0}\""),
  NUMBER_TEMPLATE_OVERFLOW("22003", "numeric field overflow"),
  SUBSTRING_LENGTH("22011", "negative substring length not allowed"),
  FIELD_POSITION_ZERO("22023", "field position must not be zero"),
  POSITION_OVERFLOW("22003", "integer out of range"),
  LENGTH_TOO_LARGE("54000", "requested length too large"),
  CHARACTER_ZERO("54000", "null character not permitted"),
  CHARACTER_NEGATIVE("22023", "character number must be positive"),
  CHARACTER_CODE("54000", "requested character {0} for encoding: {1}"),
  BYTE_INDEX("2202E", "index {0} out of valid range, 0..{1}"),
  BIT_VALUE("22023", "new bit must be 0 or 1"),
  UNKNOWN_DIGEST("22023", "Cannot use \"{0}\": No such hash algorithm"),
  LEXEME_SYNTAX("42601", "{0} in tsvector: \"{1}\""),
  RANDOM_LENGTH("39000", "Length not in range"),
  UNKNOWN_BYTE_FORMAT("22023", "unrecognized encoding: \"{0}\""),

  BASE64_SYMBOL("22023", "invalid symbol \"{0}\" found while decoding base64 sequence"),
  BASE64_END("22023", "invalid base64 end sequence"),
  BASE64_PADDING("22023", "unexpected \"=\" while decoding base64 sequence"),

  ENCODING_NAME("22023", "invalid {0} encoding name \"{1}\""),
  ENCODED_BYTES("22021", "invalid byte sequence for encoding \"{0}\": {1}"),
  UNTRANSLATABLE(
      "22P05",
      "character with byte sequence {0} in encoding \"{1}\" has no equivalent in encoding \"{2}\""),
  UNICODE_ESCAPE("42601", "invalid Unicode {0}"),
  UNICODE_CODE_POINT("22023", "invalid Unicode code point: {0}"),
  NORMAL_FORM("22023", "invalid normalization form: {0}"),
  NOT_AN_IDENTIFIER("22023", "string is not a valid identifier: \"{0}\""),
  BYTE_SIZE("22023", "invalid size: \"{0}\""),
  VARIADIC_NOT_ARRAY("42804", "VARIADIC argument must be an array"),
  FORMAT_UNTERMINATED("22023", "unterminated format() type specifier"),
  FORMAT_SPECIFIER("22023", "unrecognized format() type specifier \"{0}\""),
  FORMAT_ARGUMENTS("22023", "too few arguments for format()"),
  FORMAT_ARGUMENT_ZERO("22023", "format specifies argument 0, but arguments are numbered from 1"),
  FORMAT_WIDTH_POSITION("22023", "width argument position must be ended by \"$\""),

  FORMAT_NUMBER("22003", "number is out of range"),
  FORMAT_NULL_IDENTIFIER("22004", "null values cannot be formatted as an SQL identifier"),
  ESCAPE_STRING("22025", "invalid escape string"),
  LIKE_ENDS_IN_ESCAPE("22025", "LIKE pattern must not end with escape character"),
  SIMILAR_SEPARATORS(
      "2200C",
      "SQL regular expression may not contain more than two escape-double-quote separators"),
  REGEX_SYNTAX("2201B", "invalid regular expression: {0}"),
  REGEX_OPTION("22023", "invalid regular expression option: \"{0}\""),
  REGEX_NOT_GLOBAL("22023", "{0}() does not support the \"global\" option"),
  REGEX_PARAMETER("22023", "invalid value for parameter \"{0}\": {1}");

  private final Wording wording;

  TextError(String sqlState, String text) {
    this.wording = Wording.of(sqlState, 49601, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
