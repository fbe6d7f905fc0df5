package io.tarn.ir.error;

/** Why a server refuses or ends a connection or a request. */
public enum ServerError implements Condition {
  LOGIN_FAILED(
      Wording.of("28P01", 18456, 14, Reach.UNCATCHABLE, "Login failed for user '{0}'.")
          .elsewhere("password authentication failed for user \"{0}\"")),
  TOO_MANY_FAILED_LOGINS(
      Wording.of(
          "28000",
          18486,
          14,
          Reach.UNCATCHABLE,
          "Too many logins as '{0}' from this address have failed. Try again in a few seconds.")),
  TLS_REQUIRED(
      Wording.of(
          "28000",
          17835,
          20,
          Reach.UNCATCHABLE,
          "This server accepts only encrypted connections.")),
  TOO_MANY_CONNECTIONS(
      Wording.of(
              "53300",
              17809,
              20,
              Reach.UNCATCHABLE,
              "Could not connect because the maximum number of '{0}' user connections has already been reached.")
          .elsewhere("sorry, too many clients already")),
  LOGIN_TIMED_OUT(
      Wording.of("57014", 49600, 20, Reach.UNCATCHABLE, "The login took too long.")
          .elsewhere("canceling authentication due to timeout")),
  STATEMENT_TIMED_OUT(
      Wording.of("57014", 49601, 16, Reach.UNCATCHABLE, "The request ran past its time limit.")
          .elsewhere("canceling statement due to statement timeout")),
  IDLE_IN_TRANSACTION(
      Wording.of(
              "25P03",
              49602,
              20,
              Reach.UNCATCHABLE,
              "The session was idle in a transaction for too long.")
          .elsewhere("terminating connection due to idle-in-transaction timeout")),
  CLIENT_LOST(Wording.of("08006", 49603, 20, Reach.UNCATCHABLE, "connection to client lost")),
  KILLED(
      Wording.of(
              "57P01",
              596,
              21,
              Reach.UNCATCHABLE,
              "Cannot continue the execution because the session is in the kill state.")
          .elsewhere("terminating connection due to administrator command")),
  HEAP_FULL(
      Wording.of(
          "53200",
          49606,
          20,
          Reach.UNCATCHABLE,
          "The session was ended, since the server's heap was nearly full and its request had taken most.")),
  SHUTTING_DOWN(
      Wording.of("57P01", 6005, 14, Reach.UNCATCHABLE, "SHUTDOWN is in progress.")
          .elsewhere("terminating connection due to administrator command")),
  TRANSACTION_LEFT_OPEN(
      Wording.of(
          "25001",
          49605,
          16,
          Reach.UNCATCHABLE,
          "The open transaction was rolled back, since it was never committed.")),
  PROTOCOL_VIOLATION(
      Wording.of(
              "08P01",
              4002,
              16,
              Reach.UNCATCHABLE,
              "The incoming protocol stream is incorrect: {0}.")
          .elsewhere("{0}")),
  FAULT(
      Wording.of(
          "XX000",
          49604,
          20,
          Reach.UNCATCHABLE,
          "This is a fault in Tarn itself; the server's log has more: {0}"));

  private final Wording wording;

  ServerError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
