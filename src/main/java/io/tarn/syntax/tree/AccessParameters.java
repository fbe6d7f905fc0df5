package io.tarn.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How ORACLE_LOADER cuts a file into records and fields.
 *
 * @param delimiter what ends a record; empty if that is any line end
 * @param charset Oracle's name for it
 * @param usual what holds for a field that no list describes
 * @param fields empty if they are the table's columns
 */
public record AccessParameters(
    String delimiter,
    String charset,
    boolean countsCharacters,
    int skipped,
    @Nullable File badFile,
    boolean missingAreNull,
    boolean rejectsAllNull,
    Field usual,
    List<Field> fields) {
  /** With no directory, it lies in the table's default one. */
  public record File(@Nullable String directory, String name) {}

  /**
   * One field.
   *
   * @param start from 1; 0 if it follows the field before
   * @param length its length, or with a terminator its greatest; 0 if that is not given
   * @param terminator empty for any white space
   * @param mask the format model of a date
   */
  public record Field(
      String name,
      int start,
      int length,
      @Nullable String terminator,
      @Nullable Enclosure enclosure,
      Trim trim,
      @Nullable String mask,
      @Nullable NullIf nullIf) {}

  public record Enclosure(String opening, String closing, boolean isOptional) {}

  /**
   * LDRTRIM trims a field of fixed length on the right, and one that lacks its optional enclosure
   * on the left.
   */
  public enum Trim {
    LDRTRIM,
    NOTRIM,
    LTRIM,
    RTRIM,
    LRTRIM
  }

  /** The value is empty for BLANKS. */
  public record NullIf(String field, String value) {}
}
