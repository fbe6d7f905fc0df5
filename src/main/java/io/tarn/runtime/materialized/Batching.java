package io.tarn.runtime.materialized;

import io.tarn.ir.schema.Coverage.Batch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Decides which portions are computed and kept together. A batch that loses a portion is computed
 * again, so more batches mean less work after a change, and more partial results to combine.
 */
final class Batching {
  private static final int FIRST_BATCHES = 16;
  private static final int MOST_BATCHES = 32;
  private static final int FEWEST_BATCHES = 4;

  /** Combining so many partial results takes a moment. */
  private static final long FEW_ROWS = 1 << 20;

  private Batching() {}

  /** Neighbours stay together, since files come and go in order. */
  static List<Batch> cut(Survey survey, Backlog backlog) {
    long target = survey.bytesOf(backlog.drivers()) / FIRST_BATCHES;
    long tag = Batch.joining(backlog.kept()).tags().stream().max(Long::compare).orElse(0L);
    List<Batch> batches = new ArrayList<>();
    List<String> unread = backlog.unread();
    long bytes = 0;
    for (int from = 0, to = 1; to <= unread.size(); to++) {
      bytes += survey.bytes(List.of(unread.get(to - 1)));
      if (bytes > target || to == unread.size()) {
        batches.add(new Batch(List.of(++tag), unread.subList(from, to), bytes));
        from = to;
        bytes = 0;
      }
    }
    return batches;
  }

  /**
   * Joins the smallest neighbours if there are too many batches, or if they repeat very many
   * groups.
   */
  static List<Batch> joined(List<Batch> batches, long partialRows, long viewRows) {
    boolean repeats = partialRows > Math.max(FEW_ROWS, FEWEST_BATCHES * viewRows);
    if (!repeats && batches.size() <= MOST_BATCHES) {
      return batches;
    }
    List<Batch> fewer = new ArrayList<>(batches);
    while (fewer.size() > (repeats ? FEWEST_BATCHES : (FIRST_BATCHES + MOST_BATCHES) / 2)) {
      int first =
          IntStream.range(0, fewer.size() - 1)
              .boxed()
              .min(Comparator.comparingLong(i -> fewer.get(i).bytes() + fewer.get(i + 1).bytes()))
              .orElseThrow();
      fewer.set(first, Batch.joining(fewer.subList(first, first + 2)));
      fewer.remove(first + 1);
    }
    return fewer;
  }
}
