package io.tarn.server;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** The folder of a home in which a server keeps what only the home's owner may read. */
public final class PrivateFiles {
  private final Path folder;

  public PrivateFiles(Path home) {
    this(home.toAbsolutePath(), "server");
  }

  private PrivateFiles(Path parent, String name) {
    this.folder = parent.resolve(name);
  }

  /** A folder within this one. */
  public PrivateFiles under(String name) {
    return new PrivateFiles(folder, name);
  }

  public Path path(String name) {
    return folder.resolve(name);
  }

  /** Replaces a file in one step, durably. */
  public void write(String name, String text) throws IOException {
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    // Only its owner can read a temporary file, and the move keeps those permissions.
    Path draft = Files.createTempFile(folder, name, null);
    try {
      Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, path(name), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    try (FileChannel entries = FileChannel.open(folder)) {
      entries.force(true);
    }
  }
}
