package io.tarn.ir.program;

import io.tarn.ir.plan.Plan;

/** A statement that waits for rows which the client is about to send. */
@FunctionalInterface
public interface AwaitedRows {
  /** Its name in the connection's context. */
  String KEY = "awaited rows";

  Deferred<Command> taking(Plan rows);
}
