package io.tarn.runtime.lake;

import com.google.common.collect.EvictingQueue;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.schema.Catalog;
import io.tarn.lake.FolderChange;
import io.tarn.lake.Mounts;
import io.tarn.lake.Outbox;
import io.tarn.lake.Place;
import io.tarn.lake.Storage;
import io.tarn.lake.StoredFile;
import io.tarn.tables.Journal;
import io.tarn.tables.Transaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes changes to the lake's folders part of a transaction. New files are staged in a hidden
 * folder, the commit journals the change, and only then is it carried out. Readers look through the
 * journal, so to them it takes effect at the commit, all at once.
 */
final class Publishing {
  /**
   * A staging folder that may be there, under its home: a copy of the home must not clear away what
   * the original is writing.
   */
  private static final String STAGING = "lake.staging:";

  /** A change that is not yet carried out, under a key that sorts by age. */
  private static final String PENDING = "lake.pending:";

  /** The version of a file that Tarn wrote, under its address. */
  private static final String WRITTEN = "lake.written:";

  private static final int MOST_REMEMBERED = 256;

  private final Mounts mounts;
  private final Journal committed;
  private final String ownStaging;
  private final Map<String, Transaction> writers = new HashMap<>();
  private final Supplier<Catalog> catalog;
  private final Object publishingTurn = new Object();

  /** The folder of each staging folder's change, as its writer reached it. */
  private final Map<String, Storage> folders = new ConcurrentHashMap<>();

  private long lastChange;

  /**
   * The latest changes, each as it began to be carried out and as it ended, and how many there have
   * been.
   */
  private final Queue<FolderChange> moving = EvictingQueue.create(MOST_REMEMBERED);

  private long movingCount;

  Publishing(Mounts mounts, Journal committed, Supplier<Catalog> catalog, Path home) {
    this.ownStaging = STAGING + home + "\n";
    this.catalog = catalog;
    this.mounts = mounts;
    this.committed = committed;
  }

  static List<FolderChange> pending(Journal journal) {
    return journal.entries(PENDING).values().stream().map(FolderChange::decode).toList();
  }

  /** What cannot be reached now stays in the journal, through which readers go on seeing it. */
  void recover() {
    committed
        .entries(PENDING)
        .forEach((key, text) -> attempt(FolderChange.decode(text), change -> publish(key, change)));
    Set<String> waiting =
        pending(committed).stream().map(FolderChange::staging).collect(Collectors.toSet());
    committed.entries(ownStaging).values().stream()
        .map(FolderChange::decode)
        .filter(change -> !waiting.contains(change.staging()))
        .forEach(change -> attempt(change, this::discard));
  }

  private void attempt(FolderChange change, Consumer<FolderChange> step) {
    for (Storage folder : mounts.storagesAt(change.folder(), catalog.get())) {
      try {
        folders.put(change.staging(), folder);
        step.accept(change);
        return;
      } catch (SqlException _) {
        folders.remove(change.staging());
      }
    }
  }

  Storage folderOf(FolderChange change) {
    return folders.get(change.staging()) instanceof Storage known
        ? known.under("")
        : mounts.storagesAt(change.folder(), catalog.get()).stream()
            .findFirst()
            .orElseThrow(() ->
                LakeError.STORE_FAILED.error(
                    change.folder(),
                    "a write to it is unfinished, and no data source leads there"));
  }

  /** Keeps other transactions from writing in, above or below a folder until this one ends. */
  @SuppressWarnings("ReferenceEquality")
  synchronized void claim(Transaction transaction, Place folder) {
    String address = folder.storage().address(folder.path()) + "/";
    if (writers.entrySet().stream()
        .anyMatch(other ->
            other.getValue() != transaction
                && (other.getKey().startsWith(address) || address.startsWith(other.getKey())))) {
      throw LakeError.LOCATION_BUSY.error(folder.shown());
    }
    if (writers.put(address, transaction) == null) {
      transaction.afterCommit(() -> release(address));
      transaction.afterRollback(() -> release(address));
    }
  }

  private synchronized void release(String address) {
    writers.remove(address);
  }

  /** Whether Tarn wrote a file, and nothing has changed it since. */
  static boolean wrote(Transaction transaction, StoredFile file) {
    return file.version()
        .equals(
            transaction.journal().entries(WRITTEN + file.address()).get(WRITTEN + file.address()));
  }

