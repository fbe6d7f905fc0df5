package io.tarn.lake.remote;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tarn.ir.error.GeneralError;
import io.tarn.lake.StoredFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Local copies of objects, or of parts of them, each under its address and version. The least
 * recently used go first, but none goes that a running statement may have been given.
 */
public final class ObjectCache {
  private static final Pattern EXTENSION =
      Pattern.compile("(?:\\.(?:gz|metadata|json|avro|parquet)){1,3}\\z");

  private final Path folder;
  private final long mostBytes;
  private final Semaphore downloads = new Semaphore(Requests.AT_ONCE);
  private final Set<Hold> holds = new LinkedHashSet<>();

  /** In the order of their last use, with its tick. */
  private final SequencedMap<CachedObject, Long> uses = new LinkedHashMap<>();

  private final Map<String, CachedObject> objects = new HashMap<>();
  private final Set<CachedObject> unsaved = new HashSet<>();
  private long tick;
  private long bytes;
  private boolean isLoaded;

  /** While it is open, whatever has been used since it began stays. */
  public final class Hold implements AutoCloseable {
    private final long since;

    private Hold(long since) {
      this.since = since;
    }

    @Override
    public void close() {
      release(this);
    }
  }

  public ObjectCache(Path folder, long mostBytes) {
    this.folder = folder;
    this.mostBytes = mostBytes;
  }

  public synchronized Hold hold() {
    Hold hold = new Hold(++tick);
    holds.add(hold);
    return hold;
  }

  private synchronized void release(Hold hold) {
    holds.remove(hold);
    trim();
  }

  synchronized CachedObject.Reading open(StoredFile file, CachedObject.Origin origin) {
    load();
    CachedObject object =
        objects.computeIfAbsent(
            hash(file.address() + "\0" + file.version()) + extension(file.path()), this::object);
    uses.putLast(object, ++tick);
    return object.reading(
        file,
        (offset, length) -> {
          downloads.acquireUninterruptibly();
          try {
            return origin.read(offset, length);
          } finally {
            downloads.release();
          }
        });
  }

  /** The file that was kept under a key; null if there is none, or it has been evicted. */
  public synchronized @Nullable Path recall(String key) {
    load();
    CachedObject object = objects.get(hash(key));
    if (object == null) {
      return null;
    }
    uses.putLast(object, ++tick);
    return object.whole();
  }

  /**
   * Takes over a file that was derived from others. The key must name all that its contents depend
   * on.
   */
  public synchronized void keep(String key, Path made) {
    load();
    CachedObject object = objects.computeIfAbsent(hash(key), this::object);
    uses.putLast(object, ++tick);
    try {
      grow(object.adopt(made));
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(folder, e);
    }
    unsaved.add(object);
  }

  public synchronized @Nullable String recallText(String key) {
    try {
      return recall(key) instanceof Path kept ? Files.readString(kept) : null;
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(folder, e);
    }
  }

  public synchronized void keepText(String key, String text) {
    try {
      keep(key, Files.write(made(folder).resolve("text"), text.getBytes(StandardCharsets.UTF_8)));
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(folder, e);
    }
  }

  /** Syncs the derived files, which no query waits for, so that the next process finds them. */
  synchronized void save() {
    unsaved.forEach(CachedObject::save);
    unsaved.clear();
  }

  /** Libraries tell a file's kind and compression by its name. */
  private static String extension(String path) {
    Matcher known = EXTENSION.matcher(path);
    return known.find() ? known.group() : "";
  }

  private CachedObject object(String name) {
    return new CachedObject(folder.toAbsolutePath().resolve("objects").resolve(name), this::grow);
  }

  private synchronized void grow(long more) {
    bytes += more;
    if (isLoaded && !holds.isEmpty()) {
      trim();
    }
  }

  private void trim() {
    long inUseSince = holds.isEmpty() ? Long.MAX_VALUE : holds.iterator().next().since;
    while (bytes > mostBytes && !uses.isEmpty() && uses.firstEntry().getValue() < inUseSince) {
      CachedObject oldest = uses.pollFirstEntry().getKey();
      objects.remove(oldest.name());
      unsaved.remove(oldest);
      bytes -= oldest.delete();
    }
  }

  /** Takes over what earlier processes left, oldest first. */
  private void load() {
    if (isLoaded) {
      return;
    }
    try (Stream<Path> files = Files.list(made(folder.resolve("objects")))) {
      files
          .filter(file -> !file.toString().endsWith(CachedObject.RANGES))
          .map(file -> Map.entry(file.getFileName().toString(), file.toFile().lastModified()))
          .sorted(Map.Entry.comparingByValue())
          .forEach(file -> uses.put(objects.computeIfAbsent(file.getKey(), this::object), 0L));
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(folder, e);
    }
    objects.values().forEach(object -> bytes += object.recall());
    isLoaded = true;
  }

  /** Where files are written before they are uploaded to an address. */
  Path workFolder(String address) {
    return made(work(address));
  }

  void discardWork(String address) {
    try {
      if (Files.exists(work(address))) {
        MoreFiles.deleteRecursively(work(address), RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(folder, e);
    }
  }

  Path emptyFile() {
    try {
      return Files.write(made(folder).resolve("empty"), new byte[0]);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(folder, e);
    }
  }

  private Path work(String address) {
    return folder.resolve("work").resolve(hash(address)).toAbsolutePath();
  }

  private static Path made(Path folder) {
    try {
      return Files.createDirectories(folder);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(folder, e);
    }
  }

  private static String hash(String text) {
    return Hashing.sha256().hashString(text, StandardCharsets.UTF_8).toString();
  }
}
