package io.tarn.tables.iceberg;

import com.google.common.primitives.Longs;
import io.tarn.catalog.IcebergName;
import io.tarn.catalog.Metastore;
import io.tarn.catalog.ObjectIndex;
import io.tarn.catalog.StoredValues;
import io.tarn.ir.error.SqlException;
import io.tarn.lake.remote.ObjectCache;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * The only code that deletes tables' files. It looks in Tarn's own folders alone. A file to which
 * no kept snapshot refers is first noted in the metastore, and is deleted by a later pass once the
 * grace period is over and every statement that began before the note has ended.
 */
public final class Collector {
  private static final String LAST_VISITED = "collector: last table visited";

  /** How many more tables each pass visits in turn, to find what a crash left behind. */
  private static final int TABLES_IN_TURN = 20;

  /** A running reader or writer. */
  public final class Use implements AutoCloseable {
    private final long sinceMillis;

    private final ObjectCache.Hold copies = cache.hold();

    private Use(long sinceMillis) {
      this.sinceMillis = sinceMillis;
    }

    @Override
    public void close() {
      uses.remove(this);
      copies.close();
    }
  }

  private final Metastore metastore;
  private final Locations locations;
  private final StoredValues unused;
  private final ObjectCache cache;
  private final Supplier<ObjectIndex> objects;
  private final Set<Use> uses = ConcurrentHashMap.newKeySet();
  private final AtomicInteger backups = new AtomicInteger();
  private final Set<Long> littered = ConcurrentHashMap.newKeySet();

  public Collector(
      Metastore metastore, Locations locations, ObjectCache cache, Supplier<ObjectIndex> objects) {
    this.objects = objects;
    this.cache = cache;
    this.metastore = metastore;
    this.locations = locations;
    this.unused = metastore.values("unused files");
  }

  /** Protects the files that were in use at a moment, and those written since. */
  public Use use(long sinceMillis) {
    Use use = new Use(sinceMillis);
    uses.add(use);
    return use;
  }

  /** Does some work during which no file that is in use at its start is deleted. */
  <T> T sparingAll(Supplier<T> work) {
    backups.incrementAndGet();
    try (Use _ = use(System.currentTimeMillis())) {
      return work.get();
    } finally {
      backups.decrementAndGet();
    }
  }

  /** Has the next pass look at a table. */
  public void noteLitter(long table) {
    littered.add(table);
  }

  /**
   * Deletes metadata files that have dropped out of a table's log. These get no grace, because each
   * commit writes a whole one and a reader needs it only for a moment.
   */
  public void retire(long table, List<String> metadataFiles) {
    if (backups.get() > 0) {
      noteLitter(table);
      return;
    }
    for (String location : metadataFiles) {
      Path path = locations.toPath(location);
      if (path.startsWith(locations.metadataFolder(table))) {
        try {
          locations.delete(path);
        } catch (IOException | SqlException e) {
          noteLitter(table);
        }
      }
    }
  }

  /** Notes the files that have fallen out of use, and deletes those whose time has come. */
  public synchronized void collect(Duration grace) throws IOException {
    long now = System.currentTimeMillis();
    long inUseSince = uses.stream().mapToLong(use -> use.sinceMillis).min().orElse(Long.MAX_VALUE);
    long due = Math.min(now - grace.toMillis(), inUseSince - 1);
    NavigableMap<String, String> noted = unused.entries("");
    Set<Long> tables = new HashSet<>(littered);
    littered.removeAll(tables);
    tables.addAll(nextInTurn());
    noted.forEach((file, since) -> {
      if (Long.parseLong(since) <= due) {
        tables.add(Long.parseLong(Path.of(file).getName(0).toString()));
      }
    });
    // One data source that cannot be reached does not hold up the other tables.
    SqlException failure = null;
    for (long table : tables) {
      try {
        sweep(table, noted, due);
      } catch (SqlException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private List<Long> nextInTurn() throws IOException {
    long last = metastore.settings().number(LAST_VISITED, 0);
    List<Long> next =
        list(locations.root()).stream()
            .map(folder -> Longs.tryParse(folder.getFileName().toString()))
            .filter(id -> id != null && id > last)
            .sorted()
            .limit(TABLES_IN_TURN)
            .toList();
    metastore.settings().put(LAST_VISITED, next.size() < TABLES_IN_TURN ? 0 : next.getLast());
    return next;
  }

  private void sweep(long table, NavigableMap<String, String> noted, long due) throws IOException {
    // A file that is listed first and committed later is covered by its writer's use.
    List<Path> files = new ArrayList<>(list(locations.dataFolder(table)));
    files.addAll(list(locations.metadataFolder(table)));
    Set<Path> kept = keptFiles(table);
    Map<String, String> stale = new HashMap<>(noted.subMap(table + "/", table + "0"));
    List<String> newlyUnused = new ArrayList<>();
    for (Path file : files) {
      if (kept.contains(file)) {
        continue;
      }
      String key = locations.root().relativize(file).toString();
      String since = stale.get(key);
      if (since == null) {
        newlyUnused.add(key);
      } else if (Long.parseLong(since) <= due) {
        locations.delete(file);
      } else {
        stale.remove(key);
      }
    }
    if (!newlyUnused.isEmpty() || !stale.isEmpty()) {
      long now = System.currentTimeMillis();
      metastore.atomically(() -> {
        stale.keySet().forEach(unused::remove);
        newlyUnused.forEach(key -> unused.put(key, now));
      });
    }
    if (kept.isEmpty() && !stale.isEmpty()) {
      removeEmptyFolders(table);
    }
  }

  /**
   * The files to which a table refers, wherever another program has put its metadata, and those of
   * any table that has its metadata in this one's folder.
   */
  private Set<Path> keptFiles(long table) throws IOException {
    Set<Path> kept = new HashSet<>();
    String own = IcebergName.byObject(metastore.pointers().byName(), objects.get()).get(table);
    if (own != null && !Objects.equals(locations.tableOf(own), table)) {
      addFilesOf(own, kept);
    }
    for (String location : metastore.pointers().all()) {
      if (Objects.equals(locations.tableOf(location), table)) {
        addFilesOf(location, kept);
      }
    }
    return kept;
  }

  /** Adds a metadata file, and all that it refers to. */
  void addFilesOf(String location, Set<Path> kept) throws IOException {
    keep(location, kept);
    TableMetadata metadata = TableHistory.read(locations, 0, location).metadata();
    HistoryUpdate.logOf(metadata).forEach(earlier -> keep(earlier, kept));
    for (Snapshot snapshot : metadata.snapshots()) {
      keepFilesOf(snapshot, metadata, kept);
    }
  }

  private void keepFilesOf(Snapshot snapshot, TableMetadata metadata, Set<Path> kept)
      throws IOException {
    TableFileIo io = new TableFileIo(locations);
    keep(snapshot.manifestListLocation(), kept);
    for (ManifestFile manifest : snapshot.allManifests(io)) {
      if (keep(manifest.path(), kept)) {
        try (ManifestReader<? extends ContentFile<?>> files =
            manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, io, metadata.specsById())
                : ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById())) {
          files.forEach(file -> keep(file.location(), kept));
        }
      }
    }
  }

  private boolean keep(String location, Set<Path> kept) {
    return kept.add(locations.toPath(location));
  }

  private void removeEmptyFolders(long table) throws IOException {
    try {
      Files.deleteIfExists(locations.dataFolder(table));
      Files.deleteIfExists(locations.metadataFolder(table));
      Files.deleteIfExists(locations.tableFolder(table));
    } catch (DirectoryNotEmptyException e) {
      // What is left is still in its grace period, or is another program's.
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}
