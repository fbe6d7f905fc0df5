package io.tarn.runtime.lake;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tarn.catalog.ObjectFormat;
import io.tarn.ir.lake.FieldProfile;
import io.tarn.lake.record.RecordSketch;
import io.tarn.lake.remote.ObjectCache;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Keeps a sketch of each file's records in the cache, and in memory the merged sketch of each
 * table.
 */
final class KnownFields {
  private static final String PREFIX = "fields 1\0";
  private static final int MOST_TABLES = 32;

  private final Cache<Object, Merged> merged =
      CacheBuilder.newBuilder().maximumSize(MOST_TABLES).softValues().build();

  private record Merged(
      Set<String> files, RecordSketch.Stored sketch, FieldProfile profile, boolean isComplete) {}

  /** Sketches some files that have no stored sketch. */
  @FunctionalInterface
  interface Sketching<F> {
    /**
     * Hands over the sketch of each file that it reads, which may be a sample's if no complete
     * profile is wanted.
     */
    void read(List<F> files, BiConsumer<F, RecordSketch.Stored> found);
  }

  /** Takes a table's files, under keys that change with their contents. */
  <F> FieldProfile profile(
      ObjectCache cache,
      Object table,
      Map<String, F> files,
      boolean complete,
      Sketching<F> sketching) {
    Merged known = merged.getIfPresent(table);
    if (known != null
        && known.files().equals(files.keySet())
        && (known.isComplete() || !complete)) {
      return known.profile();
    }
    RecordSketch sum = new RecordSketch();
    Map<String, F> others = new LinkedHashMap<>(files);
    if (known != null && known.isComplete() && files.keySet().containsAll(known.files())) {
      sum.add(known.sketch());
      others.keySet().removeAll(known.files());
    }
    Map<F, String> unread = new LinkedHashMap<>();
    others.forEach((key, file) -> {
      if (cache.recallText(PREFIX + key) instanceof String text) {
        sum.add(ObjectFormat.read(text, RecordSketch.Stored.class));
      } else {
        unread.put(file, key);
      }
    });
    sketching.read(
        List.copyOf(unread.keySet()),
        (file, sketch) -> {
          sum.add(sketch);
          if (complete) {
            cache.keepText(
                PREFIX + unread.get(file), ObjectFormat.write(sketch, RecordSketch.Stored.class));
          }
        });
    Merged now =
        new Merged(
            Set.copyOf(files.keySet()), sum.stored(), sum.profile(), complete || unread.isEmpty());
    merged.put(table, now);
    return now.profile();
  }
}
