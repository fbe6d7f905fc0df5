package io.tarn.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Starts whole processes, as a user would. */
final class Launch {
  private Launch() {}

  /** {@code ./tarn run}, printing CSV. */
  static ProcessBuilder tarn(Data data, Path home, String sql) {
    return command(
        "./tarn",
        "run",
        "--home",
        home.toString(),
        "--mount",
        data.mount(),
        "--format",
        "csv",
        "-c",
        "SET NOCOUNT ON; " + sql);
  }

  /** A JVM with no options, and the DuckDB driver as it is shipped. */
  static ProcessBuilder stockDuckDb(String sql) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return command(
        java,
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        System.getProperty("bench.stockClassPath"),
        StockDuckDb.class.getName(),
        sql);
  }

  /** Runs a process to its end, and gives the lines that it printed, split at commas. */
  static List<List<String>> rows(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.start();
    List<List<String>> rows =
        process.inputReader().lines().map(line -> List.of(line.split(",", -1))).toList();
    requireSuccess(process);
    return rows;
  }

  static void requireSuccess(Process process) throws InterruptedException {
    if (process.waitFor() != 0) {
      throw new AssertionError("The process ended with status " + process.exitValue());
    }
  }

  /** The most resident memory that a live process has had. */
  static double peakGigabytes(Process process) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e9)
        .findAny()
        .orElseThrow();
  }

  static ProcessBuilder command(String... words) {
    return new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT);
  }
}
