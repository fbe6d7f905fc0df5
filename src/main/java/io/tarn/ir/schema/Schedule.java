package io.tarn.ir.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement that a server runs by itself, as the schedule's owner.
 *
 * @param schema the id of the one in which it starts
 * @param arming grows when it is enabled, disabled or given another start; what was due before then
 *     lapses
 * @param requests how often a run has been asked for
 */
public record Schedule(
    Identity identity,
    Start start,
    Code code,
    long schema,
    Limits limits,
    boolean isEnabled,
    boolean isProfiled,
    long arming,
    long requests)
    implements CatalogObject {
  /** What makes it run. */
  public sealed interface Start {}

  /**
   * The times of a cron expression.
   *
   * @param catchesUp whether one run makes up for the times that were missed
   */
  public record Cron(String expression, String zone, boolean catchesUp) implements Start {}

  /** New or changed files at a path, which is whole if there is no data source's id. */
  public record Arrival(@Nullable Long source, String path, long settleSeconds, long pollSeconds)
      implements Start {}

  /** A success of each of the schedules with these ids. */
  public record After(List<Long> schedules) implements Start {}

  /** Nothing but a request. */
  public record Request() implements Start {}

  /** How often a failed run is tried again, and how long an attempt may take: 0 for ever. */
  public record Limits(long retries, long retryDelaySeconds, long timeoutSeconds) {}

  @Override
  public Namespace namespace() {
    return Namespace.SCHEDULE;
  }

  /** The ids of the schedules that it runs after. */
  public List<Long> followed() {
    return start instanceof After(List<Long> schedules) ? schedules : List.of();
  }

  public Schedule requested() {
    return new Schedule(
        identity, start, code, schema, limits, isEnabled, isProfiled, arming, requests + 1);
  }

  public static List<Schedule> in(Catalog catalog, long database) {
    return catalog.children(database, Namespace.SCHEDULE).stream()
        .map(Schedule.class::cast)
        .toList();
  }
}
