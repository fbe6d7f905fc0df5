package io.tarn.tables.iceberg;

import com.google.common.base.Ascii;
import io.tarn.engine.WrittenFile;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.type.Type;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Reads and replaces the footers of Parquet files. */
// Thrift calls every field nullable, but its reader refuses a footer that lacks these.
@SuppressWarnings("NullAway")
public final class ParquetFooter {
  /** The footer's length, and four magic bytes. */
  private static final int TAIL_BYTES = 8;

  private record Narrow(ConvertedType label, int bits, boolean signed) {}

  private static final Map<Type, Narrow> SMALL_INTEGERS =
      Map.of(
          Type.Int.UINT8, new Narrow(ConvertedType.UINT_8, 8, false),
          Type.Int.INT8, new Narrow(ConvertedType.INT_8, 8, true),
          Type.Int.INT16, new Narrow(ConvertedType.INT_16, 16, true));

  static final String MAGIC = "PAR1";

  private ParquetFooter() {}

  static FileMetaData read(Path file) {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "r")) {
      byte[] footer = new byte[seekFooter(open)];
      open.readFully(footer);
      return Util.readFileMetaData(new ByteArrayInputStream(footer));
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(file, e);
    }
  }

  /** Returns the footer's length. */
  private static int seekFooter(RandomAccessFile file) throws IOException {
    file.seek(file.length() - TAIL_BYTES);
    int length = Integer.reverseBytes(file.readInt());
    if (length < 0 || length > file.length() - TAIL_BYTES) {
      throw new IOException("it is not a Parquet file");
    }
    file.seek(file.length() - TAIL_BYTES - length);
    return length;
  }

  /** The schema's elements that are columns of the file, not parts of one. */
  static List<SchemaElement> columns(FileMetaData footer) {
    List<SchemaElement> columns = new ArrayList<>();
    int parts = 0;
    for (SchemaElement element : footer.getSchema().subList(1, footer.getSchemaSize())) {
      if (parts == 0) {
        columns.add(element);
      } else {
        parts--;
      }
      parts += element.getNum_children();
    }
    return columns;
  }

  /**
   * Whether an engine's file has these columns as they are, with no need to {@link #relabel} it.
   * Engines respell names that are not plain, and Iceberg has no small integers.
   */
  public static boolean enginesKeepLabels(List<Column> columns, boolean forLake) {
    Set<String> seen = new HashSet<>();
    return columns.stream()
        .allMatch(column ->
            column.name().matches("[A-Za-z_]\\w*")
                && seen.add(Ascii.toLowerCase(column.name()))
                && !(forLake && SMALL_INTEGERS.containsKey(column.type())));
  }

  /**
   * Gives a file that was written for a scratch table its columns' own names.
   *
   * @param forLake whether it is to be plain Parquet, with no field ids and with small integers
   */
  public static WrittenFile relabel(WrittenFile file, List<Column> columns, boolean forLake) {
    FileMetaData footer = read(file.path());
    Map<String, String> names = new HashMap<>();
    for (SchemaElement element : columns(footer)) {
      Column column = columns.get(names.size());
      names.put(element.getName(), column.name());
      element.setName(column.name());
      if (forLake && SMALL_INTEGERS.get(column.type()) instanceof Narrow narrow) {
        element
            .setConverted_type(narrow.label())
            .setLogicalType(
                LogicalType.INTEGER(new IntType((byte) narrow.bits(), narrow.signed())));
      }
    }
    footer.getRow_groups().stream()
        .flatMap(group -> group.getColumns().stream())
        .map(chunk -> chunk.getMeta_data().getPath_in_schema())
        .forEach(path -> path.set(0, names.get(path.getFirst())));
    if (forLake) {
      footer.getSchema().forEach(SchemaElement::unsetField_id);
    }
    // Iceberg keeps a copy of the scratch table's schema there.
    footer.unsetKey_value_metadata();
    return new WrittenFile(
        file.path(), file.rowCount(), replace(file.path(), footer), file.columns());
  }

  /** All that follows a file's row groups. */
  static byte[] tail(FileMetaData footer) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, bytes);
    DataOutputStream rest = new DataOutputStream(bytes);
    rest.writeInt(Integer.reverseBytes(bytes.size()));
    rest.writeBytes(MAGIC);
    return bytes.toByteArray();
  }

  /** Returns the file's new size. */
  private static long replace(Path file, FileMetaData footer) {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      var _ = seekFooter(open);
      open.write(tail(footer));
      open.setLength(open.getFilePointer());
      return open.length();
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(file, e);
    }
  }
}
