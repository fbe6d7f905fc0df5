package io.tarn.runtime.lake;

import io.tarn.catalog.ObjectFormat;
import io.tarn.ir.session.RejectLog;
import io.tarn.tables.Journal;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Keeps rejected rows in the journal, which drops them with their table; a temporary table's, in
 * memory.
 */
public final class StoredRejects implements RejectLog {
  private final Journal journal;
  private final Map<Long, List<Entry>> temporary = new ConcurrentHashMap<>();

  /** What one statement rejected. */
  public record Batch(List<Entry> entries) {}

  StoredRejects(Journal journal) {
    this.journal = journal;
  }

  private static String prefix(long table) {
    return Journal.prefixOf(table) + "rejected ";
  }

  @Override
  public List<Entry> read(long table) {
    return table < 0
        ? temporary.getOrDefault(table, List.of())
        : journal.entries(prefix(table)).values().stream()
            .flatMap(text -> ObjectFormat.read(text, Batch.class).entries().stream())
            .toList();
  }

  @Override
  public void add(long table, List<Entry> entries) {
    if (table < 0) {
      temporary.merge(
          table, entries, (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
    } else {
      journal.put(
          prefix(table) + "%019d %s".formatted(System.currentTimeMillis(), UUID.randomUUID()),
          ObjectFormat.write(new Batch(entries), Batch.class));
    }
  }

  @Override
  public void clear(long table) {
    temporary.remove(table);
    List.copyOf(journal.entries(prefix(table)).keySet()).forEach(journal::remove);
  }
}
