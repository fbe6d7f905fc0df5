package io.tarn.tables.iceberg;

import io.tarn.ir.error.GeneralError;
import io.tarn.lake.Disk;
import io.tarn.lake.remote.Requests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** Iceberg's access to files. It remembers the files that are made, so that they can be synced. */
@SuppressWarnings("serial")
final class TableFileIo implements FileIO {
  private final Locations locations;
  private final Set<Path> unsynced = ConcurrentHashMap.newKeySet();

  TableFileIo(Locations locations) {
    this.locations = locations;
  }

  @Override
  public InputFile newInputFile(String location) {
    return org.apache.iceberg.Files.localInput(
        locations.readable(locations.toPath(location)).toFile());
  }

  @Override
  public OutputFile newOutputFile(String location) {
    Path path = locations.toPath(location);
    created(path);
    return new Output(location, org.apache.iceberg.Files.localOutput(path.toFile()));
  }

  /** Iceberg tidies up after itself, but it is given only what this object has just made. */
  @Override
  public void deleteFile(String location) {
    Path path = locations.toPath(location);
    if (unsynced.remove(path)) {
      try {
        Files.deleteIfExists(path);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Notes a new file or folder. */
  void created(Path path) {
    unsynced.add(path);
  }

  /** Makes what was created durable, with its entries in its folders. */
  void sync() {
    Set<Path> paths = new LinkedHashSet<>(unsynced);
    unsynced.forEach(path -> paths.add(path.getParent()));
    locations.send(unsynced);
    unsynced.clear();
    // Syncs that overlap share the file system's journal commit and the disk's flush.
    Requests.each(List.copyOf(paths), TableFileIo::force);
  }

  private static Path force(Path path) {
    try {
      Disk.sync(path);
      return path;
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(path, e);
    }
  }

  /** A local file that goes into metadata under its URI rather than its path. */
  private record Output(String location, OutputFile file) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return file.create();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return file.createOrOverwrite();
    }

    @Override
    public InputFile toInputFile() {
      return file.toInputFile();
    }
  }
}
