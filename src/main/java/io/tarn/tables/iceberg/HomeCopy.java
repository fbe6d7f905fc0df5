package io.tarn.tables.iceberg;

import io.tarn.catalog.IcebergName;
import io.tarn.catalog.Metastore;
import io.tarn.ir.error.GeneralError;
import io.tarn.lake.Mounts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Copies a home that is in use. The metastore is copied in one transaction, and then the files that
 * the copy refers to, which never change. Those of tables on data sources come too, so the copy
 * shares nothing with the home.
 */
public final class HomeCopy {
  /** Where the copy goes. */
  public interface Target {
    /** Takes the metastore's file, and the one that is locked. */
    Path folder();

    /** Takes a table's file, with its path within the home. */
    void add(Path bytes, Path name);
  }

  private final Metastore metastore;
  private final Locations locations;
  private final Collector collector;
  private final Mounts mounts;

  public HomeCopy(Metastore metastore, Locations locations, Collector collector, Mounts mounts) {
    this.metastore = metastore;
    this.locations = locations;
    this.collector = collector;
    this.mounts = mounts;
  }

  /**
   * Returns the names of the tables that have files in other programs' folders, which stay there.
   */
  public List<String> writeTo(Target target) {
    return collector.sparingAll(() -> {
      metastore.copyTo(target.folder().resolve(Metastore.FILE));
      Set<Path> copied = new HashSet<>();
      List<String> outside = new ArrayList<>();
      detach(target.folder())
          .forEach((name, location) -> {
            if (!copyTable(location, target, copied)) {
              outside.add(name.toString());
            }
          });
      return outside;
    });
  }

  /** Makes the copied metastore that of a home by itself, and returns its tables. */
  private Map<IcebergName, String> detach(Path folder) {
    try (Metastore copy = Metastore.open(folder, () -> {})) {
      copy.atomically(new Placements(copy, mounts, copy::readObjects)::gather);
      return copy.pointers().byName();
    }
  }

  private boolean copyTable(String location, Target target, Set<Path> copied) {
    if (!locations.covers(location)) {
      return false;
    }
    Set<Path> files = new HashSet<>();
    try {
      collector.addFilesOf(location, files);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(location, e);
    }
    boolean hasOthers = files.removeIf(file -> !file.startsWith(locations.root()));
    files.stream()
        .filter(copied::add)
        .forEach(file -> target.add(locations.readable(file), metastore.home().relativize(file)));
    return !hasOthers;
  }
}
