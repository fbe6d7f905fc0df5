package io.tarn.session;

import io.tarn.ir.error.SqlException;
import java.util.List;

/**
 * What stands between some scripts and Tarn.
 *
 * @param blockers the unsupported features, those that block the most routines first
 */
public record CheckReport(
    List<File> files, int routines, int routinesReady, List<Blocker> blockers) {
  /** One script, and its errors and the lines that it passes over, each of which has a position. */
  public record File(String name, List<SqlException> problems, List<SqlException> warnings) {}

  /** An unsupported feature, and the routines that use it or an object that does. */
  public record Blocker(String feature, int uses, List<String> routines) {}
}
