package io.tarn.lake;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/**
 * Changes to local files that outlast a loss of power. A name lasts only once its folder is synced.
 */
public final class Disk {
  private Disk() {}

  /** Takes a file or a folder. */
  public static void sync(Path entry) throws IOException {
    try (FileChannel channel = FileChannel.open(entry)) {
      channel.force(true);
    }
  }

  /** Takes an absolute path. */
  public static void createFolders(Path folder) throws IOException {
    if (!Files.isDirectory(folder) && folder.getParent() instanceof Path parent) {
      createFolders(parent);
      Files.createDirectories(folder);
      sync(parent);
    }
  }

  public static void rename(Path from, Path to) throws IOException {
    Path folder = Objects.requireNonNull(to.toAbsolutePath().getParent());
    createFolders(folder);
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    sync(folder);
  }
}
