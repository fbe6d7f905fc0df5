package io.tarn.engine.duckdb;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The few distinct texts of a column, and a number for each value. DuckDB then compares and groups
 * each text once.
 */
final class StagedDictionary {
  /** A number takes one byte. */
  private static final int MOST_ENTRIES = 256;

  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<String> entries = new ArrayList<>();
  private byte[] values = new byte[1 << 10];
  private int count;

  /** Returns false if the text would be one too many. */
  boolean add(String text) {
    Integer number = numbers.get(text);
    if (number == null) {
      if (entries.size() == MOST_ENTRIES) {
        return false;
      }
      number = entries.size();
      numbers.put(text, number);
      entries.add(text);
    }
    if (count == values.length) {
      values = Arrays.copyOf(values, 2 * count);
    }
    values[count++] = number.byteValue();
    return true;
  }

  List<String> entries() {
    return entries;
  }

  Stream<String> values() {
    return IntStream.range(0, count).mapToObj(i -> entries.get(Byte.toUnsignedInt(values[i])));
  }

  /** The width of a number, and all of them as one run of packed bits. */
  ByteBuffer page() {
    int groups = Math.ceilDiv(count, Byte.SIZE);
    ByteBuffer page =
        ByteBuffer.allocate(2 + Integer.BYTES + groups * Byte.SIZE)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put((byte) Byte.SIZE);
    return StagedColumn.startRun(page, groups).put(values, 0, groups * Byte.SIZE).flip();
  }
}
