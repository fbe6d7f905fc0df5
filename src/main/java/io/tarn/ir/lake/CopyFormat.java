package io.tarn.ir.lake;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One of the forms of PostgreSQL's COPY, which Greenplum's external tables share.
 *
 * @param delimiter one ASCII character; empty if a line is one field
 * @param quote one ASCII character in CSV, and otherwise empty
 * @param escape one ASCII character, or empty for none
 * @param charset Java's name for it
 * @param newline what ends a line; empty if the first line decides
 * @param fillsMissing whether the fields that a line lacks are NULL
 * @param tolerance null if the first bad row is an error
 */
public record CopyFormat(
    Kind kind,
    String delimiter,
    String nullText,
    String quote,
    String escape,
    Header header,
    Forced forced,
    String charset,
    String newline,
    boolean fillsMissing,
    @Nullable Tolerance tolerance) {
  /** How values are spelled. */
  public enum Kind {
    TEXT,
    CSV,
    BINARY
  }

  /** Whether the first line has the columns' names, and whether a reader checks them. */
  public enum Header {
    NONE,
    PRESENT,
    MATCHED
  }

  /** The places of the columns that FORCE_QUOTE, FORCE_NOT_NULL and FORCE_NULL name. */
  public record Forced(Set<Integer> quoted, Set<Integer> neverNull, Set<Integer> nullIfQuoted) {}

  /** SEGMENT REJECT LIMIT: reading fails once so many rows, or percent of them, are bad. */
  public record Tolerance(int limit, boolean percent, boolean logs) {}
}
