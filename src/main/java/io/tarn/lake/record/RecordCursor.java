package io.tarn.lake.record;

import org.jspecify.annotations.Nullable;

/** The records of one file, in order. */
public interface RecordCursor extends AutoCloseable {
  /** Null at the end. The record is good until the next call. */
  @Nullable JsonRecord next();

  /** The line on which the last record starts, from 1. It may be slow to find. */
  long line();

  @Override
  void close();
}
