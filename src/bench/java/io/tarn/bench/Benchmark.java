package io.tarn.bench;

import java.nio.file.Path;
import java.util.List;

/** One measurement. To add another, implement this and list it in {@link Benchmarks}. */
interface Benchmark {
  /**
   * Measures, printing details to standard error, and throws if an answer is wrong.
   *
   * @param scratch an empty folder
   */
  List<Figure> measure(Data data, Path scratch) throws Exception;

  /** A result, and the most that it may be, or else the least. */
  record Figure(String label, double value, String unit, double target, boolean isLeast) {
    Figure(String label, double value, String unit, double most) {
      this(label, value, unit, most, false);
    }

    static Figure atLeast(String label, double value, String unit, double least) {
      return new Figure(label, value, unit, least, true);
    }

    static Figure withoutTarget(String label, double value, String unit) {
      return atLeast(label, value, unit, 0);
    }

    boolean met() {
      return isLeast ? value >= target : value <= target;
    }
  }
}
