package io.tarn.tables.iceberg;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * How a column lies in Parquet. A type that Iceberg lacks is widened, and the metastore keeps the
 * declared one.
 */
public record StoredColumn(TableColumn column) {
  /** Added to a column's id, it gives the id of the field that keeps its offset from UTC. */
  static final int COMPANION_IDS = 1_000_000;

  private static final ScalarFunction OFFSET_MINUTES =
      ScalarFunction.of(
          "stored_offset",
          values -> ((OffsetDateTime) values[0]).getOffset().getTotalSeconds() / 60L);

  private static final ScalarFunction AT_OFFSET =
      ScalarFunction.of(
          "stored_instant",
          values ->
              ((LocalDateTime) values[0])
                  .atOffset(ZoneOffset.UTC)
                  .withOffsetSameInstant(
                      ZoneOffset.ofTotalSeconds(60 * ((Long) values[1]).intValue())));

  /** A field of a data file, with its values' type in Tarn. */
  record Field(int id, String name, Type type, boolean nullable) {}

  /** Refuses a table that cannot be stored. */
  public static void check(Table table) {
    table.columns().forEach(column -> IcebergTypes.ofColumn(column.type(), column.id()));
    Set<String> names = new HashSet<>();
    for (Field field : fieldsOf(table)) {
      if (!names.add(field.name())) {
        throw GeneralError.UNSUPPORTED.error(
            "a column named "
                + field.name()
                + ", which is where another column's offsets are stored");
      }
    }
    TableSchema.partitionSpec(table, TableSchema.of(table), List.of());
  }

  /** Whether files that were written for one type can be read as another. */
  public static boolean isSameInFiles(Type before, Type after) {
    return before.equals(after)
        || (before instanceof Type.Enumeration && after instanceof Type.Enumeration)
        || (before instanceof Type.Array(Type one, _)
            && after instanceof Type.Array(Type other, _)
            && isSameInFiles(one, other))
        || (before instanceof Type.Text && after instanceof Type.Text)
        || (before instanceof Type.Binary && after instanceof Type.Binary);
  }

  static List<Field> fieldsOf(Table table) {
    return table.columns().stream()
        .flatMap(column -> new StoredColumn(column).fields().stream())
        .toList();
  }

  private boolean hasOffset() {
    return column.type() instanceof Type.TimestampWithOffset;
  }

  List<Field> fields() {
    Field value = new Field(column.id(), column.name(), column.type(), column.nullable());
    return hasOffset()
        ? List.of(
            value,
            new Field(
                column.id() + COMPANION_IDS,
                column.name() + "__offset_minutes",
                Type.Int.INT32,
                true))
        : List.of(value);
  }

  /** The values of the fields, given the column's. */
  List<Expr> toFields(Expr value) {
    return hasOffset()
        ? List.of(value, OFFSET_MINUTES.call(Type.Int.INT32, value))
        : List.of(value);
  }

  /** New columns that receive the fields. */
  List<Column> columnsToRead() {
    return hasOffset()
        ? List.of(Column.fresh("", new Type.Timestamp(6)), Column.fresh("", Type.Int.INT32))
        : List.of(Column.fresh(column.name(), column.type()));
  }

  /** The column's value. Other programs write no offsets, so a missing one is zero. */
  Computed fromFields(List<Column> fields) {
    if (!hasOffset()) {
      return new Computed(fields.getFirst(), fields.getFirst());
    }
    Expr offset = new Expr.Coalesce(List.of(fields.getLast(), Expr.integer(0)), Type.Int.INT32);
    return Computed.fresh(column.name(), AT_OFFSET.call(column.type(), fields.getFirst(), offset));
  }
}
