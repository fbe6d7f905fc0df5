package io.tarn.lake;

import io.tarn.lake.remote.Requests;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A file that a path matched.
 *
 * @param shownPath as {@code filepath()} gives it
 * @param wildcards the text that each wildcard stood for
 */
public record ListedFile(StoredFile stored, String shownPath, List<String> wildcards) {
  public String name() {
    return shownPath.substring(shownPath.lastIndexOf('/') + 1);
  }

  /** The files at some places, all of which must be there. */
  public static List<ListedFile> at(List<Place> places) {
    Function<Place, ListedFile> find =
        place -> new ListedFile(place.requireFile(), place.shown(), List.of());
    return places.stream().anyMatch(place -> place.storage().isRemote())
        ? Requests.each(places, find)
        : places.stream().map(find).toList();
  }

  /** Local Parquet files in which the footer and the columns at these indexes can be read. */
  public static List<Path> localParquet(List<ListedFile> files, Set<Integer> columns) {
    List<StoredFile> stored = files.stream().map(ListedFile::stored).toList();
    Function<StoredFile, Path> copy = file -> file.storage().localParquet(file, columns);
    return isRemote(stored)
        ? new ParquetCopies(stored, copy, ParquetCopies.Outline::of)
        : stored.stream().map(copy).toList();
  }

  public static List<Path> local(List<ListedFile> files) {
    List<StoredFile> stored = files.stream().map(ListedFile::stored).toList();
    return isRemote(stored)
        ? Requests.each(stored, StoredFile::local)
        : stored.stream().map(StoredFile::local).toList();
  }

  private static boolean isRemote(List<StoredFile> files) {
    return files.stream().anyMatch(file -> file.storage().isRemote());
  }
}
