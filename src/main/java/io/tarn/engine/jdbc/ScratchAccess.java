package io.tarn.engine.jdbc;

import io.tarn.ir.lake.FileLayout;
import java.util.List;

/** What an engine needs in order to read and write scratch tables exactly. */
public interface ScratchAccess {
  /** Statements for a new session, which a release that has no need of them may refuse. */
  List<String> settings(String quotedCatalog, FileLayout.Compression compression);

  /** Each row's position in its file, given the column that has Iceberg's reserved id for that. */
  String position(String column);

  /** A timestamp column whose files may count in other units than microseconds. */
  String looseTimestamp(String column);
}
