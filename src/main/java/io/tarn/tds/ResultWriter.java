package io.tarn.tds;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import io.tarn.tds.value.Sample;
import io.tarn.tds.value.WireType;
import io.tarn.tds.value.WireTypes;
import io.tarn.tds.wire.MessageWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends one result set. The types of some columns depend on their values, so it may read the first
 * rows before it describes them.
 */
final class ResultWriter {
  private static final int MOST_SAMPLED_ROWS = 2000;
  private static final int MOST_SAMPLED_SIZE = 1 << 20;

  private static final int NULLABLE = 0x01;
  private static final int PERHAPS_WRITABLE = 0x08;
  private static final int IDENTITY = 0x10;
  private static final int COMPUTED = 0x20;
  private static final int HIDDEN = 0x2000;
  private static final int FETCHED = 1;

  private final MessageWriter out;
  private final WireTypes types;
  private final List<TableColumn> columns;
  private final Rows rows;
  private final List<@Nullable Object[]> sampled = new ArrayList<>();
  private final boolean hasStatus;
  private boolean isComplete;
  private @Nullable SqlException failure;

  /** The rows of a server cursor end in a hidden column, which says that each is still there. */
  ResultWriter(
      MessageWriter out, WireTypes types, List<TableColumn> columns, Rows rows, boolean hasStatus) {
    this.hasStatus = hasStatus;
    this.out = out;
    this.types = types;
    this.columns = columns;
    this.rows = rows;
  }

  /**
   * Returns the number of rows. An error that reading or writing meets follows the rows before it.
   *
   * @param afterToken runs after the description, and after each row
   */
  long write(Runnable afterToken) {
    WireType[] chosen = describe();
    afterToken.run();
    long count = writeAll(chosen, Rows.of(sampled), afterToken);
    if (failure != null) {
      throw failure;
    }
    return isComplete ? count : count + writeAll(chosen, rows, afterToken);
  }

  private WireType[] describe() {
    WireType[] chosen = new WireType[columns.size()];
    for (int i = 0; i < chosen.length; i++) {
      TableColumn column = columns.get(i);
      Sample sample = types.needsSample(column.type()) ? sample(i) : Sample.UNKNOWN;
      chosen[i] = types.choose(column.type(), column.declaredType(), sample);
    }
    out.int8(Tokens.COLUMNS);
    out.int16(chosen.length + (hasStatus ? 1 : 0));
    for (int i = 0; i < chosen.length; i++) {
      describe(columns.get(i).name(), flags(columns.get(i)), chosen[i]);
    }
    if (hasStatus) {
      describe("ROWSTAT", HIDDEN, types.choose(Type.Int.INT32, "", Sample.UNKNOWN));
    }
    return chosen;
  }

  private void describe(String name, int flags, WireType type) {
    out.int32(0);
    out.int16(flags);
    type.describe(out);
    out.shortText(name);
  }

  private static int flags(TableColumn column) {
    int origin =
        column.identity() != null
            ? IDENTITY
            : column.computed() != null ? COMPUTED : PERHAPS_WRITABLE;
    return origin | (column.nullable() ? NULLABLE : 0);
  }

  private Sample sample(int column) {
    if (sampled.isEmpty() && !isComplete && failure == null) {
      readAhead();
    }
    List<Object> values = new ArrayList<>(sampled.size());
    for (@Nullable Object[] row : sampled) {
      if (row[column] instanceof Object value) {
        values.add(value);
      }
    }
    return new Sample(values, isComplete || failure != null);
  }

  private void readAhead() {
    try {
      for (long size = 0; sampled.size() < MOST_SAMPLED_ROWS && size < MOST_SAMPLED_SIZE; ) {
        if (!rows.next()) {
          isComplete = true;
          return;
        }
        sampled.add(rows.row(columns.size()));
        for (Object value : sampled.getLast()) {
          size +=
              value instanceof String text
                  ? text.length()
                  : value instanceof byte[] bytes ? bytes.length : 1;
        }
      }
    } catch (SqlException e) {
      failure = e;
    }
  }

  private long writeAll(WireType[] chosen, Rows source, Runnable afterToken) {
    long count = 0;
    for (; source.next(); count++) {
      int start = out.mark();
      try {
        out.int8(Tokens.ROW);
        for (int i = 0; i < chosen.length; i++) {
          chosen[i].writeNullable(out, source.get(i));
        }
        if (hasStatus) {
          out.int8(Integer.BYTES);
          out.int32(FETCHED);
        }
      } catch (RuntimeException | Error e) {
        out.takeBack(start);
        throw e;
      }
      afterToken.run();
    }
    return count;
  }
}
