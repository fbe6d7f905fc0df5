package io.tarn.ir.error;

/** What PostgreSQL says of the messages and values that its clients send. */
public enum WireError implements Condition {
  BAD_CLIENT_BYTES("22021", "invalid byte sequence for encoding \"UTF8\""),
  BAD_BINARY("22P03", "incorrect binary data format for type {0}"),
  BINARY_TYPE_MISMATCH("42804", "binary data has the type {0} instead of the expected {1}"),
  BAD_FORMAT_CODE("22023", "unsupported format code: {0}"),
  UNKNOWN_WIRE_PORTAL("34000", "portal \"{0}\" does not exist"),
  PORTAL_EXISTS("42P03", "cursor \"{0}\" already exists"),
  COPY_ABANDONED("57014", "COPY from stdin failed: {0}"),
  NO_USER_NAME("28000", "no PostgreSQL user name specified in startup packet"),
  NO_DATABASE_TO_OPEN("3D000", "database \"{0}\" does not exist"),
  BAD_STARTUP_OPTION("42601", "invalid command-line argument for server process: {0}");

  private static final int NUMBER = 49_610;

  private final Wording wording;

  WireError(String sqlState, String text) {
    this.wording = Wording.of(sqlState, NUMBER, 16, Reach.STATEMENT, text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
