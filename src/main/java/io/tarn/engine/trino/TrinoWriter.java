package io.tarn.engine.trino;

import io.tarn.engine.sql.cluster.ClusterWriter;
import java.util.List;

/** Writes closed plans for Trino. */
public final class TrinoWriter extends ClusterWriter {
  public TrinoWriter() {
    super(new TrinoGrammar());
  }

  @Override
  public String driver() {
    return "io.trino.jdbc.TrinoDriver";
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
