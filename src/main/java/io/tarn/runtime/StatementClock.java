package io.tarn.runtime;

import io.tarn.ir.program.Program;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The time that a connection's running statement sees, which stands still while it runs. */
final class StatementClock {
  private final Connection connection;
  private @Nullable OffsetDateTime now;

  StatementClock(Connection connection) {
    this.connection = connection;
  }

  static OffsetDateTime systemTime() {
    return OffsetDateTime.now(ZoneId.systemDefault()).truncatedTo(ChronoUnit.MICROS);
  }

  OffsetDateTime now() {
    if (now == null) {
      connection.transactions().flushBeforeClock();
      now = systemTime();
    }
    return now;
  }

  /** Marks the start of a statement, which reads the clock anew unless it is part of another. */
  void tick() {
    Frame frame = connection.frame();
    Program.Policy policy = frame.program().policy();
    if ((!frame.isInFunction() || policy.ticksInFunctions()) && !policy.runsInTransaction()) {
      now = null;
    }
  }

  /** Notes the arrival of a client's request, which in PostgreSQL is the time of all its parts. */
  void stampRequest() {
    stampRequest(systemTime());
  }

  /**
   * Gives the present in place of a time that nobody has seen, which may be the statement's too.
   */
  OffsetDateTime moveOn(OffsetDateTime unseen) {
    OffsetDateTime present = systemTime();
    if (unseen.equals(now)) {
      now = present;
    }
    return present;
  }

  void stampRequest(OffsetDateTime arrival) {
    now = arrival;
  }
}
