package io.tarn.session;

import io.tarn.catalog.Metastore;
import io.tarn.engine.Engine;
import io.tarn.engine.duckdb.DuckDbEngine;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.Network;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.lake.Mounts;
import io.tarn.lake.remote.ObjectStores;
import io.tarn.runtime.Connection;
import io.tarn.runtime.OutputLog;
import io.tarn.runtime.Roster;
import io.tarn.runtime.lake.Lake;
import io.tarn.runtime.remote.RemoteEngines;
import io.tarn.runtime.remote.RoutedConnection;
import io.tarn.runtime.schedule.Premises;
import io.tarn.runtime.schedule.Scheduler;
import io.tarn.tables.MemoryBudget;
import io.tarn.tables.Transaction;
import io.tarn.tables.Warehouse;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A folder that holds a metastore and its tables, opened by the one process that owns it. */
public final class Home implements AutoCloseable {
  private final Engine engine;
  private final Warehouse warehouse;

  private final Lake lake;
  private final RemoteEngines remoteEngines;
  private final ObjectStores stores;
  private final OutputLog outputLog;
  private final Roster roster = new Roster();

  private Home(Path folder, Engine engine, Warehouse warehouse, Mounts mounts, Path drivers) {
    this.remoteEngines = new RemoteEngines(warehouse.scratch(), mounts.stores(), drivers);
    this.stores = mounts.stores();
    this.lake = Lake.open(mounts, warehouse, folder);
    this.outputLog = new OutputLog(warehouse.journal());
    this.engine = engine;
    this.warehouse = warehouse;
    warehouse.compactWith(engine);
  }

  /**
   * Opens a home, making it if it is new, and waiting if another process owns it. Its storage is
   * kept to local files and loopback endpoints.
   *
   * @param mounts each of the form {@code PREFIX=DIR}
   */
  public static Home open(Path folder, List<String> mounts) {
    return open(folder, mounts, Network.LOOPBACK, Map.of(), () -> {});
  }

  /**
   * Opens a home that contacts the endpoints of a network, with the settings of an environment.
   *
   * @param onWait runs again and again during a wait for another process, and may throw to end it
   */
  public static Home open(
      Path folder,
      List<String> mounted,
      Network network,
      Map<String, String> environment,
      Runnable onWait) {
    Backup.refuseAsHome(folder);
    Mounts mounts = Mounts.of(mounted, ObjectStores.of(folder, network, environment));
    DuckDbEngine engine = DuckDbEngine.start(folder.resolve("spill"));
    engine.preload();
    try {
      Path drivers =
          environment.get("TARN_DRIVERS") instanceof String path
              ? Path.of(path)
              : folder.resolve("drivers");
      Warehouse warehouse = Warehouse.open(folder, mounts, onWait);
      engine.sweep();
      return new Home(folder, engine, warehouse, mounts, drivers);
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  /** Moves the metastore of a home to the PostgreSQL database that a JDBC URL names. */
  public static void moveMetastore(Path folder, String url, Runnable onWait) {
    Metastore.move(folder, url, onWait);
  }

  public static boolean existsIn(Path folder) {
    return Metastore.existsIn(folder);
  }

  /** Has a home that was moved or copied take the place of the original. */
  public static void adopt(Path folder, Runnable onWait) {
    Metastore.adopt(folder, onWait);
  }

  /** Writes a backup while connections go on working, and returns what to tell of it. */
  public List<String> backUp(Path folder) {
    return new Backup(folder).write(warehouse);
  }

  /** Opens a connection, with the values that its scripts' {@code $(name)} stand for. */
  public LocalSession connect(Dialect dialect, Map<String, String> scriptVariables) {
    return new LocalSession(newConnection(), dialect, scriptVariables);
  }

  /** Limits the memory in which the homes that are opened from now on run their queries. */
  public static void limitEngineMemory(int mebibytes) {
    DuckDbEngine.limitMemory(mebibytes);
  }

  /** Limits what rows take of the Java heap, for the connections that are opened from now on. */
  public void limitRowMemory(long bytes) {
    warehouse.limitRows(new MemoryBudget(bytes));
  }

  /** A {@code PREFIX=DIR} in the one spelling that it has from any working folder. */
  public static String absoluteMount(String mount) {
    return Mounts.absolute(mount);
  }

  /** The login of this name, as committed. */
  public @Nullable Login login(String name) {
    return (Login) warehouse.catalog().find(CatalogObject.ROOT, Namespace.LOGIN, name);
  }

  /** Whether the metastore answers. */
  public boolean isUsable() {
    try {
      var _ = warehouse.journal().entries("health");
      return true;
    } catch (SqlException _) {
      return false;
    }
  }

  /** Makes a login that does not exist yet. */
  public void addLogin(String name, PasswordVerifier verifier) {
    try (Connection connection = newConnection()) {
      Transaction tables = connection.tables();
      Identity identity = Identity.of(tables.newObjectId(), CatalogObject.ROOT, name);
      tables.put(new Login(identity, verifier, true));
      tables.commit();
    }
  }

  /** Something that runs the home's schedules, each time that it is ticked. */
  public Scheduler scheduler(
      InstantSource clock, Executor workers, Consumer<RuntimeException> faults) {
    return new Scheduler(
        new Premises(warehouse::catalog, this::newConnection, warehouse.journal(), clock),
        workers,
        faults);
  }

  Connection newConnection() {
    return roster.enrol(presence -> {
      RoutedConnection queries = new RoutedConnection(engine.connect(), remoteEngines);
      return new Connection(
          presence, queries, warehouse.connect(queries, presence.id()), lake, outputLog);
    });
  }

  @Override
  public void close() {
    try (engine;
        stores;
        warehouse) {
      outputLog.save();
    }
  }
}
