package io.tarn.ir.error;

/** What can be wrong with the typed values and rows that a client and Tarn send each other. */
public enum ClientError implements Condition {
  UNKNOWN_WIRE_TYPE(Wording.of("22P03", 8009, 16, Reach.REQUEST, "The data type {0} is unknown.")),
  WIRE_DIGITS_INVALID(
      Wording.of(
          "22P03",
          8016,
          16,
          Reach.REQUEST,
          "A data type has an invalid precision ({0}) or scale ({1}).")),
  WIRE_VALUE_OUT_OF_RANGE(
      Wording.of(
          "22003",
          8023,
          16,
          Reach.STATEMENT,
          "The value {0} is not a valid instance of data type {1}.")),
  WIRE_VALUE_TOO_LONG(
      Wording.of(
          "22001",
          49750,
          16,
          Reach.STATEMENT,
          "A value of {0} bytes cannot be sent as a type that holds {1}.")),
  ROWS_NOT_AWAITED(
      Wording.of(
          "08P01",
          4022,
          16,
          Reach.REQUEST,
          "Bulk load data was sent, but no INSERT BULK came before it.")),
  NOT_A_TABLE_TYPE(
      Wording.of(
          "42804",
          8047,
          16,
          Reach.REQUEST,
          "Table-valued parameter {0} does not have a table type.")),
  UNKNOWN_SERVER_CURSOR(
      Wording.of(
          "34000",
          16909,
          16,
          Reach.STATEMENT,
          "{0}: The cursor identifier value provided ({1}) is not valid.")),
  CANNOT_OPEN_DATABASE(
      Wording.of(
          "3D000",
          4060,
          11,
          Reach.REQUEST,
          "Cannot open database \"{0}\" requested by the login. The login failed."));

  private final Wording wording;

  ClientError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
