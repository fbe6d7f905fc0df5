package io.tarn.ir.schedule;

import io.tarn.ir.schema.Schedule;
import java.util.List;
import java.util.Set;

/** What servers have done about schedules. No rollback changes it. */
public interface ScheduleLog {
  ScheduleState state(Schedule schedule);

  /** The runs that are kept, oldest first. */
  List<ScheduleRun> runs(Schedule schedule);

  /** The profiles that are kept, oldest first. */
  List<RunProfile> profiles(Schedule schedule);

  /** The ids of their runs. */
  Set<Long> profiledRuns(Schedule schedule);
}
