package io.tarn.lake;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A hidden folder of an object store, in which another engine writes an {@link Outbox}'s files.
 * They are moved within the store, so Tarn never has their bytes. While the folder may exist, the
 * outbox holds an empty file of its name, by which a crash's leftovers are found.
 */
public final class Delivery implements AutoCloseable {
  private static final String PREFIX = "_delivery-";

  private final String name = PREFIX + UUID.randomUUID();
  private final Path folder;
  private final Storage store;
  private boolean isComplete;

  /** The outbox must have a store. */
  public Delivery(Outbox outbox) {
    this.folder = outbox.folder().toAbsolutePath();
    this.store = Objects.requireNonNull(outbox.store());
    var _ = standIn(name);
  }

  /** Whether a file of an outbox stands for such a folder. */
  public static boolean isMarkedBy(Path file) {
    return String.valueOf(file.getFileName()).startsWith(PREFIX);
  }

  public String url() {
    return Objects.requireNonNull(store.url(name));
  }

  /** Moves an object to its place and returns its stand-in; null if it is not in this folder. */
  public @Nullable Path take(String url) {
    if (!url.startsWith(url() + "/")) {
      return null;
    }
    isComplete = true;
    String file = UUID.randomUUID() + ".parquet";
    Path standIn = standIn(file);
    store.move(name + url.substring(url().length()), file);
    if (store.file(file) == null) {
      throw GeneralError.STORAGE_FAILED.error(url, "the engine wrote it to another store");
    }
    return standIn;
  }

  private Path standIn(String file) {
    try {
      return Files.createFile(Files.createDirectories(folder).resolve(file));
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(folder, e);
    }
  }

  /** An engine may go on writing for a moment after its statement has failed. */
  @Override
  public void close() {
    clear(isComplete);
    if (!isComplete) {
      var _ = ForkJoinPool.commonPool().schedule(() -> clear(true), 1, TimeUnit.MINUTES);
    }
  }

  private void clear(boolean isFinal) {
    try {
      store.deleteTree(name);
      if (isFinal) {
        Files.deleteIfExists(folder.resolve(name));
      }
    } catch (IOException | SqlException _) {
      // The mark stays, and the folder goes with the outbox's other leftovers.
    }
  }
}
