package io.tarn.runtime.lake;

import io.tarn.ir.access.Actor;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Rights;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Grant;
import io.tarn.lake.Location;
import io.tarn.lake.Mounts;
import io.tarn.lake.Place;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one way from a statement's path to a place in the lake, which asks whether its actor may go
 * there.
 */
final class FileRights {
  private final Mounts mounts;
  private final Path home;

  FileRights(Mounts mounts, Path home) {
    this.mounts = mounts;
    this.home = home;
  }

  /** The path is relative to the source, or whole if there is none. */
  Place open(
      Catalog catalog, Actor actor, Privilege privilege, @Nullable DataSource source, String path) {
    Rights rights = new Rights(catalog, actor);
    if (rights.isAdministrator()) {
      return mounts.resolve(catalog, source, path);
    }
    String verb = privilege.words().toLowerCase(Locale.ROOT);
    Place place;
    if (source != null) {
      if (!rights.mayUse(source, privilege)) {
        throw AccessError.FILES_DENIED.error(verb, "the data source '" + source.name() + "'");
      }
      place = mounts.resolve(catalog, source, path);
    } else if (wayFromGrant(rights, privilege, path) instanceof List<String> way) {
      place = mounts.resolve(catalog, null, path).confinedToLast(way.size());
    } else {
      throw AccessError.FILES_DENIED
          .error(verb, "'" + Secrets.masked(path) + "'")
          .withHint(
              actor.confinement() == 0
                  ? "An administrator can GRANT "
                      + privilege.words()
                      + " ON MOUNT 'a folder above it'."
                  : "Under EXECUTE AS, use a data source of the database, or make that TRUSTWORTHY.");
    }
    if (touchesHome(place)) {
      throw AccessError.FILES_DENIED.error(verb, "a folder that holds the home, or lies in it");
    }
    return place;
  }

  /**
   * A whole URL that a table's log names. It may not lead out of the table's data source, or of the
   * actor's mounts.
   */
  Place follow(Catalog catalog, FileSet files, String url) {
    return files.source() == null
        ? open(catalog, files.actor(), Privilege.READ, null, url)
        : mounts.within(catalog, files.source(), url);
  }

  /**
   * The parts that lead to a path from the widest granted folder above it. A denial cancels each
   * grant that it overlaps.
   */
  private static @Nullable List<String> wayFromGrant(
      Rights rights, Privilege privilege, String path) {
    Location wanted = Location.of(path.stripTrailing());
    if (wanted.parts().stream()
        .anyMatch(part -> part.equals(".") || part.equals("..") || part.contains("\\"))) {
      return null;
    }
    List<Grant> grants =
        rights.onMounts().stream().filter(grant -> grant.right() == privilege).toList();
    List<Location> denied =
        grants.stream().filter(grant -> !grant.gives()).map(FileRights::folderOf).toList();
    return grants.stream()
        .filter(Grant::gives)
        .map(FileRights::folderOf)
        .filter(folder ->
            denied.stream()
                .allMatch(other ->
                    other.wayTo(folder, true) == null && folder.wayTo(other, true) == null))
        .map(folder -> folder.wayTo(wanted, folder.isWindows()))
        .filter(Objects::nonNull)
        .max(Comparator.comparingInt(List::size))
        .orElse(null);
  }

  private static Location folderOf(Grant grant) {
    return Location.of(Objects.requireNonNull(Grants.prefixOf(grant)));
  }

  /** No path leaves the root of its storage, so only that root need be compared. */
  private boolean touchesHome(Place place) {
    String root = place.storage().address("");
    if (!root.startsWith("/")) {
      return false;
    }
    try {
      Path real = home.toRealPath();
      return real.startsWith(root) || Path.of(root).startsWith(real);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error("the home", e);
    }
  }
}
