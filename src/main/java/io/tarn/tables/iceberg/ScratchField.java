package io.tarn.tables.iceberg;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.type.Type;
import java.util.List;
import org.apache.iceberg.MetadataColumns;

/** A column of a scratch table, and where its values come from. */
public sealed interface ScratchField {
  Type type();

  /** The Parquet field with an id. */
  record ById(int id, Type type) implements ScratchField {}

  /** The Parquet field with exactly this name, in files whose fields have no ids. */
  record ByName(String name, Type type) implements ScratchField {}

  /** A number for each file, which Iceberg keeps as the file's partition. */
  record OfFile(List<Long> values) implements ScratchField {
    @Override
    public Type type() {
      return Type.Int.INT64;
    }
  }

  /** Each row's number in its file. Readers know it by the id that Iceberg reserves for it. */
  static ScratchField position() {
    return new ById(MetadataColumns.ROW_POSITION.fieldId(), Type.Int.INT64);
  }

  /** Whether Iceberg has a type for such values. */
  static boolean canHold(Type type) {
    try {
      var _ = IcebergTypes.ofColumn(type, 1);
      return !(type instanceof Type.TimestampWithOffset);
    } catch (SqlException _) {
      return false;
    }
  }
}
