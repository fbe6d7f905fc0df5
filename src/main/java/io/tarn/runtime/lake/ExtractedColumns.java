package io.tarn.runtime.lake;

import com.google.common.collect.AbstractIterator;
import io.tarn.catalog.ObjectFormat;
import io.tarn.engine.EngineConnection;
import io.tarn.ir.error.DocumentError;
import io.tarn.ir.function.jsonb.JsonOutput;
import io.tarn.ir.type.Type;
import io.tarn.lake.ListedFile;
import io.tarn.lake.record.Extraction;
import io.tarn.lake.record.JsonCursor;
import io.tarn.lake.record.JsonRecord;
import io.tarn.lake.record.RecordCursor;
import io.tarn.lake.remote.ObjectCache;
import io.tarn.runtime.Connection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes some values out of every record of some files, and keeps them in the cache as Parquet. */
final class ExtractedColumns {
  private final EngineConnection engine;
  private final ObjectCache cache;
  private final RecordFiles reader;
  private final List<Extraction> extractions;
  private final List<String> required;
  private final String columnsKey;

  /**
   * What was taken from one file.
   *
   * @param parts the keys in the cache of its Parquet files, in order
   * @param found the indexes of the extractions whose field some record has
   */
  public record Extract(List<String> parts, Set<Integer> found, long records) {}

  /** Takes the keys for which every record must have a value. */
  ExtractedColumns(
      Connection connection,
      RecordFiles reader,
      List<Extraction> extractions,
      List<String> required) {
    this.engine = connection.engine().upkeep();
    this.cache = connection.lake().cache();
    this.reader = reader;
    this.extractions = extractions;
    this.required = required;
    this.columnsKey =
        extractions.stream().map(Extraction::key).toList()
            + "\0"
            + required.stream().map(JsonOutput::quoted).toList();
  }

  /** Reads only the files for which the cache has nothing. */
  List<Extract> of(List<ListedFile> files) {
    Map<ListedFile, Extract> extracts = new HashMap<>();
    for (ListedFile file : files) {
      if (cache.recallText(key(file)) instanceof String text) {
        Extract kept = ObjectFormat.read(text, Extract.class);
        if (kept.parts().stream().allMatch(part -> cache.recall(part) != null)) {
          extracts.put(file, kept);
        }
      }
    }
    List<ListedFile> unread = files.stream().filter(file -> !extracts.containsKey(file)).toList();
    Iterator<List<Extract>> read = reader.each(unread, this::extract).iterator();
    for (ListedFile file : unread) {
      List<Extract> stretches = read.next();
      Extract whole =
          new Extract(
              stretches.stream().flatMap(each -> each.parts().stream()).toList(),
              stretches.stream().flatMap(each -> each.found().stream()).collect(Collectors.toSet()),
              stretches.stream().mapToLong(Extract::records).sum());
      cache.keepText(key(file), ObjectFormat.write(whole, Extract.class));
      extracts.put(file, whole);
    }
    return files.stream().map(file -> Objects.requireNonNull(extracts.get(file))).toList();
  }

  Path path(String part) {
    return Objects.requireNonNull(cache.recall(part));
  }

  private String key(ListedFile file) {
    return reader.key(file) + "\0" + columnsKey;
  }

  private boolean isWanted(String field) {
    return required.contains(field)
        || extractions.stream()
            .map(Extraction::path)
            .anyMatch(path -> path.isEmpty() || path.getFirst().equals(field));
  }

  private Extract extract(ListedFile file, JsonCursor.Stretch stretch) {
    try (RecordCursor cursor = reader.open(file, stretch, this::isWanted)) {
      Values values = new Values(file, cursor);
      if (!values.hasNext()) {
        return new Extract(List.of(), Set.of(), 0);
      }
      // A file must have a column, even if only its rows are counted.
      List<Type> types =
          extractions.isEmpty()
              ? List.of(Type.Int.INT32)
              : extractions.stream().map(Extraction::type).toList();
      String part = JsonOutput.quoted(key(file) + stretch);
      cache.keep(part, engine.stage(types, values));
      return new Extract(
          List.of(part),
          IntStream.range(0, extractions.size())
              .filter(i -> values.readers[i].wasFound())
              .boxed()
              .collect(Collectors.toSet()),
          values.count);
    }
  }

  /** Gives one array again and again. */
  private final class Values extends AbstractIterator<@Nullable Object[]> {
    private final ListedFile file;
    private final RecordCursor cursor;
    private final Extraction.Reader[] readers =
        extractions.stream().map(each -> each.new Reader()).toArray(Extraction.Reader[]::new);
    private final boolean[] isExcluded = new boolean[readers.length];
    private final byte[][] requiredKeys =
        required.stream().map(key -> key.getBytes(StandardCharsets.UTF_8)).toArray(byte[][]::new);
    private final @Nullable Object[] row = new Object[Math.max(1, readers.length)];
    private long count;

    Values(ListedFile file, RecordCursor cursor) {
      this.file = file;
      this.cursor = cursor;
      for (int i = 1; i < readers.length; i++) {
        isExcluded[i] = extractions.get(i).isExcludedBy(extractions.get(i - 1));
      }
    }

    @Override
    protected @Nullable Object @Nullable [] computeNext() {
      if (!(reader.next(cursor) instanceof JsonRecord record)) {
        return endOfData();
      }
      for (int i = 0; i < requiredKeys.length; i++) {
        int member = record.find(requiredKeys[i]);
        if (member < 0 || record.isNull(member)) {
          throw DocumentError.NULL_FIELD.error(file.shownPath(), cursor.line(), required.get(i));
        }
      }

      for (int i = 0; i < readers.length; i++) {
        row[i] = isExcluded[i] && row[i - 1] != null ? null : readers[i].read(record);
      }
      count++;
      return row;
    }
  }
}
