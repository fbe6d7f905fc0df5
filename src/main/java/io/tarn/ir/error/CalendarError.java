package io.tarn.ir.error;

/** A date, time or interval that PostgreSQL's rules reject, or a pattern for one. */
public enum CalendarError implements Condition {
  MOMENT_SYNTAX("22007", "invalid input syntax for type {0}: \"{1}\""),
  MOMENT_FIELD_RANGE("22008", "date/time field value out of range: \"{0}\""),
  INTERVAL_FIELD_RANGE("22015", "interval field value out of range: \"{0}\""),
  DISPLACEMENT_RANGE("22009", "time zone displacement out of range: \"{0}\""),
  MOMENT_RANGE("22008", "{0} out of range"),
  MOMENT_VALUE_RANGE("22008", "{0} out of range: {1}"),
  DATE_BEYOND_TIMESTAMPS("22008", "date out of range for timestamp"),
  INFINITE_DIFFERENCE("22008", "cannot subtract infinite {0}"),
  UNKNOWN_ZONE("22023", "time zone \"{0}\" not recognized"),
  UNSIGNED_ZONE("22023", "invalid input syntax for type numeric time zone: \"{0}\""),
  NUMERIC_ZONE_RANGE("22023", "numeric time zone \"{0}\" out of range"),
  TIMESTAMP_OF_NAN("22008", "timestamp cannot be NaN"),
  ZONE_WITH_DAYS("22023", "interval time zone \"{0}\" must not include months or days"),
  UNKNOWN_UNIT("22023", "unit \"{0}\" not recognized for type {1}"),
  UNSUITABLE_UNIT("0A000", "unit \"{0}\" not supported for type {1}"),
  STRIDE_WITH_MONTHS(
      "0A000", "timestamps cannot be binned into intervals containing months or years"),
  STRIDE_NOT_POSITIVE("22008", "stride must be greater than zero"),
  PATTERN_FOR_INTERVAL("22007", "invalid format specification for an interval value"),
  PATTERN_VALUE("22007", "invalid value \"{0}\" for \"{1}\""),
  PATTERN_VALUE_RANGE("22008", "value for \"{0}\" in source string is out of range"),
  PATTERN_SOURCE_SHORT("22007", "source string too short for \"{0}\" formatting field"),
  PATTERN_CONFLICT("22007", "conflicting values for \"{0}\" field in formatting string"),
  PATTERN_CONVENTIONS("22007", "invalid combination of date conventions"),
  PATTERN_HOUR("22007", "hour \"{0}\" is invalid for the 12-hour clock"),
  PATTERN_WITHOUT_YEAR("22007", "cannot calculate day of year without year information"),
  PATTERN_ONLY_WRITES("0A000", "formatting field \"{0}\" is only supported in to_char");

  private final Wording wording;

  CalendarError(String sqlState, String text) {
    this.wording = Wording.of(sqlState, 49600, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
