package io.tarn.ir.lake;

import io.tarn.ir.schema.DataSource;
import org.jspecify.annotations.Nullable;

/** How rows are laid out in files. */
public sealed interface FileLayout {
  /** The compression matters only when files are written. */
  record Parquet(Compression compression) implements FileLayout {}

  /**
   * Text with a row for each record.
   *
   * @param firstRow the line that each file is read from, counting from 1
   * @param lastRow the last record of each file that is read, counted in the same way
   * @param header whether the first line that is read names the columns
   * @param secondParser whether Synapse's parser 2.0 is meant, to which {@code ""} is not NULL
   * @param typeDefaults whether a missing value is zero, empty text or 1900-01-01
   * @param fullRows whether a row that lacks fields is bad; otherwise they are NULL
   * @param mayChange whether a file may change while it is read
   */
  record Delimited(
      TextFormat format,
      long firstRow,
      long lastRow,
      boolean header,
      boolean secondParser,
      boolean typeDefaults,
      boolean fullRows,
      boolean mayChange,
      Rejection rejection)
      implements FileLayout {
    public Delimited withHeader(long first, boolean named) {
      return new Delimited(
          format,
          first,
          lastRow,
          named,
          secondParser,
          typeDefaults,
          fullRows,
          mayChange,
          rejection);
    }

    public Delimited tolerating(Rejection rejected, boolean changes) {
      return new Delimited(
          format,
          firstRow,
          lastRow,
          header,
          secondParser,
          typeDefaults,
          fullRows,
          changes,
          rejected);
    }
  }

  /**
   * One of the forms of PostgreSQL's COPY.
   *
   * @param relation the name of the table for which it is read, which errors give
   * @param table that table's id, under which bad rows are logged
   */
  record Copied(CopyFormat format, String relation, long table) implements FileLayout {}

  /**
   * Records that name their own fields.
   *
   * @param text how delimited files are spelled; the first row that is read names the fields
   * @param unwrapsSplunk whether events are taken out of the objects in which Splunk exports them
   */
  record Records(Syntax syntax, @Nullable Delimited text, boolean unwrapsSplunk, boolean mayChange)
      implements FileLayout {}

  /** How records are written. */
  enum Syntax {
    JSON,
    KEY_VALUE,
    DELIMITED,
    PARQUET
  }

  /** Each file is one value: text in this character set, or its bytes if there is none. */
  record Whole(@Nullable String charset) implements FileLayout {}

  /**
   * What becomes of rows with a bad value.
   *
   * @param most how many may be left out before the statement fails
   * @param source what the folder is relative to; null for the source of the files
   * @param folder where they are written; null for nowhere
   */
  record Rejection(long most, @Nullable DataSource source, @Nullable String folder) {
    public static final Rejection NONE = new Rejection(0, null, null);
  }

  /** How a file's bytes are packed. */
  enum Compression {
    NONE,
    SNAPPY,
    GZIP
  }

  /**
   * The Parquet files that a table's log lists: now, or at a version or a time since 1970.
   *
   * @param partitionZone that of the Delta partition values which name none
   */
  record Versioned(
      TableFormat format,
      @Nullable Long version,
      @Nullable Long timeMillis,
      @Nullable String partitionZone)
      implements FileLayout {}

  /** A kind of log. */
  enum TableFormat {
    DELTA,
    ICEBERG
  }
}
