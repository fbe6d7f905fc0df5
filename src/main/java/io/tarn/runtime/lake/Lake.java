package io.tarn.runtime.lake;

import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tarn.engine.EngineConnection;
import io.tarn.engine.ParquetSchema;
import io.tarn.ir.access.Actor;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.session.RejectLog;
import io.tarn.ir.type.Type;
import io.tarn.lake.FolderChange;
import io.tarn.lake.ListedFile;
import io.tarn.lake.Listing;
import io.tarn.lake.Location;
import io.tarn.lake.Mounts;
import io.tarn.lake.Place;
import io.tarn.lake.StagedView;
import io.tarn.lake.format.TableFolder;
import io.tarn.lake.format.TableSnapshot;
import io.tarn.lake.remote.ObjectCache;
import io.tarn.lake.text.TextInference;
import io.tarn.runtime.Connection;
import io.tarn.tables.Transaction;
import io.tarn.tables.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A home's way to the lake, which its connections share. */
public final class Lake {
  private static final int MOST_SCHEMAS = 100_000;
  private static final int MOST_LISTINGS = 10;

  private final Mounts mounts;
  private final FileRights rights;
  private final Publishing publishing;
  private final RejectLog rejectLog;
  private final QueryLog queries = new QueryLog();
  private final KnownFields fields = new KnownFields();
  private final TextInference inference = new TextInference();
  private final Cache<String, ParquetSchema> schemas =
      CacheBuilder.newBuilder().maximumSize(MOST_SCHEMAS).build();

  private Lake(Mounts mounts, Warehouse warehouse, Path home) {
    this.rights = new FileRights(mounts, home);
    this.mounts = mounts;
    this.rejectLog = new StoredRejects(warehouse.journal());
    this.publishing =
        new Publishing(mounts, warehouse.journal(), warehouse::catalog, warehouse.home());
  }

  /** Finishes the writes that a crash interrupted. */
  public static Lake open(Mounts mounts, Warehouse warehouse, Path home) {
    Lake lake = new Lake(mounts, warehouse, home);
    lake.publishing.recover();
    return lake;
  }

  public String seal(String secret) {
    return mounts.stores().vault().seal(secret);
  }

  /** Keeps the local copies of objects that are used from now on, until it is closed. */
  ObjectCache.Hold holdCopies() {
    return mounts.stores().cache().hold();
  }

  List<String> mountedPrefixes() {
    return mounts.prefixes();
  }

  KnownFields fields() {
    return fields;
  }

  ObjectCache cache() {
    return mounts.stores().cache();
  }

  TableSnapshot snapshot(Transaction transaction, FileSet files, FileLayout.Versioned layout) {
    if (files.chosen() instanceof SourceSurvey.ChosenParts chosen) {
      return chosen.snapshot();
    }
    if (files.paths().size() > 1) {
      throw GeneralError.UNSUPPORTED.error("several paths for one " + layout.format() + " table");
    }
    Catalog catalog = transaction.catalog();
    return new TableFolder(
            rights.open(
                catalog, files.actor(), Privilege.READ, files.source(), files.paths().getFirst()),
            url -> rights.follow(catalog, files, url))
        .read(layout);
  }

  /** Fails unless an actor may read, or write, at a path. */
  public void require(
      Catalog catalog, Actor actor, Privilege privilege, @Nullable DataSource source, String path) {
    var _ = rights.open(catalog, actor, privilege, source, path);
  }

  /** An external table lends its files to its readers, so whoever defines it must have them. */
  public void requireFilesOf(Catalog catalog, Actor actor, ExternalTable table) {
    if (table.located() instanceof ExternalTable.Located located) {
      located
          .paths()
          .forEach(path ->
              require(
                  catalog,
                  actor,
                  located.writable() ? Privilege.WRITE : Privilege.READ,
                  null,
                  path));
    } else if (catalog.byId(table.dataSource()) instanceof DataSource source) {
      require(catalog, actor, Privilege.READ, source, table.location());
      if (table.rejection().folder() instanceof String folder) {
        require(
            catalog,
            actor,
            Privilege.WRITE,
            Objects.requireNonNullElse(table.rejection().source(), source),
            folder);
      }
    }
  }

  public RejectLog rejectLog() {
    return rejectLog;
  }

  public QueryLog queries() {
    return queries;
  }

  Publishing publishing() {
    return publishing;
  }

  /** A path as a transaction sees it: with its own writes, and all committed ones. */
  Place place(
      Transaction transaction,
      Actor actor,
      Privilege privilege,
      @Nullable DataSource source,
      String path) {
    Place place = rights.open(transaction.catalog(), actor, privilege, source, path);
    return place.through(
        StagedView.of(
            place.storage(), Publishing.pending(transaction.journal()), publishing::folderOf));
  }

  /**
   * Lists again if a write was published meanwhile, since the listing could mix old files and new.
   */
  List<ListedFile> listSteadily(
      Transaction transaction, FileSet files, Supplier<Stream<ListedFile>> listing) {
    for (int attempt = 0; attempt < MOST_LISTINGS; attempt++) {
      long mark = publishing.mark();
      List<ListedFile> listed = listing.get().toList();
      if (files.chosen() != null
          || (publishing.since(mark) instanceof List<FolderChange> moved
              && moved.stream()
                  .noneMatch(change ->
                      fixedFolders(transaction, files).stream().anyMatch(change::overlaps)))) {
        return listed;
      }
    }
    throw LakeError.FILE_CHANGED
        .error(String.join("', '", files.paths()))
        .withHint("Run the statement again.");
  }

