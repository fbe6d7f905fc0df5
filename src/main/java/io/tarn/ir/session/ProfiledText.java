package io.tarn.ir.session;

import java.math.BigDecimal;
import java.util.List;

/**
 * A piece of code that ran under a profile.
 *
 * @param text without its secrets
 * @param lines those that ran, in order
 */
public record ProfiledText(
    String name, Kind kind, String dialect, int firstLine, String text, List<Line> lines) {
  /** Where the code came from. */
  public enum Kind {
    REQUEST,
    ROUTINE,
    DYNAMIC
  }

  /**
   * What one line took.
   *
   * @param ownMs without what it called
   * @param bytes of the lake's files that it opened
   */
  public record Line(
      int line,
      long executions,
      BigDecimal totalMs,
      BigDecimal ownMs,
      long rows,
      long engineExecutions,
      long bytes) {}
}
