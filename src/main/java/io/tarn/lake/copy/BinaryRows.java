package io.tarn.lake.copy;

import io.tarn.ir.error.CopyError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.text.BinaryInput;
import io.tarn.ir.text.ValueWriter;
import io.tarn.ir.type.Type;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads COPY's binary form. */
final class BinaryRows extends CopyReader {
  static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);
  static final int TRAILER = -1;

  private final DataInputStream input;

  BinaryRows(InputStream input, String relation, List<Type.Field> columns, ZoneId zone) {
    super(relation, columns, zone);
    this.input = new DataInputStream(new BufferedInputStream(input));
  }

  @Override
  public String raw() {
    return "";
  }

  @Override
  public boolean next(@Nullable Object[] row) throws IOException {
    String column = null;
    try {
      if (line++ == 0) {
        readHeader();
      }
      if (!hasRow()) {
        return false;
      }
      for (int i = 0; i < columns.size(); i++) {
        column = columns.get(i).name();
        int length = input.readInt();
        row[i] =
            length == ValueWriter.NULL_LENGTH
                ? null
                : BinaryInput.read(ByteBuffer.wrap(bytes(length)), columns.get(i).type(), zone);
      }
      return true;
    } catch (EOFException _) {
      throw located(CopyError.BAD_COPY_FORMAT.error("unexpected EOF in COPY data"), column, null);
    } catch (SqlException e) {
      throw located(e, column, null);
    }
  }

  private void readHeader() throws IOException {
    if (!Arrays.equals(input.readNBytes(SIGNATURE.length), SIGNATURE)) {
      throw CopyError.BAD_COPY_FORMAT.error("COPY file signature not recognized");
    }
    if (input.readInt() >>> Short.SIZE != 0) {
      throw CopyError.BAD_COPY_FORMAT.error("unrecognized critical flags in COPY file header");
    }
    bytes(input.readInt());
  }

  private boolean hasRow() throws IOException {
    int first = input.read();
    int count = first < 0 ? TRAILER : (short) (first << Byte.SIZE | input.readUnsignedByte());
    if (count == TRAILER && input.read() >= 0) {
      throw CopyError.BAD_COPY_FORMAT.error("received copy data after EOF marker");
    } else if (count != TRAILER && count != columns.size()) {
      throw CopyError.BAD_COPY_FORMAT.error(
          "row field count is " + count + ", expected " + columns.size());
    }
    return count != TRAILER;
  }

  /** Memory grows with the bytes that are there, not with the length that the data claims. */
  private byte[] bytes(int length) throws IOException {
    if (length < 0) {
      throw CopyError.BAD_COPY_FORMAT.error("invalid field size");
    }
    byte[] bytes = input.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return bytes;
  }
}
