package io.tarn.ir.error;

/** A login that cannot be made, changed or dropped, or a session that cannot be ended. */
public enum LoginError implements Condition {
  LOGIN_EXISTS(
      "42710", 15025, "The server principal '{0}' already exists.", "role \"{0}\" already exists"),
  UNKNOWN_LOGIN(
      "42704",
      15151,
      "Cannot {1} the login '{0}', because it does not exist or you do not have permission.",
      "role \"{0}\" does not exist"),
  WRONG_OLD_PASSWORD(
      "28P01",
      15151,
      "Cannot alter the login '{0}', because it does not exist or you do not have permission.",
      "the old password of \"{0}\" is wrong"),
  LOGIN_IN_USE(
      "55006",
      15434,
      "Could not drop login '{0}' as the user is currently logged in.",
      "role \"{0}\" is logged in, and cannot be dropped"),
  SPECIAL_LOGIN(
      "2BP01",
      15405,
      "Cannot use the special principal '{0}'.",
      "role \"{0}\" is required by the database system"),
  KILLS_ITSELF(
      "55006",
      6104,
      "Cannot use KILL to kill your own process.",
      "KILL cannot end its own session"),
  MAY_NOT_KILL(
      "42501",
      6102,
      "User does not have permission to use the KILL statement.",
      "permission denied to end a session"),
  UNKNOWN_SESSION(
      "42704", 6106, "Process ID {0} is not an active process ID.", "there is no session {0}");

  private final Wording wording;

  LoginError(String sqlState, int number, String tsqlText, String text) {
    this.wording = Wording.of(sqlState, number, 16, Reach.STATEMENT, tsqlText).elsewhere(text);
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
