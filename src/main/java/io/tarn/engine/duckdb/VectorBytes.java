package io.tarn.engine.duckdb;

import com.google.common.base.Preconditions;
import io.tarn.ir.type.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBReadableVector;

/**
 * Reads values as DuckDB's C interface lays them out, where the driver's own way is slow: it takes
 * a lock and a native call for each text, and parses the digits of each wide decimal. The vector's
 * chunk must stay open meanwhile, and the value must not be NULL.
 */
final class VectorBytes {
  private static final Field DATA = dataField();
  private static final int WIDE_BYTES = 16;
  private static final int MOST_INLINED_BYTES = 12;
  private static final int MOST_NARROW_DIGITS = 18;

  /** Loaded by the first long text, since that takes a while. */
  private static final class Memory {
    @SuppressWarnings("restricted")
    static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
  }

  private VectorBytes() {}

  private static Field dataField() {
    try {
      Field field = DuckDBReadableVector.class.getDeclaredField("data");
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new LinkageError("the driver has changed", e);
    }
  }

  private static ByteBuffer dataOf(DuckDBReadableVector vector) {
    try {
      return (ByteBuffer) DATA.get(vector);
    } catch (IllegalAccessException e) {
      throw new LinkageError("the driver has changed", e);
    }
  }

  /** A length, and then the bytes, or else four of them and the address of all. */
  static String text(DuckDBReadableVector vector, int row) {
    Preconditions.checkArgument(vector.getType() == DuckDBColumnType.VARCHAR);
    ByteBuffer data = dataOf(vector);
    int at = row * WIDE_BYTES;
    byte[] bytes = new byte[data.getInt(at)];
    if (bytes.length <= MOST_INLINED_BYTES) {
      data.get(at + Integer.BYTES, bytes);
    } else {
      MemorySegment.copy(
          Memory.ALL, ValueLayout.JAVA_BYTE, data.getLong(at + Long.BYTES), bytes, 0, bytes.length);
    }
    return new String(bytes, StandardCharsets.UTF_8);
  }

  /** A wide one is two longs, of which the second is usually just the sign of the first. */
  static BigDecimal decimal(DuckDBReadableVector vector, int row, Type.Decimal type) {
    if (type.precision() > MOST_NARROW_DIGITS) {
      ByteBuffer data = dataOf(vector);
      long low = data.getLong(row * WIDE_BYTES);
      if (data.getLong(row * WIDE_BYTES + Long.BYTES) == low >> (Long.SIZE - 1)) {
        return BigDecimal.valueOf(low, type.scale());
      }
    }
    return vector.getBigDecimal(row);
  }
}
