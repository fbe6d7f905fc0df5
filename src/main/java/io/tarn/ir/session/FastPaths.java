package io.tarn.ir.session;

/** Whether code that runs often is compiled, and rows that are at hand bypass the engine. */
public enum FastPaths {
  ON,
  OFF,
  /** At the first chance, which tests use to reach them with small programs. */
  EAGER;

  /** How often something runs before it is compiled, after so many earlier attempts. */
  public long runsBefore(int usually, int attempts) {
    long first =
        switch (this) {
          case ON -> usually;
          case OFF -> Integer.MAX_VALUE + 1L;
          case EAGER -> 2;
        };
    return first << (2 * Math.min(attempts, 12));
  }
}
