package io.tarn.engine.trino;

import io.tarn.engine.sql.cluster.ClusterWriter;
import java.util.List;
import java.util.Map;

/** Writes closed plans for Trino. */
public final class TrinoWriter extends ClusterWriter {
  public TrinoWriter() {
    super(new TrinoGrammar());
  }

  @Override
  public String driver() {
    return "io.trino.jdbc.TrinoDriver";
  }

  /** A query does not outlive its coordinator, for which the driver would wait two minutes. */
  @Override
  public Map<String, String> driverOptions() {
    return Map.of("timeout", "30s");
  }

  @Override
  public List<String> settings() {
    return List.of("SET TIME ZONE 'UTC'");
  }

  @Override
  public String name(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }
}
