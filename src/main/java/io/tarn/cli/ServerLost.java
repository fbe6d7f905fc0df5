package io.tarn.cli;

/** The server to which a command is attached has ended its session, or cannot be reached. */
@SuppressWarnings("serial")
final class ServerLost extends RuntimeException {
  ServerLost(String reason) {
    super("the session in this home's server has ended: " + reason);
  }
}
