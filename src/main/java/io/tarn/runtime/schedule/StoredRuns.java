package io.tarn.runtime.schedule;

import io.tarn.catalog.ObjectFormat;
import io.tarn.ir.schedule.RunProfile;
import io.tarn.ir.schedule.ScheduleLog;
import io.tarn.ir.schedule.ScheduleRun;
import io.tarn.ir.schedule.ScheduleState;
import io.tarn.ir.schema.Schedule;
import io.tarn.tables.Journal;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps schedules' states and runs in the journal, which drops them with their schedule. */
public final class StoredRuns implements ScheduleLog {
  private static final int KEPT_RUNS = 1000;
  private static final int KEPT_PROFILES = 10;

  private final Journal journal;

  public StoredRuns(Journal journal) {
    this.journal = journal;
  }

  @Override
  public ScheduleState state(Schedule schedule) {
    String key = stateKey(schedule);
    return journal.entries(key).get(key) instanceof String text
        ? ObjectFormat.read(text, ScheduleState.class)
        : ScheduleState.NEW;
  }

  @Override
  public List<ScheduleRun> runs(Schedule schedule) {
    return journal.entries(runPrefix(schedule)).values().stream()
        .map(text -> ObjectFormat.read(text, ScheduleRun.class))
        .toList();
  }

  @Override
  public List<RunProfile> profiles(Schedule schedule) {
    return journal.entries(profilePrefix(schedule)).values().stream()
        .map(text -> ObjectFormat.read(text, RunProfile.class))
        .toList();
  }

  @Override
  public Set<Long> profiledRuns(Schedule schedule) {
    String prefix = profilePrefix(schedule);
    return journal.entries(prefix).keySet().stream()
        .map(key -> Long.valueOf(key.substring(prefix.length())))
        .collect(Collectors.toSet());
  }

  void put(Schedule schedule, RunProfile profile) {
    String prefix = profilePrefix(schedule);
    journal.entries(prefix).keySet().stream()
        .sorted(Comparator.reverseOrder())
        .skip(KEPT_PROFILES - 1)
        .toList()
        .forEach(journal::remove);
    journal.put(prefix + sortable(profile.run()), ObjectFormat.write(profile, RunProfile.class));
  }

  void put(Schedule schedule, ScheduleState state) {
    journal.put(stateKey(schedule), ObjectFormat.write(state, ScheduleState.class));
  }

  void put(Schedule schedule, ScheduleRun run) {
    journal.put(runKey(schedule, run.id()), ObjectFormat.write(run, ScheduleRun.class));
    if (run.id() > KEPT_RUNS) {
      journal.remove(runKey(schedule, run.id() - KEPT_RUNS));
    }
  }

  private static String stateKey(Schedule schedule) {
    return Journal.prefixOf(schedule.id()) + "state";
  }

  private static String runPrefix(Schedule schedule) {
    return Journal.prefixOf(schedule.id()) + "run ";
  }

  private static String runKey(Schedule schedule, long id) {
    return runPrefix(schedule) + sortable(id);
  }

  private static String profilePrefix(Schedule schedule) {
    return Journal.prefixOf(schedule.id()) + "profile ";
  }

  private static String sortable(long id) {
    return "%019d".formatted(id);
  }
}
