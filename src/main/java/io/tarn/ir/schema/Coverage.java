package io.tarn.ir.schema;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the stored rows of a materialized view were computed from. A portion of a source, such as a
 * file at one version, is known by a key that starts with the source's number and a colon.
 *
 * @param signature differs whenever the query's meaning may; empty if the rows can never be shown
 *     to be fresh
 * @param sources the tables and paths that the query reads
 * @param drivers the numbers of the sources whose portions are computed in batches
 * @param unbatched the portions of the other sources
 * @param snapshots the state of each source that is a table with no pending changes, by its number
 * @param partialRows how many rows the batches have together
 * @param refreshes the latest, oldest first
 */
public record Coverage(
    String signature,
    Set<String> sources,
    Set<Integer> drivers,
    List<Batch> batches,
    List<String> unbatched,
    Map<String, Long> snapshots,
    long partialRows,
    List<Entry> refreshes) {

  /** Some portions, whose partial results are the rows with these tags. */
  public record Batch(List<Long> tags, List<String> portions, long bytes) {
    public static Batch joining(List<Batch> batches) {
      return new Batch(
          batches.stream().flatMap(batch -> batch.tags.stream()).toList(),
          batches.stream().flatMap(batch -> batch.portions.stream()).toList(),
          batches.stream().mapToLong(Batch::bytes).sum());
    }
  }

  /** One refresh. Its times are microseconds from 1970, and no two end together. */
  public record Entry(
      boolean incremental,
      String reason,
      long filesRead,
      long rows,
      long startMicros,
      long endMicros) {}

  public static Coverage ofNothing(List<Entry> refreshes) {
    return new Coverage("", Set.of(), Set.of(), List.of(), List.of(), Map.of(), 0, refreshes);
  }

  /** Takes a table of partial results. */
  public static Coverage of(@Nullable Table partials) {
    return partials != null && partials.facet(Facet.Partials.class) instanceof Facet.Partials facet
        ? facet.coverage()
        : ofNothing(List.of());
  }

  public static int sourceOf(String portion) {
    return Integer.parseInt(portion, 0, portion.indexOf(':'), 10);
  }

  public Set<String> portions() {
    Set<String> all = new HashSet<>(unbatched);
    batches.forEach(batch -> all.addAll(batch.portions));
    return all;
  }
}
