package io.tarn.engine.spark;

import io.tarn.engine.sql.cluster.ClusterWriter;
import java.util.List;
import java.util.stream.Stream;

/** Writes closed plans for Spark's Thrift server. */
public final class SparkWriter extends ClusterWriter {
  public SparkWriter() {
    super(new SparkGrammar());
  }

  @Override
  public String driver() {
    return "org.apache.hive.jdbc.HiveDriver";
  }

  @Override
  public List<String> settings() {
    return Stream.of(
            "ansi.enabled=true",
            "session.timeZone=UTC",
            "timestampType=TIMESTAMP_LTZ",
            "decimalOperations.allowPrecisionLoss=false",
            "parser.escapedStringLiterals=false",
            "variable.substitute=false",
            "legacy.statisticalAggregate=false")
        .map(setting -> "SET spark.sql." + setting)
        .toList();
  }

  @Override
  public String name(String identifier) {
    return '`' + identifier.replace("`", "``") + '`';
  }
}
