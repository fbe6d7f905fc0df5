package io.tarn.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tarn.ir.schema.RemoteEngine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What {@code ./dev bench [NAME...]} runs. It exits with 1 if a target is missed. */
public final class Benchmarks {
  private static final Path FOLDER = Path.of(".cache/bench").toAbsolutePath();

  private Benchmarks() {}

  private static Map<String, Benchmark> all() {
    Map<String, Benchmark> all = new LinkedHashMap<>();
    all.put("aggregate", new AggregateBenchmark());
    all.put("start", new StartBenchmark());
    all.put("print", new PrintBenchmark());
    all.put("tpch", new TpchBenchmark());
    all.put("insert", new InsertBenchmark());
    all.put("hplsql", new HplsqlBenchmark());
    all.put("statistics", new StatisticsBenchmark());
    all.put("store", new ObjectStoreBenchmark());
    all.put("cetas", new CetasBenchmark());
    all.put("pruning", new PruningBenchmark());
    all.put("server", new ServerBenchmark());
    all.put("schemaless", new SchemalessBenchmark());
    all.put("tds", new TdsBenchmark());
    all.put("http", new HttpBenchmark());
    all.put("scale", new ScaleBenchmark());
    all.put("procedures", new ProcedureBenchmark());
    all.put("dialects", new DialectBenchmark());
    all.put("plsql", new PlsqlBenchmark());
    all.put("growth", new GrowthBenchmark());
    all.put("refresh", new RefreshBenchmark());
    all.put("spark", new SparkBenchmark());
    all.put("on-trino", new EngineBenchmark(RemoteEngine.Kind.TRINO));
    all.put("on-spark", new EngineBenchmark(RemoteEngine.Kind.SPARK));
    return all;
  }

  public static void main(String[] arguments) throws Exception {
    Map<String, Benchmark> all = all();
    List<String> names = arguments.length == 0 ? List.copyOf(all.keySet()) : List.of(arguments);
    if (!all.keySet().containsAll(names)) {
      System.err.println("The benchmarks are: " + String.join(" ", all.keySet()));
      System.exit(2);
    }
    Data data = new Data(Files.createDirectories(FOLDER.resolve("data")));
    boolean met = true;
    for (String name : names) {
      Path scratch = Files.createTempDirectory(FOLDER, name);
      try {
        for (Benchmark.Figure figure : all.get(name).measure(data, scratch)) {
          System.out.printf(
              Locale.ROOT,
              "%-10s %-52s %8.2f %-5s target %6.2f  %s%n",
              name,
              figure.label(),
              figure.value(),
              figure.unit(),
              figure.target(),
              figure.met() ? "met" : "MISSED");
          met &= figure.met();
        }
      } finally {
        MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
    System.exit(met ? 0 : 1);
  }
}
