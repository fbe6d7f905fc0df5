package io.tarn.lake;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A folder on local disk.
 *
 * @param root a real path
 * @param ignoresCase whether names match without case, as on Windows
 * @param folders where the folders of one listing lead; null if each path is followed anew
 */
record LocalStorage(Path root, boolean ignoresCase, @Nullable Map<String, Path> folders)
    implements Storage {
  private LocalStorage(Path root, boolean ignoresCase) {
    this(root, ignoresCase, null);
  }

  @Override
  public LocalStorage forListing() {
    return new LocalStorage(root, ignoresCase, new ConcurrentHashMap<>());
  }

  static LocalStorage at(Path root, boolean ignoresCase) {
    return new LocalStorage(real(root.toAbsolutePath().normalize()), ignoresCase);
  }

  @Override
  public LocalStorage under(String folder) {
    return new LocalStorage(resolve(folder), ignoresCase);
  }

  @Override
  public String address(String path) {
    return resolve(path).toString();
  }

  @Override
  public @Nullable List<String> names(String folder) {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(resolveFolder(folder))) {
      List<String> names = new ArrayList<>();
      entries.forEach(entry -> names.add(entry.getFileName().toString()));
      return names;
    } catch (DirectoryIteratorException e) {
      throw failure(folder, Objects.requireNonNull(e.getCause()));
    } catch (NoSuchFileException | NotDirectoryException _) {
      return null;
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  @Override
  public boolean isFolder(String path) {
    return Files.isDirectory(resolve(path));
  }

  @Override
  public @Nullable StoredFile file(String path) {
    Path file = entry(path);
    try {
      BasicFileAttributes facts =
          Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (facts.isSymbolicLink()) {
        file = resolve(path);
        facts = Files.readAttributes(file, BasicFileAttributes.class);
      }
      return facts.isRegularFile()
          ? new StoredFile(
              new LocalStorage(root, ignoresCase),
              path,
              facts.size(),
              facts.size() + "@" + facts.lastModifiedTime().to(TimeUnit.NANOSECONDS),
              facts.lastModifiedTime().toMillis())
          : null;
    } catch (IOException e) {
      if (Files.isDirectory(parent(file)) && !(e instanceof NoSuchFileException)) {
        throw failure(path, e);
      }
      return null;
    }
  }

  @Override
  public Path local(StoredFile file) {
    return resolve(file.path());
  }

  @Override
  public Path workFolder(String folder) {
    createFolder(folder);
    return resolve(folder);
  }

  @Override
  public void keep(Path written, String path) {
    try {
      Disk.sync(written);
      Disk.rename(written, resolve(path));
      // The writer may have made folders on the way to it.
      for (Path above = parent(resolve(path)); !above.equals(root); above = parent(above)) {
        Disk.sync(parent(above));
      }
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  @Override
  public void copyIn(Path file, String path) {
    try {
      Path target = resolve(path);
      Disk.createFolders(parent(target));
      Disk.sync(Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING));
      Disk.sync(parent(target));
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  @Override
  public void createFolder(String folder) {
    try {
      Disk.createFolders(resolve(folder));
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  @Override
  public void move(String from, String to) {
    try {
      if (file(from) != null) {
        Disk.rename(resolve(from), resolve(to));
      }
    } catch (IOException e) {
      throw failure(to, e);
    }
  }

  @Override
  public void delete(String path) {
    try {
      Path entry = resolve(path);
      if (Files.deleteIfExists(entry)) {
        Disk.sync(parent(entry));
      }
    } catch (DirectoryNotEmptyException _) {
      // What is left in it is not Tarn's.
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  private static Path parent(Path entry) {
    return Objects.requireNonNullElse(entry.getParent(), entry);
  }

  /** Follows links, which may not lead out of the root. */
  private Path resolve(String path) {
    Path entry = entry(path);
    return Files.isSymbolicLink(entry) ? inside(real(entry), path) : entry;
  }

  private Path resolveFolder(String path) {
    if (folders == null) {
      return resolve(path);
    }
    Path folder = folders.get(path);
    if (folder == null) {
      folder = resolve(path);
      folders.put(path, folder);
    }
    return folder;
  }

  /** The same, but for a link that is the path's last part. */
  private Path entry(String path) {
    if (path.isEmpty()) {
      return root;
    }
    int slash = path.lastIndexOf('/');
    Path folder = resolveFolder(path.substring(0, Math.max(slash, 0)));
    String name = path.substring(slash + 1);
    return inside(
        ignoresCase && !name.isEmpty() ? withoutCase(folder, name) : folder.resolve(name), path);
  }

  private Path inside(Path entry, String path) {
    if (!entry.normalize().startsWith(root)) {
      throw LakeError.OUTSIDE_ROOT.error(path);
    }
    return entry;
  }

  private static Path withoutCase(Path folder, String name) {
    Path exact = folder.resolve(name);
    String[] names = Files.exists(exact) ? null : folder.toFile().list();
    return names == null
        ? exact
        : Arrays.stream(names)
            .filter(name::equalsIgnoreCase)
            .sorted()
            .findFirst()
            .map(folder::resolve)
            .orElse(exact);
  }

  private static Path real(Path path) {
    try {
      return path.toFile().getCanonicalFile().toPath();
    } catch (IOException e) {
      throw failure(path.toString(), e);
    }
  }

  private static SqlException failure(String path, IOException cause) {
    return GeneralError.STORAGE_FAILED.error(path, cause);
  }
}
