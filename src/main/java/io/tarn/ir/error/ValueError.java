package io.tarn.ir.error;

/** What PostgreSQL says of types, and of the values that they cannot hold. */
public enum ValueError implements Condition {
  INPUT_SYNTAX("22P02", "invalid input syntax for type {0}: \"{1}\""),
  INPUT_RANGE("22003", "value \"{1}\" is out of range for type {0}"),
  FLOAT_INPUT_RANGE("22003", "\"{1}\" is out of range for type {0}"),
  BYTES_SYNTAX("22P02", "invalid input syntax for type bytea"),
  HEX_DIGIT("22023", "invalid hexadecimal digit: \"{0}\""),
  HEX_LENGTH("22023", "invalid hexadecimal data: odd number of digits"),
  ENUM_INPUT("22P02", "invalid input value for enum {0}: \"{1}\""),
  BAD_LABEL("42602", "invalid enum label \"{0}\""),
  DOMAIN_NULL("23502", "domain {0} does not allow null values"),
  DOMAIN_CHECK("23514", "value for domain {0} violates check constraint \"{1}\""),
  DOMAIN_HAS_NULLS("23502", "column \"{0}\" of table \"{1}\" contains null values"),
  DOMAIN_HAS_OFFENDERS(
      "23514", "column \"{0}\" of table \"{1}\" contains values that violate the new constraint"),
  RANGE_SYNTAX("22P02", "malformed range literal: \"{0}\""),
  RANGE_FLAGS("42601", "invalid range bound flags"),
  RANGE_BOUNDS("22000", "{0}"),
  HOST_BITS("22P02", "invalid cidr value: \"{0}\""),
  BIT_DIGIT("22P02", "\"{0}\" is not a valid {1} digit"),
  BITS_LENGTH("22026", "{0}"),
  BITS_TOO_LONG("22001", "bit string too long for type bit varying({0})"),
  BIT_INDEX("2202E", "bit index {0} out of valid range (0..{1})"),
  TYPE_RANGE("22003", "{0} out of range"),
  FLOAT_RANGE("22003", "value out of range: {0}"),
  OPERAND_RANGE("22003", "input is out of range"),
  NUMERIC_FIELD_OVERFLOW("22003", "numeric field overflow"),
  NUMERIC_FORMAT_OVERFLOW("22003", "value overflows numeric format"),
  NEGATIVE_FACTORIAL("22003", "factorial of a negative number is undefined"),
  LOGARITHM_DOMAIN("2201E", "cannot take logarithm of {0}"),
  POWER_DOMAIN("2201F", "{0}"),
  BUCKET_ARGUMENT("2201G", "{0}"),
  PARAMETER_RANGE("22023", "{0}"),
  TILE_ARGUMENT("22014", "argument of ntile must be greater than zero"),
  NTH_ARGUMENT("22016", "argument of nth_value must be greater than zero"),
  PERCENTILE_RANGE("22003", "percentile value {0} is not between 0 and 1"),
  TEXT_TOO_LONG("22001", "value too long for type {0}"),
  MODIFIER_NOT_ALLOWED("42601", "type modifier is not allowed for type \"{0}\""),
  CANNOT_CAST("42846", "cannot cast type {0} to {1}"),
  CANNOT_COERCE("42804", "a value of type {0} stands where type {1} is needed"),
  TYPES_UNMATCHED("42804", "types {0} and {1} cannot be matched"),
  NO_SUCH_OPERATOR("42883", "operator does not exist: {0}"),
  NO_MATCHING_CALL("42883", "{0} does not exist"),
  NO_SUCH_COMPARISON("42883", "could not identify an {0} operator for type {1}"),
  OPERATOR_NOT_UNIQUE("42725", "operator is not unique: {0}"),
  CALL_NOT_UNIQUE("42725", "{0} is not unique"),
  POLYMORPHIC_UNKNOWN(
      "42804", "could not determine polymorphic type because input has type unknown"),
  WRONG_CALL_FORM("42809", "{0}"),
  NO_SUCH_COLLATION("42704", "collation \"{0}\" for encoding \"UTF8\" does not exist"),
  NOT_COLLATABLE("42804", "collations are not supported by type {0}");

  private static final int NUMBER = 49_020;

  private final Wording wording;

  ValueError(String sqlState, String text) {
    this.wording = Wording.of(sqlState, NUMBER, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
