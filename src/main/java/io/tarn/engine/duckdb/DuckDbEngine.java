package io.tarn.engine.duckdb;

import com.google.common.base.Suppliers;
import io.tarn.engine.Engine;
import io.tarn.engine.EngineConnection;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;

/** The embedded engine. */
public final class DuckDbEngine implements Engine {
  private final Supplier<Instance> instance;
  private final Path spillFolder;
  private volatile boolean loaded;

  private DuckDbEngine(Path spillFolder) {
    this.spillFolder = spillFolder;
    instance =
        Suppliers.memoize(() -> {
          Instance opened = new Instance(spillFolder);
          loaded = true;
          return opened;
        });
  }

  /**
   * Returns at once, and loads DuckDB when it is first needed.
   *
   * @param spillFolder where to keep what does not fit in memory; made when needed, if its parent
   *     exists
   */
  public static DuckDbEngine start(Path spillFolder) {
    return new DuckDbEngine(spillFolder);
  }

  /** Limits the memory of the engines that this process loads from now on. */
  public static void limitMemory(int mebibytes) {
    System.setProperty(Instance.MEMORY_LIMIT, mebibytes + "MiB");
  }

  /**
   * Deletes the files that a killed process has spilled. Call it only once the folder has no other
   * owner.
   */
  public void sweep() {
    if (spillFolder.toFile().listFiles() instanceof File[] left) {
      Arrays.stream(left).forEach(File::delete);
    }
  }

  /** Loads DuckDB in the background, for a caller that expects to need it. */
  public void preload() {
    // Closing then waits for the loader, so the process never ends halfway through loading.
    loaded = true;
    Thread.ofPlatform()
        .daemon()
        .name("duckdb-loader")
        .start(() -> {
          var _ = instance.get();
        });
  }

  @Override
  public EngineConnection connect() {
    return new DuckDbConnection(instance);
  }

  @Override
  public void close() {
    if (loaded) {
      instance.get().close();
    }
  }
}
