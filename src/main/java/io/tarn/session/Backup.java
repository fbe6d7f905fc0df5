package io.tarn.session;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tarn.catalog.Metastore;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.HomeError;
import io.tarn.lake.Disk;
import io.tarn.tables.Warehouse;
import io.tarn.tables.iceberg.HomeCopy;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder that holds a copy of a home, and a list of its files' hashes. The list is written last,
 * so a backup that has one is whole.
 */
public final class Backup {
  private static final String LIST = "SHA256SUMS";

  /**
   * The copy lies a level down, so that opening the backup as a home by mistake cannot change it.
   */
  private static final String COPY = "home";

  private static final Pattern LINE = Pattern.compile("(\\p{XDigit}{64})  " + COPY + "/(.+)");

  private final Path folder;

  @FunctionalInterface
  private interface Filling<T> {
    T run() throws IOException;
  }

  public Backup(Path folder) {
    this.folder = folder.toAbsolutePath().normalize();
  }

  /** Opened as a home, a backup would look like one that has lost everything. */
  static void refuseAsHome(Path folder) {
    if (Files.exists(folder.resolve(LIST)) && Metastore.existsIn(folder.resolve(COPY))) {
      throw HomeError.BACKUP_IS_NO_HOME.error(folder);
    }
  }

  List<String> write(Warehouse warehouse) {
    if (folder.startsWith(warehouse.home())) {
      throw GeneralError.STORAGE_FAILED.error(folder, "a backup cannot lie in its own home");
    }
    return fill(
        folder,
        "a backup",
        () -> {
          Writing writing = new Writing(Files.createDirectory(folder.resolve(COPY)));
          List<String> told = new ArrayList<>();
          warehouse
              .copyTo(writing)
              .forEach(table ->
                  told.add(
                      "The files that other programs keep for "
                          + table
                          + " are not in the backup."));
          writing.finish();
          if (Files.exists(warehouse.home().resolve("master.key"))) {
            told.add(
                "The home's master.key is not in the backup. Keep it apart: credentials cannot be read without it.");
          }
          told.add(
              "Wrote %,d files, %,d bytes, to %s."
                  .formatted(writing.lines.size(), writing.bytes, folder));
          return told;
        });
  }

  private final class Writing implements HomeCopy.Target {
    private final Path copy;
    private final List<String> lines = new ArrayList<>();
    private long bytes;

    Writing(Path copy) {
      this.copy = copy;
    }

    @Override
    public Path folder() {
      return copy;
    }

    @Override
    public void add(Path source, Path name) {
      try {
        list(copy(source, copy.resolve(name)), copy.resolve(name));
      } catch (IOException e) {
        throw GeneralError.STORAGE_FAILED.error(name, e);
      }
    }

    private void list(String hash, Path file) throws IOException {
      lines.add(hash + "  " + folder.relativize(file));
      bytes += Files.size(file);
    }

    /** The metastore is listed last, and so restored last: until then the folder is no home. */
    void finish() throws IOException {
      Path metastore = copy.resolve(Metastore.FILE);
      list(MoreFiles.asByteSource(metastore).hash(Hashing.sha256()).toString(), metastore);
      Files.delete(copy.resolve("lock"));
      syncFolders(folder);
      Path draft =
          Files.write(
              folder.resolve(LIST + ".new"),
              lines,
              StandardOpenOption.CREATE_NEW,
              StandardOpenOption.SYNC);
      Files.move(draft, folder.resolve(LIST), StandardCopyOption.ATOMIC_MOVE);
      Disk.sync(folder);
    }
  }

  /**
   * Makes a home in a new or empty folder, checking each file. If that fails, the folder is left
   * empty.
   */
  public void restoreTo(Path target) {
    Path home = target.toAbsolutePath().normalize();
    if (!Files.isRegularFile(folder.resolve(LIST))) {
      throw HomeError.BAD_BACKUP.error(folder, "it is no backup, or one that was never finished");
    }
    var _ =
        fill(
            home,
            "a home",
            () -> {
              List<String> lines = Files.readAllLines(folder.resolve(LIST));
              if (lines.isEmpty() || !lines.getLast().endsWith(COPY + "/" + Metastore.FILE)) {
                throw HomeError.BAD_BACKUP.error(folder, LIST + " is cut short");
              }
              for (String line : lines) {
                restoreFile(line, home);
              }
              syncFolders(home);
              Metastore.adopt(home, () -> {});
              return home;
            });
  }

  private void restoreFile(String line, Path home) throws IOException {
    Matcher entry = LINE.matcher(line);
    if (!entry.matches() || !home.resolve(entry.group(2)).normalize().startsWith(home)) {
      throw HomeError.BAD_BACKUP.error(folder, LIST + " has the line '" + line + "'");
    }
    Path source = folder.resolve(COPY).resolve(entry.group(2));
    if (!Files.isRegularFile(source)
        || !copy(source, home.resolve(entry.group(2))).equals(entry.group(1))) {
      throw HomeError.BAD_BACKUP.error(
          folder, "the file " + folder.relativize(source) + " is missing or damaged");
    }
  }

  /** Fills an empty folder, which only its owner can enter if it is made here. */
  private static <T> T fill(Path target, String what, Filling<T> filling) {
    try {
      if (!Files.exists(target)) {
        MoreFiles.createParentDirectories(target);
        Files.createDirectory(
            target,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Disk.sync(Objects.requireNonNull(target.getParent()));
      } else if (!Files.isDirectory(target) || !MoreFiles.listFiles(target).isEmpty()) {
        throw HomeError.FOLDER_IN_USE.error(target, what);
      }
      try {
        return filling.run();
      } catch (IOException | RuntimeException e) {
        MoreFiles.deleteDirectoryContents(target, RecursiveDeleteOption.ALLOW_INSECURE);
        throw e;
      }
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(target, e);
    }
  }

  /** Returns the hash of the bytes, which are durable by then. */
  private static String copy(Path from, Path to) throws IOException {
    MoreFiles.createParentDirectories(to);
    try (HashingInputStream in =
            new HashingInputStream(Hashing.sha256(), Files.newInputStream(from));
        FileChannel out =
            FileChannel.open(to, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      in.transferTo(Channels.newOutputStream(out));
      out.force(true);
      return in.hash().toString();
    }
  }

  private static void syncFolders(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      for (Path each : all.filter(Files::isDirectory).toList()) {
        Disk.sync(each);
      }
    }
  }
}
