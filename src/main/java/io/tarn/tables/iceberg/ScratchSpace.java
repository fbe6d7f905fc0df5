package io.tarn.tables.iceberg;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tarn.catalog.Metastore;
import io.tarn.catalog.TablePointers;
import io.tarn.ir.error.GeneralError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;

/**
 * The home's folder and the catalog's namespace in which other engines work for Tarn. Nothing here
 * outlives the process, and nothing in the folder is a link to a file outside it.
 */
public final class ScratchSpace {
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

  /** What cannot be deleted now is left to the next sweep. */
  public static void delete(Path folder) {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (NoSuchFileException _) {
      // The engine may have dropped the table.
    } catch (IOException e) {
      System.getLogger(ScratchSpace.class.getName())
          .log(System.Logger.Level.WARNING, "Scratch files were not deleted: " + e);
    }
  }

  TablePointers pointers() {
    return metastore.pointers();
  }

  Locations locations() {
    return locations;
  }
}
