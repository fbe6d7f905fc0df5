package io.tarn.catalog;

import io.tarn.ir.error.EngineError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.HomeError;
import io.tarn.ir.error.TableError;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import io.tarn.lake.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A home's durable state, apart from its tables' files. Each update is durable by itself, unless it
 * is made inside {@link #atomically}.
 */
public final class Metastore implements AutoCloseable {
  /** The name of a metastore that lies in its home. */
  public static final String FILE = "metastore.db";

  private static final String FORMAT = "format";
  private static final String FOLDER = "folder";
  private static final String INODE = "inode";
  private static final String LAST_OBJECT_ID = "last object id";

  /** The first database and its schema have the id 1 and this one, and users' objects follow. */
  private static final long FIRST_SCHEMA_ID = 1000;

  private final Path home;
  private final HomeLock lock;
  private final MetastoreConnection connection;
  private final StoredValues settings;
  private final TablePointers pointers;
  private final AtomicLong lastObjectId = new AtomicLong(FIRST_SCHEMA_ID);

  private Metastore(Path home, HomeLock lock, MetastoreConnection connection) {
    this.home = home;
    this.lock = lock;
    this.connection = connection;
    this.settings = new StoredValues(connection, "home");
    this.pointers = new TablePointers(connection);
  }

  /** Opens a home, making it if need be. If another owns it, runs {@code onWait} and waits. */
  public static Metastore open(Path folder, Runnable onWait) {
    return open(folder, onWait, false);
  }

  public static boolean existsIn(Path folder) {
    return Files.exists(folder.resolve(FILE)) || PostgresDatabase.recordedIn(folder) != null;
  }

  /** Has a home that was moved or copied take the place of the original. */
  public static void adopt(Path folder, Runnable onWait) {
    open(folder, onWait, true).close();
  }

  private static Metastore open(Path folder, Runnable onWait, boolean adopts) {
    Path home;
    HomeLock lock;
    try {
      Disk.createFolders(folder.toAbsolutePath());
      home = folder.toRealPath();
      lock = HomeLock.acquire(home, onWait);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(folder, e);
    }
    MetastoreConnection connection = null;
    try {
      connection = new MetastoreConnection(MetastoreDatabase.of(home));
      Metastore metastore = new Metastore(home, lock, connection);
      metastore.prepare(adopts);
      return metastore;
    } catch (RuntimeException e) {
      if (connection != null) {
        connection.close();
      }
      lock.close();
      throw e;
    }
  }

  private void prepare(boolean adopts) {
    if (!connection.hasTable("tarn_values")) {
      connection.atomically(this::create);
    }
    long format = settings.number(FORMAT, 0);
    if (format > MetastoreLayout.FORMAT) {
      throw TableError.NEWER_HOME.error(home, format, MetastoreLayout.FORMAT);
    }
    lastObjectId.set(settings.number(LAST_OBJECT_ID, FIRST_SCHEMA_ID));
    if (adopts) {
      settle();
    } else if (isShared() && formerFolder() instanceof String former) {
      throw HomeError.NOT_ADOPTED.error(former, "its metastore in PostgreSQL", home);
    }
  }

  /** Where the home lay before it was moved or copied; null once it has been settled here. */
  public @Nullable String formerFolder() {
    String folder = settings.get(FOLDER);
    return home.toString().equals(folder) && lock.inode().equals(settings.get(INODE))
        ? null
        : folder;
  }

  /** Notes that whatever the home keeps outside its folder belongs to the one in this folder. */
  public void settle() {
    settings.put(INODE, lock.inode());
    settings.put(FOLDER, home);
  }

  private void create() {
    connection.createTables();
    settings.put(FORMAT, MetastoreLayout.FORMAT);
    settle();
    ObjectIndex empty = new ObjectIndex();
    Identity first = Identity.of(1, CatalogObject.ROOT, Database.FIRST);
    ObjectChanges changes =
        new ObjectChanges(
            Set.of(),
            List.of(
                new Database(first, Database.DEFAULT_COLLATION),
                new Schema(Identity.of(FIRST_SCHEMA_ID, first.id(), Schema.DEFAULT))));
    write(changes, empty, empty.after(changes));
  }

  /** The real path of the home. */
  public Path home() {
    return home;
  }

  public TablePointers pointers() {
    return pointers;
  }

  /** Facts about the home as a whole. */
  public StoredValues settings() {
    return settings;
  }

  public StoredValues values(String area) {
    return new StoredValues(connection, area);
  }

  public long newObjectId() {
    long id = lastObjectId.incrementAndGet();
    if (id > Integer.MAX_VALUE) {
      throw GeneralError.LIMIT_EXCEEDED.error("the objects ever made in a home", Integer.MAX_VALUE);
    }
    return id;
  }

  /**
   * Keeps the ids given so far from being given again after a restart, though their objects may
   * never be committed.
   */
  public void keepObjectIds() {
    settings.put(LAST_OBJECT_ID, lastObjectId.get());
  }

  /** Reads the objects' names. Each definition is read when it is first used. */
  public ObjectIndex readObjects() {
    ObjectIndex index = new ObjectIndex();
    connection
        .query(
            "SELECT id, parent, namespace, name, depends_on FROM tarn_objects",
            row ->
                new ObjectEntry(
                    row.number(1),
                    row.number(2),
                    Namespace.valueOf(row.text(3).split(" ", 2)[0]),
                    row.text(4),
                    parseIds(row.text(5)),
                    this))
        .forEach(index::add);
    return index;
  }

  CatalogObject readDefinition(long id) {
    return ObjectFormat.read(
        connection
            .query("SELECT definition FROM tarn_objects WHERE id = ?", row -> row.text(1), id)
            .getFirst());
  }

  /** The stored text of each of a parent's children, by id. */
  List<Map.Entry<Long, String>> readDefinitions(long parent) {
    return connection.query(
        "SELECT id, definition FROM tarn_objects WHERE parent = ?",
        row -> Map.entry(row.number(1), row.text(2)),
        parent);
  }

  private static List<Long> parseIds(String text) {
    return text.isEmpty() ? List.of() : Stream.of(text.split(" ", -1)).map(Long::valueOf).toList();
  }

  /** Stores the changes that lead from one catalog to another. Call it inside a transaction. */
  public void write(ObjectChanges changes, ObjectIndex before, ObjectIndex after) {
    boolean schemasChange = false;
    for (long id : changes.removed()) {
      // Readers of the old catalog will need the old definition, so it is read now.
      schemasChange |= holdsTables(before.byId(id));
      connection.update("DELETE FROM tarn_objects WHERE id = ?", id);
    }
    for (CatalogObject object : changes.added()) {
      schemasChange |= holdsTables(object);
      connection.update(
          "INSERT INTO tarn_objects VALUES (?, ?, ?, ?, ?, ?)",
          object.id(),
          object.parent(),
          // The distinction is part of the table's unique key.
          (object.namespace().name() + " " + object.distinction()).strip(),
          object.name(),
          ObjectEntry.dependenciesOf(object).stream()
              .map(String::valueOf)
              .collect(Collectors.joining(" ")),
          ObjectFormat.write(object));
    }
    if (schemasChange) {
      pointers.listNamespaces(before, after);
    }
    keepObjectIds();
  }

  private static boolean holdsTables(@Nullable CatalogObject object) {
    return object instanceof Database || object instanceof Schema;
  }

  /** Makes the updates of {@code work} durable together, or none of them if it throws. */
  public void atomically(Runnable work) {
    connection.atomically(work);
  }

  /** Whether it is on a server, where other programs are expected to make tables. */
  public boolean isShared() {
    return connection.database() instanceof PostgresDatabase;
  }

  /** Writes all that it holds into a new SQLite file. */
  public void copyTo(Path file) {
    copyTo(new SqliteDatabase(file));
  }

  /**
   * Copies a home's own metastore to PostgreSQL, which the home uses from then on. Until the copy
   * is whole, the home stays as it was.
   */
  public static void move(Path home, String url, Runnable onWait) {
    PostgresDatabase target = new PostgresDatabase(url);
    try (Metastore metastore = open(home, onWait)) {
      if (metastore.isShared()) {
        throw EngineError.METASTORE_MOVED.error(metastore.connection.database());
      }
      if (metastore.formerFolder() instanceof String former) {
        throw HomeError.NOT_ADOPTED.error(
            former, "what it keeps outside its folder", metastore.home);
      }
      metastore.copyTo(target);
      target.recordIn(metastore.home);
      metastore.connection.close();
      SqliteDatabase.setAside(metastore.home);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(home, e);
    }
  }

  private void copyTo(MetastoreDatabase database) {
    try (MetastoreConnection target = new MetastoreConnection(database)) {
      if (target.hasTable("tarn_values")) {
        throw EngineError.METASTORE_TAKEN.error(database);
      }
      connection.atomically(() ->
          target.atomically(() -> {
            target.createTables();
            MetastoreLayout.TABLES.forEach(table -> connection.copy(table.name(), target));
          }));
    }
  }

  /** Whether another program has committed since the last call. */
  public boolean changedOutside() {
    return connection.changedOutside();
  }

  @Override
  public void close() {
    try (lock) {
      connection.close();
    }
  }
}
