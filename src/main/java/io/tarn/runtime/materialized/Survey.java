package io.tarn.runtime.materialized;

import com.google.common.hash.Hashing;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.schema.Coverage;
import io.tarn.runtime.Frame;
import io.tarn.runtime.lake.SourceSurvey;
import io.tarn.tables.Portions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;

/** The portions that a formula's sources have at one moment, and plans that read just those. */
final class Survey {
  /** Where a portion is in its source. */
  private record Entry(int place, long bytes) {}

  private final Formula formula;
  private final List<Portions> sources = new ArrayList<>();
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final Set<String> uncommitted = new HashSet<>();
  private final Map<String, Long> snapshots = new TreeMap<>();
  private final SourceSurvey within;

  Survey(Frame frame, Formula formula) {
    this.formula = formula;
    // The partial results also serve other queries, so only their own conditions may leave a file
    // out.
    Plan inner = formula.core() == null ? formula.plan() : formula.core().partial();
    Set<Integer> ofInner = formula.sourcesOf(inner);
    within = new SourceSurvey(frame, inner);
    SourceSurvey around = new SourceSurvey(frame, formula.plan());
    for (Plan source : formula.sources()) {
      boolean isOnlyWithin =
          ofInner.contains(sources.size()) && formula.additivity().occursOnce(source);
      SourceSurvey survey = isOnlyWithin ? within : around;
      if (source instanceof Plan.Scan scan
          && frame.connection().tables().snapshotOf(scan.table()) instanceof Long snapshot) {
        snapshots.put(Integer.toString(sources.size()), snapshot);
      }
      add(source instanceof Plan.Scan scan ? survey.of(scan) : survey.of((Plan.FileScan) source));
    }
  }

  private void add(Portions source) {
    String prefix = sources.size() + ":";
    for (int place = 0; place < source.all().size(); place++) {
      Portions.Portion portion = source.all().get(place);
      String key =
          prefix
              + (portion.version() == null
                  ? UUID.randomUUID()
                  : Hashing.murmur3_128().hashUnencodedChars(portion.version()));
      // Two paths may name one file.
      while (entries.putIfAbsent(key, new Entry(place, portion.bytes())) != null) {
        key += "+";
      }
      if (portion.version() == null) {
        uncommitted.add(key);
      }
    }
    sources.add(source);
  }

  /** In the order of the sources, and of their files. */
  Set<String> portions() {
    return entries.keySet();
  }

  List<String> portionsOf(Set<Integer> numbers) {
    return entries.keySet().stream()
        .filter(key -> numbers.contains(Coverage.sourceOf(key)))
        .toList();
  }

  Map<String, Long> snapshots() {
    return snapshots;
  }

  /** Whether the partial results depend on a source's column. */
  boolean isUsed(Column column) {
    return within.isUsed(column);
  }

  boolean hasUncommitted() {
    return !uncommitted.isEmpty();
  }

  long files(Collection<String> portions) {
    return portions.stream().filter(key -> !uncommitted.contains(key)).count();
  }

  long bytes(Collection<String> portions) {
    return portions.stream().mapToLong(key -> entry(key).bytes()).sum();
  }

  long bytesOf(Set<Integer> numbers) {
    return bytes(portionsOf(numbers));
  }

  private Entry entry(String key) {
    return Objects.requireNonNull(entries.get(key));
  }

  /** A part of the formula, over all portions. */
  Plan read(Plan part) {
    return read(part, Set.of(), List.of());
  }

  /** A part of the formula, in which some sources have only some of their portions. */
  Plan read(Plan part, Set<Integer> narrowed, List<String> portions) {
    return new Rewriter() {
      @Override
      public Plan plan(Plan node) {
        if (node instanceof Plan.Shared shared && formula.additivity().isOnlyUse(shared)) {
          // Its rows may differ from batch to batch.
          return plan(shared.input());
        } else if (!(node instanceof Plan.Scan || node instanceof Plan.FileScan)) {
          return super.plan(node);
        }
        int number = formula.sources().indexOf(node);
        if (number < 0) {
          return node;
        }
        Portions source = sources.get(number);
        List<Integer> places =
            narrowed.contains(number)
                ? portions.stream()
                    .filter(key -> Coverage.sourceOf(key) == number)
                    .map(key -> entry(key).place())
                    .toList()
                : IntStream.range(0, source.all().size()).boxed().toList();
        return places.isEmpty()
            ? new Plan.Values(node.columns(), List.of())
            : source.reader().apply(places);
      }
    }.plan(part);
  }
}
