package io.tarn.server;

import java.time.Duration;

/**
 * What a server allows its clients. A time of zero has no end.
 *
 * @param connections how many may be logged in at once
 * @param messageBytes the largest message that a client may send once it is logged in
 * @param login from connecting to being logged in
 * @param statement from a request's start to its last row
 * @param send how long a client may leave its results unread
 * @param idleTransaction how long a client may be silent while it has a transaction open
 * @param guess how long each wrong password holds up a client that keeps guessing
 */
public record ServerLimits(
    int connections,
    int messageBytes,
    Duration login,
    Duration statement,
    Duration send,
    Duration idleTransaction,
    Duration guess) {
  public static final ServerLimits DEFAULT =
      new ServerLimits(
          500,
          256 << 20,
          Duration.ofSeconds(30),
          Duration.ZERO,
          Duration.ofMinutes(10),
          Duration.ZERO,
          Duration.ofSeconds(1));

  public static final ServerLimits NONE =
      new ServerLimits(
          Integer.MAX_VALUE,
          Integer.MAX_VALUE,
          Duration.ZERO,
          Duration.ZERO,
          Duration.ZERO,
          Duration.ZERO,
          Duration.ZERO);

  /** The largest message that a client may send before it is logged in. */
  public static final int LOGIN_MESSAGE_BYTES = 1 << 17;
}
