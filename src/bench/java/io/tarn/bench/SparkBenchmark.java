package io.tarn.bench;

import java.nio.file.Path;
import java.util.List;

/** What one turn of a loop costs in Spark's SQL scripting, after one run to warm up. */
final class SparkBenchmark implements Benchmark {
  private static final Path SPARK = Path.of(".cache/bench/spark").toAbsolutePath();

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    ProcessBuilder command =
        Launch.command(
            SPARK.resolve("bin/python").toString(),
            "src/bench/resources/procedures/spark.py",
            SPARK.resolve("iceberg.jar").toString(),
            scratch.toString());
    command.environment().put("JAVA_HOME", SPARK.resolve("lib/jvm").toString());
    command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return Launch.rows(command).stream()
        .map(row ->
            Figure.withoutTarget(
                row.getFirst() + ", a turn in Spark",
                Double.parseDouble(row.getLast()) / 1000,
                "ms"))
        .toList();
  }
}