  /** The addresses of the paths, as far as they have no wildcards. */
  private List<String> fixedFolders(Transaction transaction, FileSet files) {
    return files.paths().stream()
        .map(path ->
            rights.open(transaction.catalog(), files.actor(), Privilege.READ, files.source(), path))
        .map(place ->
            place
                .storage()
                .address(
                    Splitter.on('/')
                        .splitToStream(place.path())
                        .takeWhile(part -> !part.contains("*"))
                        .collect(Collectors.joining("/"))))
        .toList();
  }

  Stream<ListedFile> list(Transaction transaction, FileSet files, Predicate<List<String>> wanted) {
    if (files.chosen() instanceof ChosenFiles chosen) {
      return chosen.files().stream();
    }
    // An empty file has no rows in any format.
    return files.paths().stream()
        .flatMap(path ->
            list(
                place(transaction, files.actor(), Privilege.READ, files.source(), path),
                files.table(),
                wanted))
        .filter(file -> file.stored().size() > 0);
  }

  private static Stream<ListedFile> list(
      Place place, @Nullable String table, Predicate<List<String>> wanted) {
    if (table == null) {
      return Listing.of(place, wanted);
    }
    boolean isFolder =
        place.endsWithSlash()
            || (!place.path().contains("*") && place.storage().isFolder(place.path()));
    try {
      return Listing.of(
          new Place(
              place.storage(), place.shownRoot(), place.path(), isFolder, place.ignoresCase()),
          wanted);
    } catch (SqlException e) {
      throw e.condition() == LakeError.NO_SUCH_FILE || e.condition() == LakeError.NO_SUCH_FOLDER
          ? LakeError.NO_TABLE_FOLDER.error(table, place.shown())
          : e;
    }
  }

  /** The schemas of Parquet files, each read once for as long as the file stays the same. */
  List<ParquetSchema> schemas(EngineConnection engine, List<ListedFile> files) {
    List<String> keys =
        files.stream()
            .map(file -> file.stored().address() + "\0" + file.stored().version())
            .toList();
    Map<String, ParquetSchema> known = new HashMap<>(schemas.getAllPresent(keys));
    List<Integer> missing =
        IntStream.range(0, keys.size())
            .filter(i -> !known.containsKey(keys.get(i)))
            .boxed()
            .toList();
    List<ParquetSchema> read =
        missing.isEmpty() ? List.of() : describe(engine, missing.stream().map(files::get).toList());
    for (int i = 0; i < read.size(); i++) {
      known.put(keys.get(missing.get(i)), read.get(i));
      schemas.put(keys.get(missing.get(i)), read.get(i));
    }
    return keys.stream().map(key -> Objects.requireNonNull(known.get(key))).toList();
  }

  /**
   * The engine's error need not say which file is damaged, so a failing list is halved until one
   * file is left.
   */
  private static List<ParquetSchema> describe(EngineConnection engine, List<ListedFile> files) {
    List<Path> footers = ListedFile.localParquet(files, Set.of());
    try {
      return engine.describeParquet(footers);
    } catch (SqlException e) {
      if (e.condition() == GeneralError.CANCELLED) {
        throw e;
      }
      if (files.size() == 1) {
        throw LakeError.DAMAGED_FILE.error(
            files.getFirst().shownPath(),
            e.arguments().isEmpty() ? e.getMessage() : e.arguments().getLast());
      }
      int half = files.size() / 2;
      return Stream.of(files.subList(0, half), files.subList(half, files.size()))
          .flatMap(part -> describe(engine, part).stream())
          .toList();
    }
  }

  /**
   * The columns of the first file that can be read. A damaged one is an error only for a query that
   * needs its rows.
   */
  public List<Type.Field> inferColumns(Connection connection, FileSet files, FileLayout layout) {
    try (var _ = holdCopies()) {
      return layout instanceof FileLayout.Versioned table
          ? SnapshotScan.inferColumns(
              snapshot(connection.tables(), files, table), files.paths().getFirst())
          : inferFromFiles(connection, files, layout);
    }
  }

  private List<Type.Field> inferFromFiles(Connection connection, FileSet files, FileLayout layout) {
    if (layout instanceof FileLayout.Delimited text) {
      return inference
          .columns(list(connection.tables(), files, _ -> true).iterator(), text)
          .orElseThrow(() -> LakeError.NO_FILE_TO_INFER.error(String.join("', '", files.paths())));
    }
    List<SqlException> failures = new ArrayList<>();
    return list(connection.tables(), files, _ -> true)
        .<List<Type.Field>>mapMulti((file, found) -> {
          try {
            found.accept(
                schemas(connection.engine(), List.of(file)).getFirst().fields().stream()
                    .map(field -> new Type.Field(field.name(), ParquetScans.typeOf(field, file)))
                    .toList());
          } catch (SqlException e) {
            if (e.condition() != LakeError.DAMAGED_FILE) {
              throw e;
            }
            failures.add(e);
          }
        })
        .findFirst()
        .orElseThrow(() ->
            failures.isEmpty()
                ? LakeError.NO_FILE_TO_INFER.error(String.join("', '", files.paths()))
                : failures.getFirst());
  }

  /**
   * The files that some paths name now, each under the name by which it is remembered. That is its
   * URL in one spelling, which stays the same wherever the lake is mounted.
   */
  public Map<String, ListedFile> survey(Connection connection, FileSet files) {
    String root = files.source() == null ? "" : files.source().location() + "/";
    Map<String, ListedFile> found = new LinkedHashMap<>();
    listSteadily(
            connection.tables(),
            files,
            () -> list(connection.tables(), files, _ -> true).peek(_ -> connection.poll()))
        .forEach(file -> found.putIfAbsent(Location.of(root + file.shownPath()).canonical(), file));
    return found;
  }
}
