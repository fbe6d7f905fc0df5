package io.tarn.ir.lake;

import org.jspecify.annotations.Nullable;

/**
 * A file or folder of the lake.
 *
 * @param source the data source that the path lies in; null if the path is whole
 * @param bytes null for a folder, as is the time
 */
public record LakeEntry(
    String name,
    @Nullable String source,
    String path,
    @Nullable Long bytes,
    @Nullable Long modifiedMillis) {
  public static LakeEntry folder(String name, @Nullable String source, String path) {
    return new LakeEntry(name, source, path, null, null);
  }
}
