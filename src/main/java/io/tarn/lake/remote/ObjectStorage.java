package io.tarn.lake.remote;

import com.google.common.base.Splitter;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.lake.Storage;
import io.tarn.lake.StoredFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects under a prefix, as a tree of files. An instance serves one statement, and remembers
 * its listings so that no file in them costs another request.
 */
final class ObjectStorage implements Storage {
  /** A folder lasts only while it holds an object. Synapse leaves this one, which readers skip. */
  private static final String FOLDER_MARK = "_";

  private final Route route;
  private final Bucket bucket;
  private final String root;
  private final ObjectCache cache;
  private final Map<String, Bucket.Contents> listings = new ConcurrentHashMap<>();

  ObjectStorage(Route route, Bucket bucket, String root, ObjectCache cache) {
    this.route = route;
    this.bucket = bucket;
    this.root = root;
    this.cache = cache;
  }

  @Override
  public Storage under(String folder) {
    return new ObjectStorage(route, bucket, key(folder), cache);
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public String address(String path) {
    return route.address(key(path));
  }

  @Override
  public String url(String path) {
    return route.url() + "/" + key(path);
  }

  @Override
  public @Nullable List<String> names(String folder) {
    Bucket.Contents contents = listings.get(folder);
    if (contents == null) {
      contents = bucket.list(prefix(folder));
      listings.put(folder, contents);
    }
    List<String> names =
        Stream.concat(contents.objects().keySet().stream(), contents.folders().stream())
            .distinct()
            .toList();
    return names.isEmpty() ? null : names.stream().filter(name -> !name.isEmpty()).toList();
  }

  @Override
  public boolean isFolder(String path) {
    return listingAround(path) instanceof Bucket.Contents around
        ? around.folders().contains(name(path))
        : bucket.holdsAny(prefix(path));
  }

  @Override
  public @Nullable StoredFile file(String path) {
    Bucket.Entry entry =
        listingAround(path) instanceof Bucket.Contents around
            ? around.objects().get(name(path))
            : key(path).isEmpty() ? null : bucket.head(key(path));
    // Hadoop marks a folder with an empty object of the same name.
    return entry == null || (entry.size() == 0 && isFolder(path))
        ? null
        : new StoredFile(this, path, entry.size(), entry.version(), entry.modifiedMillis());
  }

  @Override
  public Path local(StoredFile file) {
    return cached(file).whole();
  }

  @Override
  public Path localParquet(StoredFile file, Set<Integer> columns) {
    return ParquetRanges.fetch(cached(file), columns);
  }

  private CachedObject.Reading cached(StoredFile file) {
    return cache.open(
        file, (offset, length) -> bucket.read(key(file.path()), file.version(), offset, length));
  }

  @Override
  public Path workFolder(String folder) {
    createFolder(folder);
    return cache.workFolder(address(folder));
  }

  @Override
  public void keep(Path written, String path) {
    copyIn(written, path);
    try {
      Files.delete(written);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(written, e);
    }
  }

  @Override
  public void copyIn(Path file, String path) {
    listings.clear();
    bucket.upload(key(path), file);
  }

  @Override
  public void createFolder(String folder) {
    copyIn(cache.emptyFile(), Storage.join(folder, FOLDER_MARK));
  }

  @Override
  public void move(String from, String to) {
    listings.clear();
    if (bucket.head(key(from)) instanceof Bucket.Entry source) {
      bucket.copy(key(from), source, key(to));
      bucket.delete(key(from));
    }
  }

  @Override
  public void delete(String path) {
    listings.clear();
    cache.discardWork(address(path));
    if (!key(path).isEmpty()) {
      bucket.delete(key(path));
    }
  }

  private Bucket.@Nullable Contents listingAround(String path) {
    return path.isEmpty()
        ? null
        : listings.get(path.substring(0, Math.max(0, path.lastIndexOf('/'))));
  }

  private static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** A server may resolve dots in a key, which could then lead anywhere. */
  private String key(String path) {
    if (Splitter.on('/').splitToStream(path).anyMatch(".."::equals)) {
      throw LakeError.OUTSIDE_ROOT.error(path);
    }
    return path.isEmpty() ? root : Storage.join(root, path);
  }

  private String prefix(String folder) {
    return key(folder).isEmpty() ? "" : key(folder) + "/";
  }
}
