package io.tarn.importer;

import com.google.common.collect.AbstractIterator;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.result.Errors;
import io.tarn.ir.result.Rows;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows travel as typed values, into a bulk load, and each side's digest is of their text. */
record SqlServerRows(
    Connection connection, String table, List<CatalogRow> columns, Consumer<String> report)
    implements TableRows {
  private static final int NANOS_IN_A_MICRO = 1000;

  /** The type in which a column's values are handed over, and how they are read. */
  private record Carrier(Type type, Getter getter) {}

  @FunctionalInterface
  private interface Getter {
    @Nullable Object get(ResultSet row, int column) throws SQLException;
  }

  private static Carrier as(Type type, Class<?> form) {
    return new Carrier(type, (row, column) -> row.getObject(column, form));
  }

  private static Carrier carrier(CatalogRow column) {
    return switch (column.text("type_name")) {
      case "bit" -> as(Type.Simple.BIT, Boolean.class);
      case "tinyint", "smallint", "int", "bigint" -> as(Type.Int.INT64, Long.class);
      case "decimal", "numeric", "money", "smallmoney" ->
          as(
              new Type.Decimal((int) column.number("precision"), (int) column.number("scale")),
              BigDecimal.class);
      case "real" -> as(Type.Simple.REAL, Float.class);
      case "float" -> as(Type.Simple.DOUBLE, Double.class);
      case "date" -> as(Type.Simple.DATE, LocalDate.class);
      case "time" -> as(new Type.Time(6), LocalTime.class);
      case "datetime", "smalldatetime", "datetime2" ->
          as(new Type.Timestamp(6), LocalDateTime.class);
      case "datetimeoffset" -> as(new Type.TimestampWithOffset(6), OffsetDateTime.class);
      case "char", "varchar", "text", "nchar", "nvarchar", "ntext", "sysname", "xml" ->
          new Carrier(Type.Text.nvarchar(Type.UNLIMITED), ResultSet::getString);
      case "binary", "varbinary", "image" -> new Carrier(Type.BYTES, ResultSet::getBytes);
      case "uniqueidentifier" ->
          new Carrier(
              Type.Simple.UUID,
              (row, place) ->
                  row.getString(place) instanceof String text ? UUID.fromString(text) : null);
      default ->
          throw GeneralError.UNSUPPORTED.error(
              "importing the " + column.text("type_name") + " values of " + column.quoted("name"));
    };
  }

  @Override
  public long count() throws SQLException {
    return CatalogRow.query(connection, "SELECT COUNT_BIG(*) AS n FROM " + table)
        .getFirst()
        .number("n");
  }

  private String query() {
    return columns.stream()
        .map(column -> column.quoted("name"))
        .collect(Collectors.joining(", ", "SELECT ", " FROM " + table));
  }

  @Override
  public Digest read(@Nullable Destination destination) throws SQLException {
    List<Carrier> carriers = columns.stream().map(SqlServerRows::carrier).toList();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query())) {
      Reading rows = new Reading(result, carriers);
      if (destination == null) {
        rows.forEachRemaining(_ -> {});
      } else {
        destination.run(
            columns.stream()
                .map(column -> column.quoted("name") + " " + SqlServerTables.systemType(column))
                .collect(
                    Collectors.joining(
                        ", ", "INSERT BULK " + table + " (", ") WITH (KEEP_NULLS)")));
        destination.load(carriers.stream().map(Carrier::type).toList(), rows);
      }
      if (rows.cutTimes > 0) {
        report.accept(
            "%,d times in %s lose their seventh digit, since Tarn keeps microseconds."
                .formatted(rows.cutTimes, table));
      }
      return rows.digest;
    }
  }

  private static final class Reading extends AbstractIterator<@Nullable Object[]> {
    private final ResultSet result;
    private final List<Carrier> carriers;
    private final Digest digest = new Digest();
    private long cutTimes;

    Reading(ResultSet result, List<Carrier> carriers) {
      this.result = result;
      this.carriers = carriers;
    }

    @Override
    protected @Nullable Object @Nullable [] computeNext() {
      try {
        if (!result.next()) {
          return endOfData();
        }
        @Nullable Object[] row = new Object[carriers.size()];
        for (int i = 0; i < row.length; i++) {
          Object value = carriers.get(i).getter().get(result, i + 1);
          row[i] =
              value instanceof Temporal time && time.isSupported(ChronoField.NANO_OF_SECOND)
                  ? inMicroseconds(time)
                  : value;
        }
        digest.add(hash(row));
        return row;
      } catch (SQLException e) {
        throw Import.failure(e);
      }
    }

    private Temporal inMicroseconds(Temporal time) {
      int nanos = time.get(ChronoField.NANO_OF_SECOND);
      cutTimes += nanos % NANOS_IN_A_MICRO == 0 ? 0 : 1;
      return time.with(ChronoField.NANO_OF_SECOND, nanos - nanos % NANOS_IN_A_MICRO);
    }
  }

  @Override
  public Digest readBack(Destination destination) {
    Digest digest = new Digest();
    destination.run(
        query(),
        new Errors() {
          @Override
          protected void row(List<Type.Field> fields, Rows rows) {
            digest.add(hash(rows.row(fields.size())));
          }
        });
    return digest;
  }

  private static long hash(@Nullable Object[] row) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (Object value : row) {
      String text = value == null ? "" : ValueText.of(value, Type.Simple.BIT);
      hasher.putInt(value == null ? -1 : text.length()).putUnencodedChars(text);
    }
    return hasher.hash().asLong();
  }
}
