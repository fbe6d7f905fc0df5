package io.tarn.runtime.schedule;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.tarn.ir.access.Actor;
import io.tarn.ir.access.Grants;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.ScheduleError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Schedule;
import io.tarn.ir.session.TableFacts.LoadedFile;
import io.tarn.lake.ListedFile;
import io.tarn.lake.StoredFile;
import io.tarn.runtime.Connection;
import io.tarn.runtime.lake.FileLedger;
import io.tarn.runtime.lake.Settling;
import io.tarn.tables.Journal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lists a schedule's path again and again, to see files arrive and stop growing. Only its own clock
 * is trusted, since a copied file may bring an old time with it.
 */
final class FileWatch {
  /** Files that keep coming hold up one that is ready for at most so many settling times. */
  private static final int LONGEST_WAIT = 10;

  /** A file that has not had its run, and since when it has been as it is. */
  private record Sighting(StoredFile file, long sinceMillis) {}

  private final Premises premises;
  private final Schedule.Arrival arrival;
  private final long quietMillis;
  private Map<String, Sighting> arrived = Map.of();
  private Settling settling;
  private long nextLookMillis;
  private @Nullable String lastProblem;

  FileWatch(Premises premises, Schedule.Arrival arrival) {
    this.premises = premises;
    this.arrival = arrival;
    this.quietMillis = arrival.settleSeconds() * 1000;
    this.settling = new Settling(Map.of(), Set.of(), quietMillis);
  }

  boolean isTimeToLook() {
    return premises.now() >= nextLookMillis;
  }

  Settling settling() {
    return settling;
  }

  /**
   * If a run is due, returns what marks its files as seen. A problem is thrown once, however long
   * it lasts.
   */
  @Nullable Consumer<Journal> look(Schedule schedule) {
    nextLookMillis = premises.now() + arrival.pollSeconds() * 1000;
    try {
      Map<String, ListedFile> listed = list(schedule);
      lastProblem = null;
      return compare(schedule, listed);
    } catch (SqlException problem) {
      if (Objects.equals(problem.getMessage(), lastProblem)) {
        return null;
      }
      lastProblem = problem.getMessage();
      throw problem;
    }
  }

  private Map<String, ListedFile> list(Schedule schedule) {
    try (Connection connection = premises.connections().get()) {
      Catalog catalog = connection.catalog();
      DataSource source =
          arrival.source() == null ? null : (DataSource) catalog.byId(arrival.source());
      if (source == null && arrival.source() != null) {
        throw ScheduleError.RUN_FAILED.error("the data source of its files has been dropped");
      }
      Actor owner = Actor.of(catalog, Grants.ownerOf(catalog, schedule));
      return connection
          .lake()
          .survey(connection, new FileSet(source, List.of(arrival.path()), null, owner));
    } catch (SqlException e) {
      if (e.condition() == LakeError.NO_SUCH_FOLDER || e.condition() == LakeError.NO_SUCH_FILE) {
        return Map.of();
      }
      throw e;
    }
  }

  private @Nullable Consumer<Journal> compare(Schedule schedule, Map<String, ListedFile> listed) {
    long now = premises.now();
    Map<String, LoadedFile> seen = new FileLedger(premises.journal(), schedule).under("");
    Map<String, Sighting> sightings = new HashMap<>();
    listed.forEach((name, file) -> {
      String version = file.stored().version();
      if (!(seen.get(name) instanceof LoadedFile known && known.version().equals(version))) {
        sightings.put(
            name,
            arrived.get(name) instanceof Sighting earlier && earlier.file.version().equals(version)
                ? earlier
                : new Sighting(file.stored(), now));
      }
    });
    arrived = sightings;
    Map<String, Sighting> ready =
        Map.copyOf(Maps.filterValues(sightings, each -> now - each.sinceMillis >= quietMillis));
    boolean hasWaited =
        ready.size() == sightings.size()
            || ready.values().stream()
                .anyMatch(each -> now - each.sinceMillis >= LONGEST_WAIT * quietMillis);
    // A file whose run has failed has settled too, whatever time it bears.
    Map<String, String> settled = new HashMap<>(Maps.transformValues(seen, LoadedFile::version));
    ready.forEach((name, each) -> settled.put(name, each.file.version()));
    settling =
        new Settling(
            settled, Set.copyOf(Sets.difference(sightings.keySet(), ready.keySet())), quietMillis);
    if (ready.isEmpty() || !hasWaited) {
      return null;
    }
    return journal -> {
      FileLedger ledger = new FileLedger(journal, schedule);
      ready.forEach((name, each) -> ledger.note(name, each.file, now));
      Sets.difference(seen.keySet(), listed.keySet()).forEach(ledger::forget);
    };
  }
}
