package io.tarn.runtime.lake;

import io.tarn.lake.StoredFile;
import java.util.Map;
import java.util.Set;

/**
 * What a schedule knows of the files that it waits for. Its run's loads leave alone those that may
 * still be growing.
 *
 * @param settled the version of each file that has stayed the same for long enough
 * @param unsettled the names of the others that it has seen
 */
public record Settling(Map<String, String> settled, Set<String> unsettled, long quietMillis) {
  /** Its key in the context of the run's connection. */
  public static final String KEY = "settling files";

  /** Of a file that the schedule has not seen, only its own time can tell. */
  boolean mayGrow(String name, StoredFile file) {
    return settled.get(name) instanceof String version
        ? !version.equals(file.version())
        : unsettled.contains(name)
            || System.currentTimeMillis() - file.modifiedMillis() < quietMillis;
  }
}
