package io.tarn.ir.error;

/** A value that an operation cannot take or give. */
public enum DataError implements Condition {
  DIVIDE_BY_ZERO(
      Wording.of("22012", 8134, 16, Reach.STATEMENT, "Divide by zero error encountered.")
          .elsewhere("Division by zero.")
          .inPostgres("division by zero")),
  INTEGER_OVERFLOW(
      Wording.of(
          "22003",
          220,
          16,
          Reach.STATEMENT,
          "Arithmetic overflow error for data type {0}, value = {1}.")),
  FLOAT_OVERFLOW(
      Wording.of(
          "22003",
          232,
          16,
          Reach.TRANSACTION,
          "Arithmetic overflow error for type {0}, value = {1}.")),
  MONEY_TEXT_OVERFLOW(
      Wording.of(
          "22003",
          234,
          16,
          Reach.TRANSACTION,
          "There is insufficient result space to convert a money value to {0}.")),
  TEXT_OVERFLOWS_INT(
      Wording.of(
          "22003",
          248,
          16,
          Reach.TRANSACTION,
          "The conversion of the {0} value '{1}' overflowed an int column.")),
  TEXT_OVERFLOWS_SMALL_INT(
      Wording.of(
          "22003",
          244,
          16,
          Reach.TRANSACTION,
          "The conversion of the {0} value '{1}' overflowed an {2} column. Use a larger integer column.")),
  BAD_VALUE_TEXT(
      Wording.of(
              "22018",
              245,
              16,
              Reach.TRANSACTION,
              "Conversion failed when converting the {0} value '{1}' to data type {2}.")
          .elsewhere("Cannot convert '{1}' to {2}.")),
  CONVERSION_FAILED(
      Wording.of("22018", 8114, 16, Reach.TRANSACTION, "Error converting data type {0} to {1}.")),
  BAD_MONEY_TEXT(
      Wording.of(
          "22018",
          235,
          16,
          Reach.TRANSACTION,
          "Cannot convert a char value to money. The char value has incorrect syntax.")),
  BAD_SMALL_MONEY_TEXT(
      Wording.of(
          "22018",
          293,
          16,
          Reach.TRANSACTION,
          "Cannot convert char value to smallmoney. The char value has incorrect syntax.")),
  BAD_DATE_TEXT(
      Wording.of(
          "22007",
          241,
          16,
          Reach.TRANSACTION,
          "Conversion failed when converting date and/or time from character string.")),
  BAD_SMALL_DATETIME_TEXT(
      Wording.of(
          "22007",
          295,
          16,
          Reach.TRANSACTION,
          "Conversion failed when converting character string to smalldatetime data type.")),
  BAD_DATE_BYTES(
      Wording.of(
          "22007",
          210,
          16,
          Reach.TRANSACTION,
          "Conversion failed when converting datetime from binary/varbinary string.")),
  DATE_OUT_OF_RANGE(
      Wording.of(
          "22008",
          242,
          16,
          Reach.STATEMENT,
          "The conversion of a {0} data type to a {1} data type resulted in an out-of-range value.")),
  BAD_DATE_STYLE(
      Wording.of(
          "22023",
          281,
          16,
          Reach.STATEMENT,
          "{0} is not a valid style number when converting from {1} to a character string.")),
  BAD_STYLE(
      Wording.of(
          "22023",
          9809,
          16,
          Reach.STATEMENT,
          "The style {0} is not supported for conversions from {1} to {2}.")),
  BAD_UUID_TEXT(
      Wording.of(
          "22018",
          8169,
          16,
          Reach.TRANSACTION,
          "Conversion failed when converting from a character string to uniqueidentifier.")),
  UUID_TEXT_OVERFLOW(
      Wording.of(
          "22001",
          8170,
          16,
          Reach.STATEMENT,
          "Insufficient result space to convert uniqueidentifier value to char.")),
  TRUNCATION(
      Wording.of("22001", 8152, 16, Reach.STATEMENT, "String or binary data would be truncated.")),
  JOINED_TEXT_TOO_LONG(
      Wording.of(
          "22001",
          9829,
          16,
          Reach.STATEMENT,
          "STRING_AGG aggregation result exceeded the limit of 8000 bytes. Use LOB types to avoid result truncation.")),
  BAD_TILE_COUNT(
      Wording.of(
          "22014",
          4116,
          15,
          Reach.STATEMENT,
          "The function 'ntile' takes only a positive int or bigint expression as its input.")),
  NEGATIVE_ROW_OFFSET(
      Wording.of(
          "22023",
          8730,
          16,
          Reach.STATEMENT,
          "Offset parameter for Lag and Lead functions cannot be a negative value.")),
  BAD_PERCENTILE(
      Wording.of(
          "22003",
          8727,
          16,
          Reach.STATEMENT,
          "Input parameter of percentile function is outside of range [0, 1].")),
  BAD_LIKE_ESCAPE(
      Wording.of(
          "22019",
          506,
          16,
          Reach.STATEMENT,
          "The invalid escape character \"{0}\" was specified in a LIKE predicate.")),
  BAD_MATCH_PATTERN(
      Wording.of("2201B", 49310, 16, Reach.STATEMENT, "Invalid regular expression: '{0}'.")),
  OVERFLOW(
      Wording.of(
              "22003",
              8115,
              16,
              Reach.STATEMENT,
              "Arithmetic overflow error converting {0} to data type {1}.")
          .inPostgres("{2} out of range"));

  private final Wording wording;

  DataError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
