package io.tarn.bench;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Whether a large result streams: the peak resident memory of a process that prints one. */
final class PrintBenchmark implements Benchmark {
  private static final int ROWS = 10_000_000;
  private static final int ROWS_BETWEEN_READINGS = 20_000;

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    String query = "SELECT * FROM " + Data.openRowset(data.sales(ROWS));
    long start = System.nanoTime();
    Process process = Launch.tarn(data, scratch, query).start();
    long rows = 0;
    long sumOfIds = 0;
    double peak = 0;
    try (BufferedReader lines = process.inputReader()) {
      lines.readLine();
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        // A full pipe keeps the process alive, so the last reading comes just before its end.
        if (rows++ % ROWS_BETWEEN_READINGS == 0) {
          peak = Launch.peakGigabytes(process);
        }
        sumOfIds += Long.parseLong(line, 0, line.indexOf(','), 10);
      }
    }
    Launch.requireSuccess(process);
    if (rows != ROWS || sumOfIds != ROWS * (ROWS + 1L) / 2) {
      throw new AssertionError("Tarn printed " + rows + " rows, whose ids add up to " + sumOfIds);
    }
    System.err.printf(Locale.ROOT, "  printed in %.1f s%n", (System.nanoTime() - start) / 1e9);
    return List.of(new Figure("10 million rows as CSV, peak memory", peak, "GB", 1));
  }
}
