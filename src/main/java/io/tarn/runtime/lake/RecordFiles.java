package io.tarn.runtime.lake;

import com.google.common.base.Throwables;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.plan.Plan;
import io.tarn.lake.ListedFile;
import io.tarn.lake.record.DelimitedCursor;
import io.tarn.lake.record.JsonCursor;
import io.tarn.lake.record.JsonRecord;
import io.tarn.lake.record.KeyValueCursor;
import io.tarn.lake.record.RecordCursor;
import io.tarn.runtime.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the files of one scan as records, on all processors. */
final class RecordFiles {
  /** Changes with the meaning of what is kept in the cache. */
  private static final int VERSION = 2;

  private static final long STRETCH_BYTES = 8 << 20;
  private static final long POLL_MILLIS = 20;

  private final Connection connection;
  private final FileLayout.Records layout;
  private final boolean keepsLine;
  private volatile boolean stops;

  RecordFiles(Connection connection, Plan.FileScan scan) {
    this.connection = connection;
    this.layout = (FileLayout.Records) scan.layout();
    this.keepsLine =
        scan.values().stream().anyMatch(value -> value.column().name().equals(KeyValueCursor.RAW));
  }

  /** Names a file's records as they are now. */
  String key(ListedFile file) {
    return String.join(
        "\0", VERSION + " " + layout + keepsLine, file.stored().address(), file.stored().version());
  }

  /** A record may lack the fields that are not wanted. */
  RecordCursor open(ListedFile file, JsonCursor.Stretch stretch, Predicate<String> wanted) {
    return switch (layout.syntax()) {
      case JSON -> new JsonCursor(file, layout.unwrapsSplunk(), stretch);
      case KEY_VALUE -> new KeyValueCursor(file, keepsLine);
      case DELIMITED -> new DelimitedCursor(file, Objects.requireNonNull(layout.text()));
      case PARQUET ->
          RowCursor.ofParquet(
              connection.engine().upkeep(),
              file,
              connection.lake().schemas(connection.engine(), List.of(file)).getFirst(),
              wanted);
    };
  }

  /** The next record, unless the statement has ended. */
  @Nullable JsonRecord next(RecordCursor cursor) {
    if (stops) {
      throw GeneralError.CANCELLED.error();
    }
    return cursor.next();
  }

  /** For each file, what some work makes of each of its stretches. */
  <T> List<List<T>> each(
      List<ListedFile> files, BiFunction<ListedFile, JsonCursor.Stretch, T> work) {
    if (layout.syntax() != FileLayout.Syntax.PARQUET) {
      var _ = ListedFile.local(files);
    }
    try (ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
      try {
        List<List<Future<T>>> started = new ArrayList<>();
        for (ListedFile file : files) {
          started.add(
              stretches(file).stream()
                  .map(stretch -> threads.submit(() -> work.apply(file, stretch)))
                  .toList());
        }
        List<List<T>> results = new ArrayList<>();
        for (ListedFile file : files) {
          results.add(
              finish(
                  started.get(results.size()),
                  threads,
                  () -> work.apply(file, JsonCursor.Stretch.ALL)));
        }
        return results;
      } catch (RuntimeException | Error e) {
        stops = true;
        throw e;
      }
    }
  }

  private List<JsonCursor.Stretch> stretches(ListedFile file) {
    return layout.syntax() == FileLayout.Syntax.JSON
        ? JsonCursor.divide(file, STRETCH_BYTES)
        : List.of(JsonCursor.Stretch.ALL);
  }

  /**
   * A cut may have fallen within a record, so only a reading of the whole file can find fault with
   * it.
   */
  private <T> List<T> finish(
      List<Future<T>> stretches, ExecutorService threads, Callable<T> whole) {
    try {
      return stretches.stream().map(this::await).toList();
    } catch (SqlException e) {
      if (stretches.size() == 1 || e.condition() == GeneralError.CANCELLED) {
        throw e;
      }
      stretches.forEach(stretch -> stretch.cancel(false));
      return List.of(await(threads.submit(whole)));
    }
  }

  private <T> T await(Future<T> work) {
    while (true) {
      connection.poll();
      try {
        return work.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException _) {
        // It is time to see whether the statement has been cancelled.
      } catch (ExecutionException e) {
        Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
        throw new IllegalStateException(e);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw GeneralError.CANCELLED.error();
      }
    }
  }
}
