package io.tarn.lake;

import com.google.common.base.Suppliers;
import io.tarn.lake.remote.Requests;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The local copies of a plan's Parquet objects. They are fetched when the first is asked for, so an
 * engine that reads the objects where they lie costs Tarn only their footers.
 */
public final class ParquetCopies extends AbstractList<Path> {
  private final int size;
  private final Supplier<List<Path>> copies;
  private final Supplier<List<Outline>> outlines;

  /**
   * A file as another program finds it.
   *
   * @param footer a local file of its length, in which the footer can be read
   * @param url null if that local file is all of it
   */
  public record Outline(Path footer, @Nullable String url) {
    public static Outline of(Path whole) {
      return new Outline(whole, null);
    }

    public static Outline of(StoredFile file) {
      return new Outline(
          file.storage().localParquet(file, Set.of()), file.storage().url(file.path()));
    }
  }

  public <T> ParquetCopies(List<T> files, Function<T, Path> copy, Function<T, Outline> outline) {
    size = files.size();
    copies = Suppliers.memoize(() -> Requests.each(files, copy));
    outlines = Suppliers.memoize(() -> Requests.each(files, outline));
  }

  /** Takes any plan's files, and fetches no more than footers. */
  public static List<Outline> outlines(List<Path> files) {
    return files instanceof ParquetCopies remote ? remote.outlines.get() : whole(files);
  }

  /** The same files, once Tarn has fetched what the plan reads of them. */
  public static List<Outline> whole(List<Path> files) {
    return files.stream().map(Outline::of).toList();
  }

  @Override
  public Path get(int index) {
    return copies.get().get(index);
  }

  @Override
  public int size() {
    return size;
  }

  /** Comparing plans must fetch nothing. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }
}
