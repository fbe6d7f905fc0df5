package io.tarn.tables;

import io.tarn.catalog.Metastore;
import io.tarn.catalog.StoredValues;
import io.tarn.engine.Engine;
import io.tarn.engine.EngineConnection;
import io.tarn.ir.schema.Catalog;
import io.tarn.lake.Mounts;
import io.tarn.tables.iceberg.Collector;
import io.tarn.tables.iceberg.HomeCopy;
import io.tarn.tables.iceberg.Locations;
import io.tarn.tables.iceberg.Placements;
import io.tarn.tables.iceberg.ScratchSpace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The objects and tables of one home, which all connections share. */
public final class Warehouse implements AutoCloseable {
  private final Metastore metastore;
  private final Mounts mounts;
  private final Locations locations;
  private final Collector collector;
  private final Housekeeping housekeeping;
  private final Publisher publisher;
  private final ScratchSpace scratch;
  private final StoredValues storedTallies;
  private final Journal journal;
  private final Locks locks = new Locks();
  private final Compactor compactor = new Compactor(this);
  private MemoryBudget budget = MemoryBudget.ofHeap();
  private final Map<Long, Tally> tallies = new ConcurrentHashMap<>();
  private final Map<Long, Lock> commitTurns = new ConcurrentHashMap<>();
  private final AtomicInteger temporaryIds = new AtomicInteger();

  private record StoredJournal(StoredValues values) implements Journal {
    @Override
    public NavigableMap<String, String> entries(String prefix) {
      return values.entries(prefix);
    }

    @Override
    public void put(String key, String value) {
      values.put(key, value);
    }

    @Override
    public void remove(String key) {
      values.remove(key);
    }
  }

  private Warehouse(Metastore metastore, Mounts mounts) {
    this.metastore = metastore;
    this.mounts = mounts;
    this.locations = new Locations(metastore, new Placements(metastore, mounts, this::catalog));
    this.collector =
        new Collector(metastore, locations, mounts.stores().cache(), () -> edition().objects());
    this.housekeeping = new Housekeeping(metastore, collector);
    this.scratch = new ScratchSpace(metastore, locations);
    this.publisher = new Publisher(metastore, locations);
    this.storedTallies = metastore.values("counters");
    this.journal = new StoredJournal(metastore.values("journal"));
  }

  /**
   * Opens a home, making it if need be. If another process owns it, runs {@code onWait} and waits.
   */
  public static Warehouse open(Path home, Mounts mounts, Runnable onWait) {
    Metastore metastore = Metastore.open(home, onWait);
    try {
      return new Warehouse(metastore, mounts);
    } catch (RuntimeException e) {
      metastore.close();
      throw e;
    }
  }

  public Transaction connect(EngineConnection engine, int connectionId) {
    return new WarehouseTransaction(
        this, new ReadScopes(engine, collector, budget), locks.newOwner(connectionId));
  }

  WarehouseTransaction connectItself(EngineConnection engine) {
    return (WarehouseTransaction) connect(engine, 0);
  }

  /** Lets it compact tables in the background. */
  public void compactWith(Engine engine) {
    compactor.use(engine);
  }

  /**
   * Copies what is committed now into a folder, and returns the tables that lie outside the home.
   */
  public List<String> copyTo(HomeCopy.Target target) {
    return new HomeCopy(metastore, locations, collector, mounts).writeTo(target);
  }

  /** Replaces the budget, for the connections that are opened from now on. */
  public void limitRows(MemoryBudget limit) {
    budget = limit;
  }

  Compactor compactor() {
    return compactor;
  }

  /** The journal as committed. A change made here is durable at once. */
  public Journal journal() {
    return journal;
  }

  public ScratchSpace scratch() {
    return scratch;
  }

  /** The real path of the home. */
  public Path home() {
    return metastore.home();
  }

  /** The objects as committed. */
  public Catalog catalog() {
    return edition().objects();
  }

  Edition edition() {
    return publisher.edition();
  }

  Publisher publisher() {
    return publisher;
  }

  Locations locations() {
    return locations;
  }

  Collector collector() {
    return collector;
  }

  /** Protects the files that a transaction is about to write. */
  Collector.Use beginWriting() {
    housekeeping.start();
    return collector.use(edition().publishedMillis());
  }

  long newObjectId() {
    return metastore.newObjectId();
  }

  /**
   * The numbers wrap around, long after the tables that had them are gone. None is -1, which is
   * their parent.
   */
  long newTemporaryId() {
    return -2L - Math.floorMod(temporaryIds.getAndIncrement(), Integer.MAX_VALUE);
  }

  Lock commitTurn(long table) {
    return commitTurns.computeIfAbsent(table, _ -> new ReentrantLock());
  }

  Tally tally(long id) {
    return tallies.computeIfAbsent(id, _ -> Tally.read(id, storedTallies));
  }

  StoredValues storedTallies() {
    return storedTallies;
  }

  /** Has a counter read anew from the metastore. */
  void forgetTally(long id) {
    tallies.remove(id);
  }

  void forgetObject(long id) {
    forgetTally(id);
    commitTurns.remove(id);
    collector.noteLitter(id);
  }

  /** Close the transactions first. */
  @Override
  public void close() {
    try (metastore) {
      compactor.close();
      housekeeping.close();
      scratch.sweep();
      List<Tally> ahead = tallies.values().stream().filter(Tally::isStoredAhead).toList();
      if (!ahead.isEmpty()) {
        metastore.atomically(() -> ahead.forEach(tally -> tally.writeTo(storedTallies)));
      }
    }
  }
}
