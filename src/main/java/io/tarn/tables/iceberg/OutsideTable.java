package io.tarn.tables.iceberg;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The definition of an Iceberg table that another program made. */
public record OutsideTable(List<TableColumn> columns, List<Table.Partition> partitioning) {
  /** Null unless Tarn can both read and write the table as it does its own. */
  public static @Nullable OutsideTable read(Locations locations, String location) {
    TableMetadata metadata;
    try {
      metadata = TableHistory.read(locations, 0, location).metadata();
    } catch (SqlException _) {
      // A table that is out of reach must not keep the home from opening.
      return null;
    }
    // Files that lack field ids need a name mapping, which Tarn's tables do not follow.
    if (metadata.formatVersion() != 2
        || metadata.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
      return null;
    }
    List<TableColumn> columns = new ArrayList<>();
    for (Types.NestedField field : metadata.schema().columns()) {
      if (!(column(field) instanceof TableColumn column)) {
        return null;
      }
      columns.add(column.withNullable(field.isOptional()));
    }
    return new OutsideTable(
        columns,
        metadata.spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .map(field -> new Table.Partition(field.sourceId(), field.transform().toString()))
            .toList());
  }

  private static @Nullable TableColumn column(Types.NestedField field) {
    Type type = type(field.type());
    return type == null ? null : TableColumn.plain(field.fieldId(), field.name(), type, "");
  }

  private static @Nullable Type type(org.apache.iceberg.types.Type stored) {
    return switch (stored) {
      case Types.BooleanType _ -> Type.Simple.BOOLEAN;
      case Types.IntegerType _ -> Type.Int.INT32;
      case Types.LongType _ -> Type.Int.INT64;
      case Types.FloatType _ -> Type.Simple.REAL;
      case Types.DoubleType _ -> Type.Simple.DOUBLE;
      case Types.DecimalType decimal -> new Type.Decimal(decimal.precision(), decimal.scale());
      case Types.StringType _ -> Type.STRING;
      case Types.BinaryType _ -> new Type.Binary(Type.UNLIMITED, false);
      case Types.UUIDType _ -> Type.Simple.UUID;
      case Types.DateType _ -> Type.Simple.DATE;
      case Types.TimeType _ -> new Type.Time(6);
      case Types.TimestampType time ->
          time.shouldAdjustToUTC() ? new Type.Instant(6) : new Type.Timestamp(6);
      default -> null;
    };
  }

  /** Whether a table's definition says nothing that its Iceberg metadata could not. */
  public static boolean isPlain(Table table) {
    return table.constraints().isEmpty()
        && table.facets().isEmpty()
        && table.columns().stream().allMatch(column -> column.declaredType().isEmpty());
  }

  public Table as(Identity identity) {
    return new Table(identity, Table.Kind.STORED, columns, List.of(), partitioning);
  }
}
