package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement about the lake's files. These are spelled alike in every dialect. */
public sealed interface LakeDdl extends Statement {
  enum Kind {
    DATA_SOURCE,
    FILE_FORMAT,
    SCOPED_CREDENTIAL,
    SERVER_CREDENTIAL,
    MASTER_KEY,
    EXTERNAL_TABLE
  }

  /**
   * Creates or alters an object that is only a name and options: any kind but an external table. A
   * master key has an empty name, and perhaps the option {@code password}.
   */
  record Define(Kind kind, String name, Creation creation, List<Option> options, Position position)
      implements LakeDdl {}

  record CreateExternalTable(
      Name name,
      Creation creation,
      List<ColumnDefinition> columns,
      List<String> partitionBy,
      List<Option> options,
      Position position)
      implements LakeDdl {}

  /** CETAS. */
  record CreateExternalTableAs(
      Name name,
      Creation creation,
      List<String> columns,
      List<String> partitionBy,
      List<Option> options,
      Query query,
      Position position)
      implements LakeDdl {}

  record Drop(Kind kind, Name name, boolean ifExists, boolean purge, Position position)
      implements LakeDdl {}

  record BulkInsert(Name table, String path, List<Option> options, Position position)
      implements LakeDdl {}

  /** INSERT BULK, which says where the rows of the client's next message go. */
  record InsertBulk(Name table, List<Name> columns, List<Option> options, Position position)
      implements LakeDdl {}

  record CopyInto(
      Name table, List<Target> columns, List<String> paths, List<Option> options, Position position)
      implements LakeDdl {
    /** A column to load, with the value for a missing field and the field's number. */
    public record Target(String name, @Nullable Expression defaultValue, @Nullable Integer field) {}
  }
}
