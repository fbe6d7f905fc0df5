package io.tarn.runtime.schedule;

import io.tarn.analysis.Language;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Principals;
import io.tarn.ir.error.ScheduleError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.schedule.ScheduleRun;
import io.tarn.ir.schedule.ScheduleRun.Status;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.Schedule;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.session.Peer;
import io.tarn.ir.session.ProfiledText;
import io.tarn.runtime.Connection;
import io.tarn.runtime.lake.Settling;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a schedule's statement once, as its owner, on a connection of its own. */
final class Attempt {
  private static final String DOOR = "schedule";

  /** Dynamic SQL can have new text each time. */
  private static final int MOST_PROFILED_TEXTS = 100;

  private record Stop(Status status, String reason) {}

  private final Premises premises;
  private final Schedule schedule;
  private final @Nullable Settling settling;
  private final long startedMillis;
  private final RunReport report;
  private @Nullable Connection running;
  private @Nullable Stop stop;
  private List<ProfiledText> profile = List.of();

  Attempt(Premises premises, Schedule schedule, @Nullable Settling settling) {
    this.premises = premises;
    this.schedule = schedule;
    this.settling = settling;
    this.startedMillis = premises.now();
    this.report = new RunReport(schedule.code().dialect());
  }

  ScheduleRun.Ending run() {
    try (Connection connection = premises.connections().get()) {
      try {
        runOn(connection);
      } finally {
        expose(null);
      }
    } catch (SqlException problem) {
      report.error(problem);
    } catch (RuntimeException | OutOfMemoryError fault) {
      report.error(ScheduleError.RUN_FAILED.error("a fault in Tarn itself: " + fault));
    }
    return ending();
  }

  private void runOn(Connection connection) {
    Catalog catalog = connection.catalog();
    long owner = Grants.ownerOf(catalog, schedule);
    if (!(catalog.byId(schedule.schema()) instanceof Schema schema)) {
      throw ScheduleError.RUN_FAILED.error(
          "the schema in which its statement was given has been dropped");
    }
    connection
        .presence()
        .belongTo(
            new Peer(
                Principals.nameOf(catalog, Principals.loginOf(catalog, owner)),
                DOOR,
                null,
                null,
                () -> stop(Status.FAILED, "its session was ended")));
    connection.client().startAs(owner, schema);
    connection.client().speak(schedule.code().dialect());
    connection.client().preset("application_name", schedule.name());
    if (settling != null) {
      connection.context().put(Settling.KEY, settling);
    }
    expose(connection);
    if (schedule.isProfiled()) {
      profile = slowest(connection.client().profile(() -> perform(connection)));
    } else {
      perform(connection);
    }
  }

  private static List<ProfiledText> slowest(List<ProfiledText> texts) {
    Set<ProfiledText> kept =
        texts.stream()
            .sorted(Comparator.comparing(Attempt::ownMillis).reversed())
            .limit(MOST_PROFILED_TEXTS)
            .collect(Collectors.toSet());
    return texts.stream().filter(kept::contains).toList();
  }

  private static BigDecimal ownMillis(ProfiledText text) {
    return text.lines().stream()
        .map(ProfiledText.Line::ownMs)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** Empty unless the run has ended, and its schedule asks for one. */
  List<ProfiledText> profile() {
    return profile;
  }

  private void perform(Connection connection) {
    if (!connection.client().request(schedule.code().text(), report)
        || connection.transactionDepth() == 0) {
      return;
    } else if (Language.of(schedule.code().dialect()).policy().beginsImplicitly()) {
      // As Oracle's scheduler does when a job ends well.
      connection.client().request("COMMIT", report);
    } else {
      report.error(
          ScheduleError.RUN_FAILED.error("it left a transaction open, which was rolled back"));
    }
  }

  private synchronized void expose(@Nullable Connection connection) {
    running = connection;
  }

  private synchronized ScheduleRun.Ending ending() {
    if (stop != null && report.hasError()) {
      report.explain(ScheduleError.RUN_FAILED.error(stop.reason));
      return report.ending(stop.status, premises.now());
    }
    return report.ending(report.hasError() ? Status.FAILED : Status.SUCCEEDED, premises.now());
  }

  void stopIfLate() {
    long seconds = schedule.limits().timeoutSeconds();
    if (seconds > 0 && premises.now() - startedMillis >= seconds * 1000) {
      stop(Status.FAILED, "it took longer than TIMEOUT_SECONDS = " + seconds);
    }
  }

  /** Any thread may call this. */
  synchronized void stop(Status status, String reason) {
    stop = stop == null ? new Stop(status, reason) : stop;
    if (running != null) {
      running.cancel();
    }
  }
}
