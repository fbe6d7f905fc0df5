package io.tarn.runtime.materialized;

import com.google.common.collect.Sets;
import io.tarn.ir.schema.Coverage;
import io.tarn.ir.schema.Coverage.Batch;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The least work that brings a view's stored rows up to a survey of its sources.
 *
 * @param kept the batches that still hold
 * @param dropped those that have lost a portion
 * @param unread the drivers' portions that no kept batch has
 * @param reason null if the rows are fresh
 * @param files how many must be read; after a change, without those of the sources that have not
 *     changed
 */
record Backlog(
    boolean incremental,
    Set<Integer> drivers,
    List<Batch> kept,
    List<Batch> dropped,
    List<String> unread,
    @Nullable String reason,
    long files) {
  /** Reading so much takes a moment, whichever side of a join it is on. */
  private static final long SMALL_BYTES = 16 << 20;

  private static final int LARGEST_RATIO = 4;

  static Backlog of(Formula formula, Survey survey, Coverage old) {
    if (!old.signature().equals(formula.signature())) {
      return full(
          formula,
          survey,
          old.signature().isEmpty()
              ? "no earlier result can be used"
              : "the query or something beneath it has changed");
    }
    Set<String> before = old.portions();
    Set<String> gone = Sets.difference(before, survey.portions()).immutableCopy();
    Set<String> added = Sets.difference(survey.portions(), before).immutableCopy();
    if (gone.isEmpty() && added.isEmpty()) {
      return new Backlog(true, old.drivers(), old.batches(), List.of(), List.of(), null, 0);
    }
    String reason = describe(added.size(), gone.size());
    if (formula.core() == null) {
      return full(formula, survey, reason + "; the query cannot be computed in parts");
    }
    Set<Integer> changed = sourcesOf(Sets.union(gone, added));
    Set<Integer> inner = Sets.intersection(changed, formula.sourcesOf(formula.core().partial()));
    long outerFiles = survey.files(survey.portionsOf(Sets.difference(changed, inner)));
    if (old.drivers().containsAll(inner)) {
      Map<Boolean, List<Batch>> holding =
          old.batches().stream()
              .collect(
                  Collectors.partitioningBy(batch -> Collections.disjoint(batch.portions(), gone)));
      List<Batch> kept = Objects.requireNonNull(holding.get(true));
      return kept.isEmpty() && !old.batches().isEmpty()
          ? full(formula, survey, reason)
          : partly(
              survey,
              old.drivers(),
              kept,
              Objects.requireNonNull(holding.get(false)),
              reason,
              outerFiles);
    }
    Set<Integer> grown =
        formula
            .additivity()
            .drivers(formula.core().input(), source -> inner.contains(source) ? 1 : 0);
    if (!grown.containsAll(inner)
        || !Collections.disjoint(sourcesOf(gone), inner)
        || !isComparable(survey, old.drivers(), grown)) {
      return full(formula, survey, reason + " in a joined source");
    }
    // Another side of a join has grown, and all results so far are one batch of that side.
    List<String> covered = survey.portionsOf(grown).stream().filter(before::contains).toList();
    return partly(
        survey,
        grown,
        List.of(new Batch(Batch.joining(old.batches()).tags(), covered, survey.bytes(covered))),
        List.of(),
        reason,
        outerFiles);
  }

  /** Whether some sources are not much larger than others. */
  private static boolean isComparable(Survey survey, Set<Integer> some, Set<Integer> others) {
    return survey.bytesOf(some) <= LARGEST_RATIO * survey.bytesOf(others) + SMALL_BYTES;
  }

  /** Whether some sources are much smaller than others, or small anyway. */
  static boolean isSlight(Survey survey, Set<Integer> some, Set<Integer> others) {
    return survey.bytesOf(some) <= survey.bytesOf(others) / LARGEST_RATIO + SMALL_BYTES;
  }

  static Backlog partly(
      Survey survey,
      Set<Integer> drivers,
      List<Batch> kept,
      List<Batch> dropped,
      String reason,
      long otherFiles) {
    Set<String> covered = new HashSet<>(Batch.joining(kept).portions());
    List<String> unread =
        survey.portionsOf(drivers).stream().filter(key -> !covered.contains(key)).toList();
    return new Backlog(
        true, drivers, kept, dropped, unread, reason, survey.files(unread) + otherFiles);
  }

  static Backlog full(Formula formula, Survey survey, String reason) {
    Set<Integer> drivers =
        formula.core() == null
            ? Set.of()
            : formula
                .additivity()
                .drivers(formula.core().input(), source -> survey.bytesOf(Set.of(source)));
    return new Backlog(
        false,
        drivers,
        List.of(),
        List.of(),
        survey.portionsOf(drivers),
        reason,
        survey.files(survey.portions()));
  }

  static Set<Integer> sourcesOf(Set<String> portions) {
    return portions.stream().map(Coverage::sourceOf).collect(Collectors.toSet());
  }

  private static String describe(int added, int gone) {
    String more = added + (added == 1 ? " new file" : " new files");
    String fewer = gone + (gone == 1 ? " file" : " files") + " changed or removed";
    return gone == 0 ? more : added == 0 ? fewer : more + ", " + fewer;
  }

  boolean isEmpty() {
    return reason == null;
  }
}
