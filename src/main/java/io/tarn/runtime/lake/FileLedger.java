package io.tarn.runtime.lake;

import com.google.common.base.Strings;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.session.TableFacts.LoadedFile;
import io.tarn.lake.StoredFile;
import io.tarn.tables.Journal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The files that a table has loaded, or a schedule has seen arrive. Each is an entry of the
 * journal, so it is committed with its transaction and dropped with its object.
 */
public final class FileLedger {
  private final Journal journal;
  private final String prefix;

  public FileLedger(Journal journal, CatalogObject keeper) {
    this.journal = journal;
    this.prefix = Journal.prefixOf(keeper.id()) + "file ";
  }

  /** The entries whose names start with a text. */
  public Map<String, LoadedFile> under(String start) {
    Map<String, LoadedFile> files = new LinkedHashMap<>();
    journal
        .entries(prefix + start)
        .forEach((key, value) -> {
          String name = key.substring(prefix.length());
          String[] parts = value.split(" ", 3);
          files.put(
              name,
              new LoadedFile(name, parts[2], Long.parseLong(parts[0]), Long.parseLong(parts[1])));
        });
    return files;
  }

  /**
   * At least the entries of these names. A load from one folder does not read those of the others.
   */
  Map<String, LoadedFile> around(Set<String> names) {
    return names.stream().reduce(Strings::commonPrefix).map(this::under).orElse(Map.of());
  }

  public void note(String name, StoredFile file, long millis) {
    journal.put(prefix + name, file.size() + " " + millis + " " + file.version());
  }

  public void forget(String name) {
    journal.remove(prefix + name);
  }
}
