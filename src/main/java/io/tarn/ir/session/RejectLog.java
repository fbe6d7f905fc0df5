package io.tarn.ir.session;

import java.util.List;

/** The bad rows that LOG ERRORS has kept for each table. No rollback changes it. */
public interface RejectLog {
  /** One bad row. */
  record Entry(long millis, String file, long line, String error, String raw) {}

  /** Oldest first. */
  List<Entry> read(long table);

  void add(long table, List<Entry> entries);

  void clear(long table);
}
