package io.tarn.tables.iceberg;

import com.google.common.base.CharMatcher;
import io.tarn.catalog.Metastore;
import io.tarn.catalog.ObjectFormat;
import io.tarn.catalog.StoredValues;
import io.tarn.ir.error.HomeError;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.lake.Mounts;
import io.tarn.lake.Place;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which tables lie on a data source rather than in the home, also after they are dropped.
 */
public final class Placements {
  private final Metastore metastore;
  private final StoredValues stored;

  /** Tables that a backup brought into the home, whose metadata still names their data source. */
  private final StoredValues gathered;

  private final Path home;
  private final @Nullable String formerHome;
  private final Mounts mounts;
  private final Supplier<Catalog> committed;
  private final Map<Long, Placement> byTable = new ConcurrentHashMap<>();
  private final NavigableMap<String, Placement> byUrl = new ConcurrentSkipListMap<>();

  /**
   * How each data source was last reached, for as long as it is not committed, or once it is
   * dropped.
   */
  private final Map<Long, Place> reached = new ConcurrentHashMap<>();

  /** The folder's name is random, so that two homes can share a data source. */
  record Placement(long table, DataSource source, String folder) {
    String url() {
      String location = CharMatcher.is('/').trimTrailingFrom(source.location());
      return (location.startsWith("/") ? "file://" : "") + location + "/" + folder;
    }
  }

  public Placements(Metastore metastore, Mounts mounts, Supplier<Catalog> committed) {
    this.metastore = metastore;
    this.stored = metastore.values("placed tables");
    this.mounts = mounts;
    this.committed = committed;
    this.gathered = metastore.values("gathered tables");
    this.home = metastore.home();
    read(stored).forEach(this::note);
    read(gathered).forEach(placement -> byUrl.put(placement.url(), placement));
    if (byTable.isEmpty() && metastore.formerFolder() != null) {
      metastore.settle();
    }
    this.formerHome = metastore.formerFolder();
  }

  private static Stream<Placement> read(StoredValues values) {
    return values.entries("").entrySet().stream()
        .map(entry ->
            new Placement(
                Long.parseLong(entry.getKey().substring(0, entry.getKey().indexOf('-'))),
                (DataSource) ObjectFormat.read(entry.getValue()),
                entry.getKey()));
  }

  /**
   * Notes that every table's files have been copied into the home. It holds from the next opening.
   */
  void gather() {
    stored
        .entries("")
        .forEach((folder, source) -> {
          gathered.put(folder, source);
          stored.remove(folder);
        });
  }

  /**
   * Whether the files on data sources are this home's, rather than those of one that it may be a
   * copy of.
   */
  boolean areOwn() {
    return formerHome == null;
  }

  void requireOwn() {
    if (formerHome != null) {
      throw HomeError.NOT_ADOPTED.error(formerHome, "its tables on data sources", home);
    }
  }

  /** A new table goes to the newest data source of its database that holds tables. */
  void place(Table table, Catalog catalog) {
    CatalogObject placed =
        table.facet(Facet.Partials.class) instanceof Facet.Partials partials
            ? Objects.requireNonNull(catalog.byId(partials.view()))
            : table;
    long database =
        catalog.byId(placed.parent()) instanceof Schema schema
            ? schema.parent()
            : CatalogObject.ROOT;
    catalog.children(database, Namespace.DATA_SOURCE).stream()
        .map(DataSource.class::cast)
        .filter(DataSource::holdsTables)
        .max(Comparator.comparingLong(DataSource::id))
        .ifPresent(source -> {
          requireOwn();
          reached.put(source.id(), mounts.resolve(catalog, source, ""));
          Placement placement =
              new Placement(table.id(), source, table.id() + "-" + UUID.randomUUID());
          // The record outlasts a rollback or a crash, and must not be taken for another table's.
          metastore.atomically(() -> {
            metastore.keepObjectIds();
            stored.put(placement.folder(), ObjectFormat.write(source));
          });
          note(placement);
        });
  }

  private void note(Placement placement) {
    byTable.put(placement.table(), placement);
    byUrl.put(placement.url(), placement);
  }

  boolean isEmpty() {
    return byTable.isEmpty();
  }

  @Nullable Placement of(long table) {
    return byTable.get(table);
  }

  @Nullable Placement holding(String location) {
    Map.Entry<String, Placement> before = byUrl.floorEntry(location);
    return before != null && location.startsWith(before.getKey() + "/") ? before.getValue() : null;
  }

  /** Reached with the data source's credential as it is now. */
  Place folder(Placement placement) {
    Catalog catalog = committed.get();
    DataSource source = placement.source();
    if (catalog.byId(source.id()) instanceof DataSource current
        && current.location().equals(source.location())) {
      reached.put(source.id(), mounts.resolve(catalog, current, ""));
    }
    return reached
        .computeIfAbsent(source.id(), _ -> mounts.resolve(catalog, source, ""))
        .resolve(placement.folder());
  }
}
