package io.tarn.ir.result;

/**
 * The end of one of the client's own statements.
 *
 * @param command what kind of statement it was, such as {@code INSERT} or {@code CREATE TABLE}
 * @param rows how many it returned or changed; {@link #UNCOUNTED} for a kind that has no count
 */
public record Completion(String command, long rows) {
  public static final long UNCOUNTED = -1;

  public boolean isCounted() {
    return rows != UNCOUNTED;
  }
}
