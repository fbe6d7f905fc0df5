package io.tarn.tables.iceberg;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.catalog.Metastore;
import io.tarn.catalog.TablePointers;
import io.tarn.ir.error.GeneralError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/**
 * The home's folder and the catalog's namespace in which other engines work for Tarn. Nothing here
 * outlives the process, and nothing in the folder is a link to a file outside it.
 */
public final class ScratchSpace {
  private static final int MOST_ATTEMPTS = 5;

  private final Metastore metastore;
  private final Locations locations;
  private final Path root;

  public ScratchSpace(Metastore metastore, Locations locations) {
    this.metastore = metastore;
    this.locations = locations;
    this.root = metastore.home().resolve("scratch");
    sweep();
  }

  /** Removes what a crash has left, and what an engine wrote after it was told to stop. */
  public void sweep() {
    // A folder is made before any row that points into it.
    if (Files.isDirectory(root)) {
      metastore.pointers().forgetScratch();
      delete(root);
    }
  }

  public Path newFolder() {
    Path folder = root.resolve("s" + UUID.randomUUID().toString().replace("-", ""));
    try {
      return Files.createDirectories(folder);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(folder, e);
    }
  }

  /**
   * An engine goes on making and deleting files for a moment after its statement has failed. What
   * cannot be deleted soon is left to the next sweep.
   */
  public static void delete(Path folder) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS && Files.exists(folder); attempt++) {
      try {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      } catch (IOException _) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
      }
    }
  }

  /** Deletes whatever a task that was slow to stop has put in a folder by then. */
  static void deleteLater(Path folder) {
    var _ = ForkJoinPool.commonPool().schedule(() -> delete(folder), 1, TimeUnit.MINUTES);
  }

  TablePointers pointers() {
    return metastore.pointers();
  }

  Locations locations() {
    return locations;
  }
}
