package io.tarn.tables;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the small files that a commit merges. Files are merged with others of about their size in
 * their partition, so a table has few files and each row is rewritten only a few times.
 */
final class Compaction {
  private static final int FILES_PER_MERGE = 8;
  private static final long SMALLEST_TIER_ROWS = 4096;

  /** Larger files cost little to keep, and merging them would hold up a commit. */
  private static final long MOST_ROWS = 1 << 18;

  private static final long MOST_BYTES = 16 << 20;

  private Compaction() {}

  static List<List<FileSegment>> groups(List<FileSegment> files) {
    if (files.size() < FILES_PER_MERGE) {
      return List.of();
    }
    Map<List<Object>, List<FileSegment>> alike = new LinkedHashMap<>();
    for (FileSegment file : files) {
      if (file.rowCount() < MOST_ROWS && file.file().byteCount() < MOST_BYTES) {
        alike
            .computeIfAbsent(
                List.of(file.file().partition(), tier(file.rowCount())), _ -> new ArrayList<>())
            .add(file);
      }
    }
    return alike.values().stream().filter(group -> group.size() >= FILES_PER_MERGE).toList();
  }

  /** The files that have delete files, unless they come to more than so many bytes. */
  static @Nullable List<FileSegment> thinned(List<FileSegment> files, long mostBytes) {
    List<FileSegment> thinned = files.stream().filter(file -> file.file().hasDeletes()).toList();
    return thinned.stream().mapToLong(file -> file.file().byteCount()).sum() > mostBytes
        ? null
        : thinned;
  }

  private static int tier(long rows) {
    int tier = 0;
    for (long limit = SMALLEST_TIER_ROWS; rows >= limit; limit *= FILES_PER_MERGE) {
      tier++;
    }
    return tier;
  }
}
