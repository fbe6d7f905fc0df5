package io.tarn.lake;

import com.google.common.base.Splitter;
import io.tarn.ir.error.LakeError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A path, perhaps with wildcards, in the storage that holds it.
 *
 * @param shownRoot what stands before a path of the storage when {@code filepath()} shows it
 * @param endsWithSlash whether it was written as a folder
 */
public record Place(
    Storage storage, String shownRoot, String path, boolean endsWithSlash, boolean ignoresCase) {
  /** The path as users wrote it. */
  public String shown() {
    return shownRoot + path + (endsWithSlash && !path.isEmpty() ? "/" : "");
  }

  public Place through(Storage other) {
    return new Place(other, shownRoot, path, endsWithSlash, ignoresCase);
  }

  /** The same place, in a storage whose root is the folder so many parts above it. */
  public Place confinedToLast(int parts) {
    List<String> all = Splitter.on('/').omitEmptyStrings().splitToList(path);
    if (all.size() <= parts) {
      return this;
    }
    String root = String.join("/", all.subList(0, all.size() - parts));
    return new Place(
        storage.under(root),
        shownRoot + root + "/",
        String.join("/", all.subList(all.size() - parts, all.size())),
        endsWithSlash,
        ignoresCase);
  }

  /** The place that a relative path leads to from this folder. */
  public Place resolve(String relative) {
    return new Place(
        storage, shownRoot, normalise(path + "/" + relative, relative), false, ignoresCase);
  }

  public @Nullable StoredFile file() {
    return storage.file(path);
  }

  public StoredFile requireFile() {
    if (file() instanceof StoredFile file) {
      return file;
    }
    throw LakeError.NO_SUCH_FILE.error(shown());
  }

  static String normalise(String path, String written) {
    List<String> kept = new ArrayList<>();
    for (String part : Splitter.on('/').omitEmptyStrings().split(path)) {
      if (part.equals("..") && kept.isEmpty()) {
        throw LakeError.OUTSIDE_ROOT.error(written);
      } else if (part.equals("..")) {
        kept.removeLast();
      } else if (!part.equals(".")) {
        kept.add(part);
      }
    }
    return String.join("/", kept);
  }
}
