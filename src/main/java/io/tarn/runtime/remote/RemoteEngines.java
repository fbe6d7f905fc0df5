package io.tarn.runtime.remote;

import com.google.common.collect.Maps;
import io.tarn.engine.jdbc.Drivers;
import io.tarn.engine.jdbc.Endpoint;
import io.tarn.engine.jdbc.ScratchAccess;
import io.tarn.engine.spark.SparkScratch;
import io.tarn.engine.spark.SparkWriter;
import io.tarn.engine.sql.SqlWriter;
import io.tarn.engine.trino.TrinoScratch;
import io.tarn.engine.trino.TrinoWriter;
import io.tarn.ir.error.EngineError;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.schema.Credential;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.lake.remote.ObjectStores;
import io.tarn.tables.iceberg.ScratchSpace;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What a home's connections share in their use of other engines. It costs nothing until one is
 * used.
 */
public final class RemoteEngines {
  private final ScratchSpace scratch;
  private final ObjectStores stores;
  private final Path drivers;
  private final Map<RemoteEngine.Kind, SqlWriter> writers = new ConcurrentHashMap<>();
  private final AtomicInteger openRelations = new AtomicInteger();

  public RemoteEngines(ScratchSpace scratch, ObjectStores stores, Path drivers) {
    this.scratch = scratch;
    this.stores = stores;
    this.drivers = drivers;
  }

  ScratchSpace scratch() {
    return scratch;
  }

  /**
   * Counts the {@link FileRelation}s, so that a home which has none need not look for them in its
   * plans.
   */
  AtomicInteger openRelations() {
    return openRelations;
  }

  SqlWriter writer(RemoteEngine engine) {
    return writers.computeIfAbsent(
        engine.kind(),
        kind ->
            switch (kind) {
              case TRINO -> new TrinoWriter();
              case SPARK -> new SparkWriter();
            });
  }

  /** Takes the codec in which the session is to write Parquet. */
  Endpoint endpoint(
      RemoteEngine engine, @Nullable Credential credential, FileLayout.Compression compression) {
    requireAllowed(engine);
    SqlWriter writer = writer(engine);
    Map<String, String> login =
        new HashMap<>(
            Maps.filterKeys(writer.driverOptions(), name -> !engine.url().contains(name + "=")));
    if (credential != null) {
      login.put("user", credential.principal());
      if (credential.sealedSecret() != null) {
        login.put("password", stores.vault().secretOf(credential));
      }
    } else if (!engine.url().contains("user=")) {
      login.put("user", "tarn");
    }
    return new Endpoint(
        Drivers.load(drivers, writer.driver()),
        engine.url(),
        login,
        writer.settings(),
        access(engine).settings(writer.name(engine.catalog()), compression));
  }

  static ScratchAccess access(RemoteEngine engine) {
    return switch (engine.kind()) {
      case TRINO -> new TrinoScratch();
      case SPARK -> new SparkScratch();
    };
  }

  private void requireAllowed(RemoteEngine engine) {
    try {
      if (!stores.network().allows(new URI(engine.address().substring("jdbc:".length())))) {
        throw EngineError.ENGINE_UNREACHABLE.error(
            engine.name(), stores.network().forbids(engine.address()));
      }
    } catch (URISyntaxException e) {
      throw EngineError.ENGINE_UNREACHABLE.error(engine.name(), e.getReason());
    }
  }
}
