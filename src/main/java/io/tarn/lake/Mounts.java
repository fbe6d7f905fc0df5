package io.tarn.lake;

import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Namespace;
import io.tarn.lake.remote.ObjectStores;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says where a data source's location, or a path with no data source, leads. */
public final class Mounts {
  private final List<Mount> mounts;
  private final ObjectStores stores;

  private record Mount(String written, Location prefix, LocalStorage storage) {
    @Nullable List<String> wayTo(Location location) {
      return prefix.wayTo(location, storage.ignoresCase());
    }
  }

  private Mounts(List<Mount> mounts, ObjectStores stores) {
    this.mounts = mounts;
    this.stores = stores;
  }

  /** Takes each mount as {@code PREFIX=DIR}. A prefix may hold the sign itself. */
  public static Mounts of(List<String> written, ObjectStores stores) {
    List<Mount> mounts = new ArrayList<>();
    for (String mount : written) {
      int sign = separator(mount);
      String prefix = mount.substring(0, sign);
      mounts.add(
          new Mount(
              prefix,
              Location.of(prefix),
              LocalStorage.at(Path.of(mount.substring(sign + 1)), Location.isWindows(prefix))));
    }
    mounts.sort(Comparator.comparingInt(mount -> -mount.prefix().parts().size()));
    return new Mounts(mounts, stores);
  }

  public static String absolute(String mount) {
    int folder = separator(mount) + 1;
    return mount.substring(0, folder)
        + Path.of(mount.substring(folder)).toAbsolutePath().normalize();
  }

  private static int separator(String mount) {
    for (int sign = mount.indexOf('='); sign >= 0; sign = mount.indexOf('=', sign + 1)) {
      if (Files.isDirectory(Path.of(mount.substring(sign + 1)))) {
        return sign;
      }
    }
    return mount.indexOf('=');
  }

  /** As they were written. */
  public List<String> prefixes() {
    return mounts.stream().map(Mount::written).toList();
  }

  public ObjectStores stores() {
    return stores;
  }

  /**
   * The storages whose root is a whole address, as the journal keeps it. An object store has one
   * for each data source that leads there, since their credentials may allow different things.
   */
  public List<Storage> storagesAt(String address, Catalog catalog) {
    if (address.startsWith("/")) {
      return List.of(LocalStorage.at(Path.of(address), false));
    }
    return catalog.children(CatalogObject.ROOT, Namespace.DATABASE).stream()
        .flatMap(database -> catalog.children(database.id(), Namespace.DATA_SOURCE).stream())
        .flatMap(source -> stores.at(address, (DataSource) source, catalog).stream())
        .toList();
  }

  /** The catalog is where credentials are found. */
  public Place resolve(Catalog catalog, @Nullable DataSource source, String written) {
    String path = written.stripTrailing();
    if (path.indexOf('\0') >= 0) {
      throw LakeError.BAD_WILDCARDS.error(written, "it holds a NUL");
    }
    if (!Secrets.masked(path).equals(path)) {
      throw LakeError.BAD_WILDCARDS.error(
          Secrets.masked(written), "a signature belongs in a credential");
    }
    if (source == null) {
      return whole(catalog, null, path);
    }
    Place root = root(catalog, source);
    String relative = root.ignoresCase() ? path.replace('\\', '/') : path;
    return new Place(
        root.storage().under(root.path()),
        "",
        Place.normalise(relative, written),
        relative.endsWith("/"),
        root.ignoresCase());
  }

  /** A whole URL that a table's log names, which must not lead out of the table's data source. */
  public Place within(Catalog catalog, @Nullable DataSource source, String url) {
    if (source == null) {
      return resolve(catalog, null, url);
    } else if (Location.of(source.location()).wayTo(Location.of(url), false)
        instanceof List<String> way) {
      return resolve(catalog, source, String.join("/", way));
    }
    throw LakeError.OUTSIDE_ROOT.error(url);
  }

  private Place root(Catalog catalog, DataSource source) {
    String written = source.location();
    Location location = Location.of(written);
    if (location.host().equals(Location.FILE) && mountOf(location) == null) {
      return new Place(
          LocalStorage.at(Path.of(written.substring(written.indexOf('/'))), false),
          "",
          "",
          true,
          false);
    }
    return whole(catalog, source, written);
  }

  /** A mount wins over the network. */
  private Place whole(Catalog catalog, @Nullable DataSource source, String written) {
    Location location = Location.of(written);
    if (mountOf(location) instanceof Mount mount) {
      return place(
          mount.storage(),
          Objects.requireNonNull(mount.wayTo(location)),
          written,
          mount.storage().ignoresCase());
    } else if (stores.open(location, source, catalog) instanceof ObjectStores.Opened opened) {
      return place(opened.bucket(), opened.path(), written, false);
    }
    throw LakeError.NOT_MOUNTED
        .error(written)
        .withHint(
            "Map it to a local folder with --mount PREFIX=DIR, or create an external data source whose LOCATION is a local folder.");
  }

  private @Nullable Mount mountOf(Location location) {
    return mounts.stream().filter(mount -> mount.wayTo(location) != null).findFirst().orElse(null);
  }

  private static Place place(
      Storage storage, List<String> way, String written, boolean ignoresCase) {
    String spelled = ignoresCase ? written.replace('\\', '/') : written;
    String path = String.join("/", way);
    String shownRoot =
        way.isEmpty()
            ? spelled.replaceFirst("/*\\z", "/")
            : spelled.substring(0, Math.max(0, spelled.lastIndexOf(path)));
    return new Place(
        storage, shownRoot, Place.normalise(path, written), spelled.endsWith("/"), ignoresCase);
  }
}
