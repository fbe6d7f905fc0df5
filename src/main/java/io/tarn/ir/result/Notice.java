package io.tarn.ir.result;

import org.jspecify.annotations.Nullable;

/** A message with a level, such as PL/pgSQL's RAISE NOTICE sends. */
public record Notice(
    Level level, String sqlState, String text, @Nullable String detail, @Nullable String hint) {
  /** In rising order. INFO is last because no setting withholds it. */
  public enum Level {
    DEBUG,
    LOG,
    NOTICE,
    WARNING,
    INFO
  }

  public static Notice of(String text) {
    return new Notice(Level.NOTICE, "00000", text, null, null);
  }

  public static Notice warning(String sqlState, String text) {
    return new Notice(Level.WARNING, sqlState, text, null, null);
  }

  /** Whether it is sent to a client that has this value of {@code client_min_messages}. */
  public boolean reaches(String leastLevel) {
    Level least =
        switch (leastLevel) {
          case "log" -> Level.LOG;
          case "info", "notice" -> Level.NOTICE;
          case "warning" -> Level.WARNING;
          case "error", "fatal", "panic" -> Level.INFO;
          default -> Level.DEBUG;
        };
    return level.compareTo(least) >= 0;
  }

  /** The lines that people are shown. */
  public String shown() {
    return level
        + ":  "
        + text
        + (detail == null ? "" : "\nDETAIL:  " + detail)
        + (hint == null ? "" : "\nHINT:  " + hint);
  }
}
