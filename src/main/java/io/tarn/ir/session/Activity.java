package io.tarn.ir.session;

import io.tarn.ir.error.Secrets;
import io.tarn.ir.schema.Database;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a connection is doing, as others see it.
 *
 * @param database null if the catalog of the one who looks lacks it
 * @param transaction the state of its transaction when its latest request ended
 * @param text of its running or latest request, which may hold secrets
 */
public record Activity(
    int id,
    Peer peer,
    @Nullable Database database,
    Settings settings,
    Instant connected,
    boolean isRunning,
    Requests.Status transaction,
    @Nullable Instant requestStart,
    @Nullable Instant requestEnd,
    String text) {
  private static final int LONGEST_SHOWN_TEXT = 4000;

  /** The start of the text, without its secrets. */
  public String shownText() {
    int end = Math.min(text.length(), LONGEST_SHOWN_TEXT);
    boolean splitsPair = end < text.length() && Character.isLowSurrogate(text.charAt(end));
    return Secrets.masked(text.substring(0, splitsPair ? end - 1 : end));
  }

  /** In the words of pg_stat_activity. */
  public String state() {
    return isRunning
        ? "active"
        : switch (transaction) {
          case IDLE -> "idle";
          case OPEN -> "idle in transaction";
          case FAILED -> "idle in transaction (aborted)";
        };
  }

  public String application() {
    return settings.variables().getOrDefault("application_name", "");
  }

  /** Null for the process that owns the home. */
  public @Nullable String host() {
    return peer.address() == null ? null : peer.address().getAddress().getHostAddress();
  }

  public @Nullable Long port() {
    return peer.address() == null ? null : Long.valueOf(peer.address().getPort());
  }
}
