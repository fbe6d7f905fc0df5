package io.tarn.tables.iceberg;

import io.tarn.engine.WrittenFile;
import io.tarn.ir.error.GeneralError;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * Makes a Parquet file of some columns of another, which has no nested ones, without decoding them.
 */
@SuppressWarnings("NullAway") // As in ParquetFooter.
public final class ParquetColumns {
  /** The column at a place of the source, from 0, under a new name and field id. */
  public record Pick(int place, String name, int fieldId) {}

  private final FileChannel in;
  private final FileChannel out;
  private final List<Pick> picks;

  private ParquetColumns(FileChannel in, FileChannel out, List<Pick> picks) {
    this.in = in;
    this.out = out;
    this.picks = picks;
  }

  public static WrittenFile copy(WrittenFile source, List<Pick> picks, Path folder) {
    Path target = folder.toAbsolutePath().resolve(UUID.randomUUID() + ".parquet");
    try (FileChannel in = FileChannel.open(source.path());
        FileChannel out =
            FileChannel.open(target, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      new ParquetColumns(in, out, picks).copy(ParquetFooter.read(source.path()));
      return new WrittenFile(
          target,
          source.rowCount(),
          out.size(),
          picks.stream().map(pick -> source.columns().get(pick.place())).toList());
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(target, e);
    }
  }

  private void copy(FileMetaData footer) throws IOException {
    transfer(0, ParquetFooter.MAGIC.length());
    List<RowGroup> groups = new ArrayList<>();
    for (RowGroup group : footer.getRow_groups()) {
      groups.add(copy(group));
    }
    List<SchemaElement> schema =
        new ArrayList<>(List.of(footer.getSchema().getFirst().setNum_children(picks.size())));
    for (Pick pick : picks) {
      schema.add(
          footer
              .getSchema()
              .get(1 + pick.place())
              .deepCopy()
              .setName(pick.name())
              .setField_id(pick.fieldId()));
    }
    FileMetaData copied =
        new FileMetaData(footer.getVersion(), schema, footer.getNum_rows(), groups)
            .setCreated_by(footer.getCreated_by());
    if (footer.isSetColumn_orders()) {
      copied.setColumn_orders(
          picks.stream().map(pick -> footer.getColumn_orders().get(pick.place())).toList());
    }
    for (ByteBuffer tail = ByteBuffer.wrap(ParquetFooter.tail(copied)); tail.hasRemaining(); ) {
      out.write(tail);
    }
  }

  /** Page indexes and bloom filters are left behind. */
  private RowGroup copy(RowGroup group) throws IOException {
    List<ColumnChunk> chunks = new ArrayList<>();
    long bytes = 0;
    for (Pick pick : picks) {
      ColumnMetaData chunk = group.getColumns().get(pick.place()).getMeta_data().deepCopy();
      boolean hasDictionary =
          chunk.isSetDictionary_page_offset() && chunk.getDictionary_page_offset() > 0;
      long start = hasDictionary ? chunk.getDictionary_page_offset() : chunk.getData_page_offset();
      long moved = out.position();
      transfer(start, chunk.getTotal_compressed_size());
      chunk
          .setData_page_offset(chunk.getData_page_offset() - start + moved)
          .setPath_in_schema(List.of(pick.name()));
      if (hasDictionary) {
        chunk.setDictionary_page_offset(moved);
      }
      chunk.unsetBloom_filter_offset();
      chunk.unsetBloom_filter_length();
      chunks.add(new ColumnChunk(moved).setMeta_data(chunk));
      bytes += chunk.getTotal_uncompressed_size();
    }
    return new RowGroup(chunks, bytes, group.getNum_rows());
  }

  private void transfer(long start, long length) throws IOException {
    for (long done = 0; done < length; ) {
      long more = in.transferTo(start + done, length - done, out);
      if (more <= 0) {
        throw new IOException("its source ends too soon");
      }
      done += more;
    }
  }
}
