package io.tarn.session;

/** What could be typed next, as it must be spelled. */
public record Candidate(String text, Kind kind) {
  /** What it names. */
  public enum Kind {
    COLUMN,
    /** Of an open table's records. */
    FIELD,
    TABLE,
    ROUTINE,
    SCHEMA,
    KEYWORD,
    FUNCTION
  }
}
