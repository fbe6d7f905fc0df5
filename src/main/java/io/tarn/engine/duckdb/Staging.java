package io.tarn.engine.duckdb;

import com.google.common.io.CountingOutputStream;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.type.Type;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Hands many rows to DuckDB as the plainest of Parquet files, which it then reads on all its
 * threads. The driver's appender takes three times as long. A table function is no better for rows
 * that come slowly: one of DuckDB's few threads waits for them, while the caller's spins.
 */
final class Staging {
  private static final String PREFIX = "staged-";
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  /** The size of DuckDB's own row groups. */
  private static final int GROUP_ROWS = 122_880;

  private static final long GROUP_BYTES = 16 << 20;

  private final StagedColumn[] columns;
  private final CountingOutputStream out;
  private final List<RowGroup> groups = new ArrayList<>();

  private Staging(List<Type> types, CountingOutputStream out) {
    this.columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> new StagedColumn(types.get(i), i + 1))
            .toArray(StagedColumn[]::new);
    this.out = out;
  }

  static Path write(Path folder, List<Type> types, Iterator<@Nullable Object[]> rows) {
    Path file = folder.toAbsolutePath().resolve(PREFIX + UUID.randomUUID());
    boolean isWhole = false;
    try {
      Files.createDirectories(folder);
      try (CountingOutputStream out =
          new CountingOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
        new Staging(types, out).writeAll(rows);
      }
      isWhole = true;
      return file;
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(file, e);
    } finally {
      var _ = isWhole || file.toFile().delete();
    }
  }

  private void writeAll(Iterator<@Nullable Object[]> rows) throws IOException {
    out.write(MAGIC);
    while (rows.hasNext()) {
      writeGroup(fillGroup(rows));
    }
    List<SchemaElement> schema =
        new ArrayList<>(List.of(new SchemaElement("rows").setNum_children(columns.length)));
    Arrays.stream(columns).map(StagedColumn::schema).forEach(schema::add);
    long start = out.getCount();
    Util.writeFileMetaData(
        new FileMetaData(1, schema, groups.stream().mapToLong(RowGroup::getNum_rows).sum(), groups),
        out);
    out.write(
        ByteBuffer.allocate(Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt((int) (out.getCount() - start))
            .array());
    out.write(MAGIC);
  }

  private int fillGroup(Iterator<@Nullable Object[]> rows) {
    int count = 0;
    for (long bytes = 0; count < GROUP_ROWS && bytes < GROUP_BYTES && rows.hasNext(); count++) {
      @Nullable Object[] row = rows.next();
      bytes = 0;
      for (int i = 0; i < columns.length; i++) {
        columns[i].add(count, row[i]);
        bytes += columns[i].bytes();
      }
    }
    return count;
  }

  private void writeGroup(int rows) throws IOException {
    long start = out.getCount();
    List<ColumnChunk> chunks = new ArrayList<>();
    for (StagedColumn column : columns) {
      chunks.add(writeChunk(column, rows));
      column.clear();
    }
    groups.add(new RowGroup(chunks, out.getCount() - start, rows));
  }

  private ColumnChunk writeChunk(StagedColumn column, int rows) throws IOException {
    long start = out.getCount();
    if (column.entries() > 0) {
      ByteBuffer entries = column.plainValues();
      Util.writePageHeader(
          new PageHeader(PageType.DICTIONARY_PAGE, entries.remaining(), entries.remaining())
              .setDictionary_page_header(
                  new DictionaryPageHeader(column.entries(), Encoding.PLAIN)),
          out);
      out.write(entries.array(), entries.arrayOffset(), entries.remaining());
    }
    long data = out.getCount();
    Encoding encoding = column.entries() > 0 ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
    List<ByteBuffer> parts = column.page(rows);
    int size = parts.stream().mapToInt(ByteBuffer::remaining).sum();
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, size, size)
            .setData_page_header(new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE)),
        out);
    for (ByteBuffer part : parts) {
      out.write(part.array(), part.arrayOffset(), part.remaining());
    }
    long length = out.getCount() - start;
    ColumnMetaData facts =
        new ColumnMetaData(
            column.schema().getType(),
            List.of(encoding, Encoding.RLE),
            List.of(column.schema().getName()),
            CompressionCodec.UNCOMPRESSED,
            rows,
            length,
            length,
            data);
    return new ColumnChunk(start)
        .setMeta_data(data > start ? facts.setDictionary_page_offset(start) : facts);
  }
}
