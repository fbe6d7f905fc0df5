package io.tarn.engine.duckdb;

import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** The values of one column of a row group, in Parquet's plain encoding or with a dictionary. */
final class StagedColumn {
  private static final int DIGITS_IN_LONG = 18;

  private final Carrier carrier;
  private final Form form;
  private final SchemaElement schema;
  private final BitSet nulls = new BitSet();
  private ByteBuffer values = ByteBuffer.allocate(1 << 12).order(ByteOrder.LITTLE_ENDIAN);

  /** Null once there are too many texts for one. Until then {@link #values} holds its entries. */
  private @Nullable StagedDictionary dictionary = new StagedDictionary();

  private int repeatedBytes;

  private enum Form {
    TRUTH,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DAY,
    MICROSECONDS,
    SHORT_DECIMAL,
    LONG_DECIMAL,
    TEXT,
    BYTES
  }

  /** DuckDB casts what it reads to the type that it is asked for, so few forms are needed. */
  StagedColumn(Type type, int fieldId) {
    carrier = Carrier.of(type);
    schema =
        new SchemaElement("c" + fieldId)
            .setField_id(fieldId)
            .setRepetition_type(FieldRepetitionType.OPTIONAL);
    form =
        switch (Sql.type(type)) {
          case "BOOLEAN" -> stored(Form.TRUTH, "INT32", null);
          case "UTINYINT", "TINYINT", "SMALLINT", "INTEGER" -> stored(Form.INT, "INT32", null);
          case "BIGINT" -> stored(Form.LONG, "INT64", null);
          case "FLOAT" -> stored(Form.FLOAT, "FLOAT", null);
          case "DOUBLE" -> stored(Form.DOUBLE, "DOUBLE", null);
          case "DATE" -> stored(Form.DAY, "INT32", ConvertedType.DATE);
          case "TIME" -> stored(Form.MICROSECONDS, "INT64", ConvertedType.TIME_MICROS);
          case "TIMESTAMP" -> stored(Form.MICROSECONDS, "INT64", ConvertedType.TIMESTAMP_MICROS);
          case "VARCHAR", "UUID" -> stored(Form.TEXT, "BYTE_ARRAY", ConvertedType.UTF8);
          case "BLOB" -> stored(Form.BYTES, "BYTE_ARRAY", null);
          default -> decimal((Type.Decimal) carrier.vector);
        };
  }

  private Form decimal(Type.Decimal type) {
    schema.setPrecision(type.precision()).setScale(type.scale());
    return type.precision() <= DIGITS_IN_LONG
        ? stored(Form.SHORT_DECIMAL, "INT64", ConvertedType.DECIMAL)
        : stored(Form.LONG_DECIMAL, "BYTE_ARRAY", ConvertedType.DECIMAL);
  }

  private Form stored(Form chosen, String physical, @Nullable ConvertedType meaning) {
    schema.setType(org.apache.parquet.format.Type.valueOf(physical)).setConverted_type(meaning);
    return chosen;
  }

  SchemaElement schema() {
    return schema;
  }

  /** About what the values would take if they were plain, as they may yet become. */
  int bytes() {
    return values.position() + (dictionary == null ? 0 : repeatedBytes);
  }

  void add(int row, @Nullable Object value) {
    if (value == null) {
      nulls.set(row);
      return;
    }
    makeRoom(Long.BYTES);
    switch (form) {
      case TRUTH -> values.putInt((Boolean) value ? 1 : 0);
      case INT -> values.putInt(((Long) value).intValue());
      case LONG -> values.putLong((Long) value);
      case FLOAT -> values.putFloat((Float) value);
      case DOUBLE -> values.putDouble((Double) value);
      case DAY -> values.putInt((int) ((LocalDate) carrier.carried(value)).toEpochDay());
      case MICROSECONDS -> values.putLong((Long) carrier.carried(value));
      case SHORT_DECIMAL ->
          values.putLong(((BigDecimal) value).scaleByPowerOfTen(schema.getScale()).longValue());
      case LONG_DECIMAL -> addBytes(unscaled(carrier.carried(value)).toByteArray());
      case TEXT -> addText((String) carrier.carried(value));
      case BYTES -> addBytes((byte[]) value);
    }
  }

  private void addText(String text) {
    if (dictionary != null) {
      int before = dictionary.entries().size();
      if (!dictionary.add(text)) {
        values.clear();
        dictionary.values().forEach(earlier -> addBytes(earlier.getBytes(StandardCharsets.UTF_8)));
        dictionary = null;
      } else if (dictionary.entries().size() == before) {
        repeatedBytes += text.length();
        return;
      }
    }
    addBytes(text.getBytes(StandardCharsets.UTF_8));
  }

  /** How many entries the column's dictionary has; 0 if its values are plain. */
  int entries() {
    return dictionary == null ? 0 : dictionary.entries().size();
  }

  ByteBuffer plainValues() {
    return values.duplicate().flip();
  }

  /** Writes the header of a run of packed groups of eight. */
  static ByteBuffer startRun(ByteBuffer page, int groups) {
    int header = groups << 1 | 1;
    for (; header >= 0x80; header >>>= 7) {
      page.put((byte) (header | 0x80));
    }
    return page.put((byte) header);
  }

  private BigInteger unscaled(Object number) {
    return ((BigDecimal) number).setScale(schema.getScale()).unscaledValue();
  }

  private void addBytes(byte[] bytes) {
    makeRoom(Integer.BYTES + bytes.length);
    values.putInt(bytes.length).put(bytes);
  }

  private void makeRoom(int bytes) {
    if (values.remaining() < bytes) {
      int needed = Math.addExact(values.position(), bytes);
      values =
          ByteBuffer.allocate(Math.max(needed, 2 * needed))
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(values.flip());
    }
  }

  /**
   * The two parts of a page: which rows have a value, as one run of packed bits, and the values.
   */
  List<ByteBuffer> page(int rows) {
    int groups = Math.ceilDiv(rows, Byte.SIZE);
    ByteBuffer levels =
        ByteBuffer.allocate(2 * Integer.BYTES + 1 + groups)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(0);
    BitSet present = (BitSet) nulls.clone();
    present.flip(0, rows);
    startRun(levels, groups).put(Arrays.copyOf(present.toByteArray(), groups));
    return List.of(
        levels.putInt(0, levels.position() - Integer.BYTES).flip(),
        dictionary != null && entries() > 0 ? dictionary.page() : plainValues());
  }

  void clear() {
    nulls.clear();
    repeatedBytes = 0;
    dictionary = dictionary == null ? null : new StagedDictionary();
    values.clear();
  }
}