  /**
   * Changes a folder that the transaction has claimed.
   *
   * @param writer writes the new files, and returns them
   */
  void change(
      Transaction transaction,
      Place place,
      List<StoredFile> removed,
      Function<Outbox, List<Path>> writer) {
    String address = place.storage().address(place.path());
    Storage folder = place.storage().under(place.path());
    FolderChange begun =
        new FolderChange(address, "_staging-" + UUID.randomUUID(), List.of(), List.of());
    folders.put(begun.staging(), folder);
    committed.put(stagingKey(begun), begun.encode());
    boolean existed = folder.isFolder("");
    transaction.afterRollback(() -> {
      try {
        discard(begun);
        if (!existed) {
          folder.delete("");
        }
      } catch (SqlException _) {
        // The staging folder is still in the journal, and goes at the next start.
      }
    });

    Path work = folder.workFolder(begun.staging());
    List<String> added = new ArrayList<>();
    for (Path written : writer.apply(Outbox.of(work, folder, begun.staging()))) {
      added.add(work.relativize(written).toString());
      String staged = Storage.join(begun.staging(), added.getLast());
      transaction
          .journal()
          .put(WRITTEN + folder.address(added.getLast()), kept(folder, written, staged).version());
    }
    removed.forEach(file -> transaction.journal().remove(WRITTEN + file.address()));
    FolderChange change =
        new FolderChange(
            address,
            begun.staging(),
            added,
            removed.stream().map(file -> file.address().substring(address.length() + 1)).toList());
    String key = nextKey();
    transaction.journal().put(key, change.encode());
    transaction.afterCommit(() -> publishOrWarn(key, change));
  }

  /** An engine may have put the file into the store already, and left only its stand-in. */
  private static StoredFile kept(Storage folder, Path written, String staged) {
    if (folder.isRemote()
        && written.toFile().length() == 0
        && folder.file(staged) instanceof StoredFile delivered) {
      return delivered;
    }
    folder.keep(written, staged);
    return Objects.requireNonNull(folder.file(staged));
  }

  private synchronized String nextKey() {
    lastChange = Math.max(lastChange + 1, System.currentTimeMillis());
    return PENDING + "%019d".formatted(lastChange);
  }

  /** The transaction is committed by now, so a failure must not be reported as its own. */
  private void publishOrWarn(String key, FolderChange change) {
    try {
      publish(key, change);
    } catch (SqlException e) {
      System.getLogger(Publishing.class.getName())
          .log(
              System.Logger.Level.WARNING,
              "A committed write is not yet visible to other programs; the next write there or the next start finishes it. "
                  + e.getMessage());
    }
  }

  /** An earlier change to the same files that could not be carried out goes first. */
  private void publish(String key, FolderChange change) {
    synchronized (publishingTurn) {
      committed
          .entries(PENDING)
          .headMap(key, true)
          .forEach((due, text) -> {
            FolderChange earlier = FolderChange.decode(text);
            if (earlier.overlaps(change.folder())) {
              carryOut(due, earlier);
            }
          });
    }
  }

  /** Marks the moment before a reader looks at the journal. */
  synchronized long mark() {
    return movingCount;
  }

  /** The folders whose files have moved since a mark; null if there are too many to tell. */
  synchronized @Nullable List<FolderChange> since(long mark) {
    long skipped = moving.size() - (movingCount - mark);
    return skipped < 0 ? null : moving.stream().skip(skipped).toList();
  }

  private synchronized void noteMoving(FolderChange change) {
    moving.add(new FolderChange(change.folder(), change.staging(), List.of(), List.of()));
    movingCount++;
  }

  private void carryOut(String key, FolderChange change) {
    noteMoving(change);
    Storage folder = folderOf(change);
    change.publish(folder);
    // An object store moves by copying, and the copy has a version of its own.
    for (String path : folder.isRemote() ? change.added() : List.<String>of()) {
      String written = WRITTEN + folder.address(path);
      if (committed.entries(written).containsKey(written)
          && folder.file(path) instanceof StoredFile file) {
        committed.put(written, file.version());
      }
    }
    committed.remove(key);
    forget(change);
    noteMoving(change);
  }

  private void forget(FolderChange change) {
    committed.remove(stagingKey(change));
    folders.remove(change.staging());
  }

  private void discard(FolderChange change) {
    change.discard(folderOf(change));
    forget(change);
  }

  private String stagingKey(FolderChange change) {
    return ownStaging + change.staging();
  }
}
