package io.tarn.runtime.lake;

import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Rights;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.lake.LakeEntry;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Namespace;
import io.tarn.lake.Place;
import io.tarn.lake.Storage;
import io.tarn.lake.StoredFile;
import io.tarn.runtime.Connection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows the lake a folder at a time, as far as a connection's user may read it. */
public final class Browsing {
  private final Connection connection;

  public Browsing(Connection connection) {
    this.connection = connection;
  }

  /** The current database's data sources, then the mounts or the granted parts of them. */
  public List<LakeEntry> roots() {
    Rights rights = connection.rights();
    Stream<LakeEntry> sources =
        connection.catalog().children(connection.database().id(), Namespace.DATA_SOURCE).stream()
            .filter(source -> rights.mayUse((DataSource) source, Privilege.READ))
            .map(source -> LakeEntry.folder(source.name(), source.name(), ""));
    Stream<String> prefixes =
        rights.isAdministrator()
            ? connection.lake().mountedPrefixes().stream()
            : rights.onMounts().stream()
                .filter(grant -> grant.gives() && grant.right() == Privilege.READ)
                .map(grant -> Objects.requireNonNull(Grants.prefixOf(grant)));
    return Stream.concat(
            sources,
            prefixes.distinct().sorted().map(prefix -> LakeEntry.folder(prefix, null, prefix)))
        .toList();
  }

  /** The first entries of a folder, in the order of their names. */
  public List<LakeEntry> entries(@Nullable String sourceName, String path, int most) {
    Place folder =
        connection
            .lake()
            .place(
                connection.tables(),
                connection.rights().actor(),
                Privilege.READ,
                sourceName == null ? null : source(sourceName),
                path);
    if (!(folder.storage().names(folder.path()) instanceof List<String> names)) {
      throw LakeError.NO_SUCH_FOLDER.error(folder.shown());
    }
    String prefix = path.isEmpty() || path.endsWith("/") ? path : path + "/";
    return names.stream()
        .filter(name -> !name.startsWith("."))
        .sorted()
        .limit(most)
        .map(name ->
            folder.storage().file(Storage.join(folder.path(), name)) instanceof StoredFile file
                ? new LakeEntry(name, sourceName, prefix + name, file.size(), file.modifiedMillis())
                : LakeEntry.folder(name, sourceName, prefix + name))
        .toList();
  }

  private DataSource source(String name) {
    if (connection.catalog().find(connection.database().id(), Namespace.DATA_SOURCE, name)
        instanceof DataSource source) {
      return source;
    }
    throw NameError.UNKNOWN_OBJECT.error(name);
  }
}
